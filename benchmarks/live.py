"""Usage: python -m benchmarks.live [page] [answers] [book] [clients]

The app in Chromium, whose camera is fed from a file, and many clients of /api/solve at once.
It needs Linux, the dev extra and chromium on PATH.
"""

import io
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for the server and the clips

import clips
import cv2
import numpy as np
from app_browser import DEVICES, launched, press, says, tap_cell
from app_server import Server
from PIL import Image
from playwright.sync_api import sync_playwright

import puzzlelens
from puzzlelens.generating.examples import WORDS

TRIALS, WATCHED_SECONDS = 5, 6
BOOK_PAGES, BOOK_SEEDS = 20, (1, 2, 3)
CLIP_RATE = 15  # frames a second
CLIENTS, ROUNDS = 20, 5
# Each trial is a new camera to the server, which therefore knows nothing of the puzzle.
TRIAL = """async (seconds) => {
  const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  const buttons = [...document.querySelectorAll("button")];
  const power = buttons.find((each) => each.textContent === "Stop the camera");
  power.click();
  await pause(1500);
  let started;
  power.click();
  document.querySelector("video").requestVideoFrameCallback(() => (started = performance.now()));
  const visible = (it) => it?.checkVisibility({ visibilityProperty: true });
  const shown = () => visible(document.querySelector(".stage:has(.says.good) .marks"));
  while (!shown()) await pause(5);
  const delay = performance.now() - started, ask = fetch, seen = { frames: 0, read: 0, off: 0 };
  window.fetch = async (...request) => {
    const answer = await ask(...request);
    answer.clone().json().then(({ read }) => (seen.frames++, (seen.read += read)));
    return answer;
  };
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; await pause(20))
    seen.off += !shown();
  window.fetch = ask;
  return { delay, ...seen };
}"""
# From the start of loading to the first frame with a button in it.
USABLE = """window.usable = new Promise(function look(done) {
  const ready = document.querySelector("button");
  requestAnimationFrame(() => (ready ? done(performance.now()) : look(done)));
})"""
FETCHED = "performance.getEntries().filter((it) => it.transferSize).map((it) => it.toJSON())"
# From a click to the end of the frame that shows its outcome, with any request that it needs.
TAP = """async (button) => {
  const started = performance.now();
  button.click();
  do await new Promise((done) => setTimeout(done));
  while (document.querySelector(".work[aria-busy=true]"));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - started;
}"""


def _opened(browser, server, path, **device):
    tab = browser.new_page(**device)
    tab.set_default_timeout(120_000)
    tab.add_init_script(USABLE)
    tab.goto(f"{server.address}{path}key={server.key}")
    return tab


def page(server):
    """At a phone's size, with an empty cache each time."""
    server.ask("POST", "/api/solve", puzzlelens.example("sudoku"))  # so that start-up is over
    with sync_playwright() as playwright:
        browser = launched(playwright, "")
        tabs = [_opened(browser, server, "/?", **DEVICES["phone"]) for _ in range(TRIALS)]
        waits, tab = [each.evaluate("usable") for each in tabs], tabs[-1]
        fetched = tab.evaluate(FETCHED)
        size = sum(each["transferSize"] for each in fetched) / 1000
        others = sum(not each["name"].startswith(server.address) for each in fetched)
        print(f"usable after {median(waits):.0f} ms (worst {max(waits):.0f}); {size:.0f} KB")
        print(f"{len(fetched)} requests, {others} of them to another host")
        press(tab, "Sudoku", "Steps")
        says(tab, "Step 1 of")
        _time_taps("a step", [tab.get_by_role("button", name="Next step")] * 30)
        press(tab, "Check")
        tap_cell(tab, 0, 0)
        _time_taps("a move", tab.locator(".keypad button").all())
        press(tab, "New puzzle", "Word search")
        says(tab, "Found all")
        _time_taps("a word", tab.locator(".chips button").all())


def _time_taps(name, buttons):
    taps = [each.evaluate(TAP) for each in buttons]
    print(f"{name} is shown after {median(taps):.0f} ms (worst {max(taps):.0f})")


