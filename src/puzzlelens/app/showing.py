"""A result's pictures, as the page takes them."""

import base64
import io

from PIL import Image

import puzzlelens
from puzzlelens.app.replies import Json

SIDE = 2400  # pixels


def encoded(picture: Image.Image, form: str) -> bytes:
    data = io.BytesIO()
    picture.save(data, form, quality=85)
    return data.getvalue()


def data_url(picture: Image.Image, form: str = "PNG") -> str:
    return f"data:image/{form.lower()};base64,{base64.b64encode(encoded(picture, form)).decode()}"


def picture(result: puzzlelens.Result) -> Json:
    view = result.view(most_side=SIDE)
    cells = view.geometry["cells"] if view.geometry else []
    return {"url": data_url(view.picture, "JPEG"), "size": view.picture.size, "cells": cells}


def pictured(result: puzzlelens.Result) -> Json:
    """The record, and a picture of each symbol that it names."""
    symbols = {name: data_url(each) for name, each in result.symbols().items()}
    return {"record": result.to_dict(), "symbols": symbols}
