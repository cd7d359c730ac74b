"""Puzzles in random CSS themes, drawn by Chromium, with their truth. None is trained on.

Usage: python -m benchmarks.web_themes KIND FOLDER [COUNT] [FIRST_SEED] [FONTS]
KIND is gap, sudoku, wordsearch or none.
"""

import base64
import importlib
import json
import random
import shutil
import sys
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import sync_playwright

from puzzlelens.synth.camera import Camera, photograph
from puzzlelens.synth.fonts import fonts_in


def worsen(path, on_paper, rng):
    """Some are shrunk and compressed, and some are photographed."""
    picture, fate, frame = cv2.imread(path), rng.random(), None
    if fate < 0.15:
        camera = Camera(rng.uniform(0.6, 0.9), jpeg=int(rng.integers(60, 90)))
    elif on_paper and fate < 0.7:
        zoom = 1500 / max(picture.shape)
        camera = Camera(
            zoom,
            rng.normal(0, 7),
            0.08,
            rng.uniform(0, 0.05),
            rng.uniform(0.1, 0.6),
            rng.uniform(0.6, 1.8),
            noise=3,
            jpeg=80,
        )
        frame = tuple(int(1.3 * zoom * side) for side in picture.shape[1::-1])
        picture = cv2.convertScaleAbs(picture, alpha=0.75, beta=20)
    elif fate < 0.3:
        camera = Camera(1.3, rng.normal(0, 4), 0.05, shadow=0.3, blur=1.2, noise=3, jpeg=85)
    else:
        return
    cv2.imwrite(path, photograph(picture, np.zeros((1, 2)), camera, rng, frame)[0])


def main(kind, folder, count=200, first=0, fonts=None):
    themed = importlib.import_module(f"benchmarks.themes.{kind}").themed
    faces = fonts_in([Path(fonts)] if fonts else [])
    Path(folder).mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        pages = [browser.new_page(device_scale_factor=scale) for scale in (1, 1.25, 2)]
        for seed in range(int(first), int(first) + int(count)):
            (html, truth), page, clip = themed(seed), pages[seed % 3], None
            if faces:
                face = random.Random(seed).choice(faces)
                data, truth["font"] = base64.b64encode(face.path.read_bytes()).decode(), face.family
                html += (
                    f"<style>@font-face{{font-family:Chosen;src:url(data:;base64,{data})}}</style>"
                )
            page.set_viewport_size(
                {"width": 420 if truth["frame"] == "phone" else 1366, "height": 860}
            )
            page.set_content(html)
            page.evaluate("document.fonts.ready")
            if truth["frame"] not in ("window", "phone"):
                box, slack = page.locator("." + truth["frame"]).bounding_box(), seed % 11
                clip = {
                    name: at + (-slack if name in "xy" else 2 * slack) for name, at in box.items()
                }
            path = Path(folder, f"{seed:04}.png")
            page.screenshot(path=path, clip=clip, full_page=True)
            worsen(path, truth["frame"] == "sheet", np.random.default_rng(seed))
            path.with_suffix(".json").write_text(json.dumps(truth))


if __name__ == "__main__":
    main(*sys.argv[1:])