def answers(server):
    cases = [("sudoku", ()), ("gap", ()), ("wordsearch", WORDS), ("wordsearch", ())]
    with sync_playwright() as playwright:
        browser = launched(playwright, clip := server.home / "clip.y4m")
        for kind, words in cases:
            frames = clips.held(kind, 2)
            clips.write_y4m(clip, frames + frames[::-1], CLIP_RATE)
            tab = _opened(browser, server, "/live?")
            tab.get_by_label("Words to find").fill(", ".join(words))
            tab.get_by_label("Words to find").press("Enter")
            tab.locator(".says.good").wait_for()
            waits = [tab.evaluate(TRIAL, 0)["delay"] for _ in range(TRIALS)]
            seen = tab.evaluate(TRIAL, WATCHED_SECONDS)
            tab.close()
            print(
                f"{kind}{', words typed' * bool(words)}: answer after {median(waits):.0f} ms (worst"
                f" {max(waits):.0f}); {seen['frames'] / WATCHED_SECONDS:.1f} frames a second,"
                f" {seen['read'] / WATCHED_SECONDS:.1f} of them in full; off {seen['off']} times"
            )
            print(f"  {_cpu(frames, words)}")


def _cpu(frames, words):
    """With no browser, and in CPU time, which other work on the machine does not change."""
    frames, times = [clips.jpeg(frame) for frame in frames], {True: [], False: []}
    for _ in range(2):
        finder = puzzlelens.Viewfinder(words)
        for frame in frames:
            started = time.process_time()
            read = finder.look(frame).read
            times[read].append(1000 * (time.process_time() - started))
    read, followed = (median(times[each] or [np.nan]) for each in (True, False))
    return f"CPU a frame: {read:.0f} ms in full, {followed:.0f} ms followed"


def book(server):
    """A generated film at its own pace, once through: nobody waits for a tick or turns back."""
    film, clip = server.home / "film.mp4", server.home / "clip.y4m"
    with sync_playwright() as playwright:
        for seed in BOOK_SEEDS:
            truth = puzzlelens.generate(film, BOOK_PAGES, seed, force=True)
            capture = cv2.VideoCapture(str(film))
            frames = [capture.retrieve()[1] for _ in iter(capture.grab, False)][::2]
            desk = [np.full_like(frames[0], 70)] * CLIP_RATE
            clips.write_y4m(clip, desk * 2 + frames + desk * 6, CLIP_RATE)
            tab = _opened(browser := launched(playwright, clip), server, "/live?mode=book&")
            tab.wait_for_function("() => document.querySelector('video').videoWidth")
            tab.wait_for_timeout(1000 * (len(frames) / CLIP_RATE + 6))
            read, unsure = (tab.locator(f".map .{each}").count() for each in ("read", "unsure"))
            alarm = tab.locator(".alarm").text_content()
            browser.close()
            shown = BOOK_PAGES - len(truth["skipped"])
            print(
                f"book {seed}: {read} of {shown} pages read, {unsure} unsure; {alarm}", flush=True
            )


def _peak(process):
    """In MB, of a process and its children."""
    folder = Path(f"/proc/{process}")
    children = " ".join(path.read_text() for path in folder.glob("task/*/children")).split()
    own = int((folder / "status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
    return own + sum(map(_peak, children))


def clients(server):
    def photo(seed):
        picture, data = Image.open(io.BytesIO(puzzlelens.example("sudoku", seed))), io.BytesIO()
        picture.resize((3000, round(3000 * picture.height / picture.width))).save(data, "JPEG")
        return data.getvalue(), puzzlelens.solve(data.getvalue())[0].grid

    def outcome(case):
        answer = server.ask("POST", "/api/solve", case[0])
        if answer.status_code == 200:
            return "own answer" if answer.json()[0]["grid"] == case[1] else "WRONG answer"
        return answer.json()["error"]

    photos = [photo(seed) for seed in range(CLIENTS)]
    for crowd in [photos] * ROUNDS + [photos * 3]:
        started = time.perf_counter()
        with ThreadPoolExecutor(len(crowd)) as pool:
            outcomes = Counter(pool.map(outcome, crowd))
        peak = _peak(server.process.pid)
        seconds = time.perf_counter() - started
        print(f"{len(crowd)} clients: {dict(outcomes)} in {seconds:.1f} s; peak {peak:.0f} MB")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("page", "answers", "book", "clients"):
        with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch)) as running:
            {"page": page, "answers": answers, "book": book, "clients": clients}[part](running)
