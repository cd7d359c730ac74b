"""puzzlelens app"""

from __future__ import annotations

import importlib.util
import os
import sys
from pathlib import Path

import click

import puzzlelens
from puzzlelens.cli import common

SETTINGS = {
    "browser.gatherUsageStats": "false",
    "client.showErrorDetails": "none",
    "client.showErrorLinks": "false",
    "client.toolbarMode": "viewer",
    "global.developmentMode": "false",
    "runner.magicEnabled": "false",
    "server.fileWatcherType": "none",
    "server.maxMessageSize": "300",
    "server.maxUploadSize": "500",
    "server.showEmailPrompt": "false",
    "theme.dark.primaryColor": "#e2571b",
    "theme.light.primaryColor": "#d24a10",
}


@click.command(epilog=common.examples("app", "app --port 8600"))
@click.option(
    "--port", type=click.IntRange(1, 65535), help="By default 8501, or the next free one."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--examples",
    type=click.Path(file_okay=False),
    default="examples",
    show_default=True,
    help="Where corrected cells are saved.",
)
@common.model
def app(port: int | None, host: str, examples: str, model: Path | None) -> None:
    """Start the app, to be used in a browser."""
    if not importlib.util.find_spec("streamlit"):
        raise puzzlelens.InputError("The app needs the app extra: pip install 'puzzlelens[app]'")
    from streamlit import net_util
    from streamlit.web import cli

    # Streamlit would go online to learn this machine's addresses, to print it and to check origins.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    os.environ["PUZZLELENS_EXAMPLES"] = os.path.abspath(examples)
    os.environ["PUZZLELENS_MODEL"] = os.path.abspath(model) if model else ""
    settings = SETTINGS | {"server.address": host} | ({"server.port": str(port)} if port else {})
    settings |= {} if sys.stdout.isatty() else {"server.headless": "true"}
    script = Path(puzzlelens.__file__).parent / "app" / "main.py"
    flags = [f"--{name}={value}" for name, value in settings.items()]
    cli.main(["run", str(script), *flags], prog_name="streamlit")
