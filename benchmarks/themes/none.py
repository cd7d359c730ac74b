"""Things in rows and columns that are no puzzle of ours."""

import random
import string

from benchmarks.themes.wordsearch import WORDS

ELEMENTS = "H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn"


def themed(seed):
    """The page's HTML, and the truth."""
    pick, words = random.Random(seed), WORDS.replace("\n", "").title().split(",")
    dark, block = pick.random() < 0.25, '<div style="background:#111;width:100%;height:100%"></div>'

    def some(count, *choices):
        return pick.choices(choices, k=count)

    def numbered():
        return f'<sup style="font-size:9px;place-self:start">{pick.randint(1, 60)}</sup>'

    keys = [*"QWERTYUIOPASDFGHJKL;ZXCVBNM,./"]
    things = {
        "crossword": (13, [pick.choice([block, "", "", "", numbered()]) for _ in range(169)]),
        "calendar": (7, [*"MTWTFSS", "", "", *map(str, range(1, 32))]),
        "table": (6, [str(pick.randint(0, 999)) for _ in range(60)]),
        "times table": (9, [str(r * c) for r in range(1, 10) for c in range(1, 10)]),
        "keyboard": (10, keys),
        "keypad": (4, [*"789÷456×123−0.=+"]),
        "chess": (8, [*"♜♞♝♛♚♝♞♜", *"♟" * 8, *[""] * 32, *"♙" * 8, *"♖♘♗♕♔♗♘♖"]),
        "icons": (4, some(16, *"📷🎵📁⚙🗺📅💬🔒🎮📚")),
        "elements": (10, ELEMENTS.split() * 2),
        "noughts": (3, some(9, "X", "O", "")),
        "2048": (4, some(16, "", "", "2", "4", "8", "16", "64")),
        "bingo": (5, [*"BINGO", *map(str, pick.sample(range(1, 76), 25))]),
        "empty": (pick.randint(3, 12), [""] * 144),
        "marks": (6, some(48, "✓", "✗", "", "")),
        "menu": (0, [f"{word} {'.' * 20} £{pick.randint(3, 19)}.50" for word in some(16, *words)]),
        "prose": (0, [" ".join(some(7, *words)) + "." for _ in range(20)]),
        "hex dump": (
            0,
            [
                " ".join(map("".join, zip(*[iter(some(24, *string.hexdigits))] * 2, strict=True)))
                for _ in range(16)
            ],
        ),
    }
    name = list(things)[seed % len(things)]
    cols, cells = things[name]
    side, gap = 520 // max(cols, 6), pick.choice([0, 0, 6])
    look = pick.choice(["outline:1px solid #777", "background:#8884"][: 1 + bool(gap)])
    layout = f"display:grid;gap:{gap}px;grid-template-columns:repeat({cols},{side}px)"
    cell = f"height:{side}px;font-size:{side * 0.45}px;display:grid;place-items:center;{look}"
    if not cols:
        layout, cell = f"font:20px {'monospace' if name == 'hex dump' else 'Chosen,serif'}", ""
    html = f"""<meta charset=utf-8><style>body{{margin:0;display:grid;place-items:center;
background:{"#181a20;color:white" if dark else "white"};font:16px Chosen,Liberation Sans}}
.sheet{{padding:45px}} .board{{{layout}}} .board>div{{{cell}}}</style><div class=sheet>
<h1>{name.title()}?</h1><div class=board><div>{"</div><div>".join(cells)}</div></div></div>"""
    return html, {"kind": "none", "style": name, "frame": pick.choice(["sheet", "sheet", "window"])}
