"""Sudoku as newspapers and apps style it."""

import random

import numpy as np

from puzzlelens.synth import puzzles

CELLS = ["ruled", "ruled", "pale", "shaded boxes", "tiles", "no border", "selected", "notes"]


def themed(seed):
    """The page's HTML, and the truth."""
    pick = random.Random(seed)
    high, wide = pick.choice([(3, 3)] * 6 + [(2, 3), (2, 2)])
    size, style = high * wide, pick.choice(CELLS)
    grid = puzzles.sudoku((high, wide), np.random.default_rng(seed)).grid
    frame = pick.choice(["sheet", "sheet", "board", "window", "phone"])
    dark, hue = frame != "sheet" and pick.random() < 0.35, pick.randrange(360)
    cell = (390 if frame == "phone" else pick.randint(320, 560)) // size

    def shade(light):
        return f"hsl({hue} 30% {108 - light if dark else light}%)"

    ink, paper = shade(12), shade(pick.choice([100, 97]))
    thin, chosen = ink if style == "ruled" else shade(pick.choice([60, 80])), pick.randrange(size)
    cells = []
    for r, c in np.ndindex(size, size):
        look, text = [], grid[r][c].strip(".")
        for edge, index, step in (("right", c + 1, wide), ("bottom", r + 1, high)):
            if style == "tiles":
                look.append(
                    f"margin-{edge}:{3 if index % step else 8}px;"
                    f"border-radius:6px;background:{shade(88)}"
                )
            elif index < size:
                look.append(
                    f"border-{edge}:"
                    + (f"1px solid {thin}" if index % step else f"2px solid {ink}")
                )
        if (style == "shaded boxes" and (r // high + c // wide) % 2) or (
            style == "selected" and chosen in (r, c)
        ):
            look.append(f"background:{shade(72 if r == c and style == 'selected' else 86)}")
        if style == "notes" and not text and pick.random() < 0.5:
            notes = "".join(
                f"<i>{n if pick.random() < 0.35 else '&nbsp;'}</i>" for n in range(1, 10)
            )
            text = f"<div class=notes>{notes}</div>"
        cells.append(f'<div style="{";".join(look)}">{text}</div>')
    keys = "".join(f"<span>{n}</span>" for n in range(1, size + 1)) * (frame != "sheet")
    html = f"""<meta charset=utf-8><style>
body{{margin:0;display:grid;place-items:center;min-height:100vh;background:{paper};color:{ink};
font:16px Chosen,Liberation Sans}}
.sheet{{padding:{4 if frame == "phone" else 45}px;display:grid;gap:16px;justify-items:center}}
.board{{display:grid;grid-template-columns:repeat({size},auto);
font-size:{cell * pick.uniform(0.5, 0.85)}px;line-height:1;
{f"border:3px solid {ink}" * (style not in ("tiles", "no border"))}}}
.board>div{{width:{cell - 4 * (style == "tiles")}px;height:{cell - 4 * (style == "tiles")}px;
display:grid;place-items:center;box-sizing:border-box}}
.notes{{display:grid;grid-template-columns:repeat(3,{cell / 3.6}px);font-size:{cell / 4}px;
opacity:.7;text-align:center}} i{{font-style:normal}}
span{{display:inline-block;width:{cell}px;text-align:center;font-size:{cell * 0.7}px}}
</style><div class=sheet><h1 style="margin:0">Sudoku 1,204</h1>
<div>Medium · Mistakes 0/3 · 02:15</div>
<div class=board>{"".join(cells)}</div><div>{keys}</div><div>Fill each row, column and box.</div>
</div>"""
    return html, {
        "kind": "sudoku",
        "grid": ["".join(row) for row in grid],
        "style": style,
        "frame": frame,
    }
