"""The one error that the library raises on purpose."""


class InputError(ValueError):
    """Something given cannot be used. The message is a sentence that names the cause."""
