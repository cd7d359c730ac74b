"""Books and the camera, in a real browser that reaches the app over HTTPS, as a phone does."""

import io
import zipfile

import clips
import cv2
import numpy as np
import pytest
from app_browser import (
    DEVICES,
    NAME,
    button,
    choose,
    download,
    expect,
    is_accessible,
    press,
    says,
    slow_link,
    tab,
    upload,
)
from app_server import Server
from helpers import only, rng, saved

import puzzlelens
from puzzlelens.synth import film, puzzles

pytest_plugins = ["app_browser"]
pytestmark = pytest.mark.slow
# What the page does with the camera and the loudspeaker, and every heading that it ever shows.
SPIES = """
window.spied = { tracks: [], sounds: 0, headings: new Set() };
const { getUserMedia } = MediaDevices.prototype, { start } = OscillatorNode.prototype;
MediaDevices.prototype.getUserMedia = async function (wanted) {
  const stream = await getUserMedia.call(this, wanted);
  spied.tracks.push(...stream.getTracks());
  return stream;
};
OscillatorNode.prototype.start = function () { spied.sounds++; start.call(this); };
const note = (heading) => spied.headings.add(heading.textContent);
new MutationObserver(() => document.querySelectorAll("h2").forEach(note))
  .observe(document, { subtree: true, childList: true, characterData: true });
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("app"), "--phone") as running:
        yield running


@pytest.fixture
def remote(visit, server):
    return lambda *where: visit(*where, address=f"https://{NAME}:{server.port}", script=SPIES)


@pytest.fixture(scope="module")
def made():
    """Six pages with a fox on page 2, as pictures by number; and the fox's cells."""
    grids = [puzzles.fox_page((32, 20), number == 2, rng(number)) for number in range(1, 7)]
    return {n: film.page(grid, n) for n, (grid, _) in enumerate(grids, 1)}, grids[1][1]


def photos(made, *numbers):
    return {f"page-{n}.jpg": saved(made[0][n], "JPEG", quality=90) for n in numbers}


def smudged(made):
    """Page 2, with the fox's O rubbed out."""
    picture, (row, col) = made[0][2].copy(), made[1][1]
    x, y = np.mean(only(picture).geometry["cells"][row][col], axis=0).round().astype(int).tolist()
    return saved(cv2.circle(picture, (x, y), 10, 40, -1), "JPEG", quality=90)


def test_a_book_is_hinted_corrected_retaken_and_deleted(remote, made, server):
    page, (row, col) = remote("/"), made[1][1]
    page.get_by_role("link", name="Find the Fox").click()
    says(page, "one hidden word")
    is_accessible(page)
    choose(page, "Add files", **photos(made, 1, 4), smudged=smudged(made))
    says(page, "It may be in")
    page.get_by_label("Pages in the book").fill("4")
    press(page, "Save", "Which quarter?")
    expect(page.locator(".told li")).to_have_count(1)
    expect(button(page, "Page 3: missing")).to_be_visible()
    press(page, "Page 2:")
    page.get_by_role("textbox", name=f"row {row + 1}, column {col + 1}", exact=True).fill("o")
    is_accessible(page)
    press(page, "Confirm letters")
    says(page, "You confirmed O")
    page.go_back()
    says(page, "FOX was found once")
    expect(page.locator(".told li")).to_have_count(0)  # they were about a doubtful place
    press(page, "Page 2:")
    choose(page, "Replace", **photos(made, 2))
    says(page, "FOX was found once")
    for count in range(len(server.hunted(page.url[-32:])["found"]["stages"]) - 1):
        expect(page.locator(".told li")).to_have_count(count)
        press(page, "Which")
    press(page, "Show me exactly where", "Yes, show me")
    expect(page.locator(".confetti")).to_be_attached()
    page.reload()
    ring = page.get_by_role("img", name="The page, marked").locator(".spot")
    middle = np.mean(only(made[0][2]).geometry["cells"][row][col], axis=0)
    assert [float(ring.get_attribute(at)) for at in ("cx", "cy")] == pytest.approx(middle, abs=5)
    is_accessible(page)
    assert "FOX was found once" in download(page, "Download report").read_text()
    press(page, "Page 2:", "Undo replace")
    says(page, "You confirmed O")
    press(page, "Remove", "Yes, remove it")
    says(page, "FOX was not found")
    folder = server.home / "data" / "books" / page.url[-32:]
    press(page, "More", "Start again", "Keep it, and begin another")
    page.get_by_text("Other books on this computer").click()
    page.get_by_role("link", name="FOX: 2 files").first.click()
    press(page, "More", "Delete book", "Yes, delete it")
    says(page, "one hidden word")
    assert not folder.exists()


def test_a_folder_is_hunted_for_another_word_and_its_junk_is_removed(remote, tmp_path):
    (tmp_path / "1.txt").write_text("CATS\nXOXX\nXXWX\nDOGS\n")
    (tmp_path / "2.jpg").write_bytes(b"\xff\xd8\xff\xe0 cut short")
    page = remote("/book")
    press(page, "Looking for FOX")
    page.get_by_role("textbox", name="Word").fill("cow")
    press(page, "Save")
    with page.expect_file_chooser() as chooser:
        press(page, "Add a folder")
    chooser.value.set_files(tmp_path)
    says(page, "COW was found once")
    press(page, "Remove unreadable files")
    says(page, "Every file (1)")
    page.route("**/*offset=0", lambda route: route.abort())
    upload(page, late=b"XXXX")
    says(page, "Still to arrive (1 file): late")
    press(page, "Stop sending")
    says(page, "COW was found once")


def test_over_a_slow_link_that_drops_nothing_is_said_until_every_file_is_read(remote, server):
    page = remote("/book")
    says(page, "one hidden word")
    with zipfile.ZipFile(last := io.BytesIO(), "w") as archive:
        archive.writestr(".padding", bytes(2**20))  # so that it goes in two pieces
        archive.writestr("3.txt", "OOOO\nFOXO\nOOOO\nOOOO\n")
    files = {"1.txt": b"FFFF\nOOOO\nFFFF\nOOFF\n", "2.txt": b"XXXX\nXXOO\nOOXX\nXXXX\n"}
    slow_link(page, 400_000)
    page.route(second_piece := f"**/*offset={2**20}", lambda route: route.abort())
    upload(page, **files, **{"3.zip": last.getvalue()})
    expect(page.locator(".map .read")).to_have_count(2)
    says(page, "Still to arrive (1 file): 3.zip. Sending goes on by itself")
    assert not any("FOX" in text for text in page.evaluate("[...spied.headings]"))
    page.reload()
    with page.expect_request_finished(lambda request: request.method == "PUT") as resumed:
        page.unroute(second_piece)
    assert resumed.value.url.endswith(f"offset={2**20}")
    says(page, "FOX was found once in 3 pages")
    assert page.evaluate("[...spied.headings].filter((text) => text.includes('FOX')).length") == 1


def spreads(made, *firsts):
    """A book that lies open at each of these pages in turn, for a second and a half."""
    frames = []
    for first in firsts:
        spread = np.hstack([made[0][first], made[0][first + 1]])
        scale = 1000 / spread.shape[0]
        small = cv2.resize(spread, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        frame = np.full((1080, 1920, 3), 70, np.uint8)
        frame[40:1040, 200 : 200 + small.shape[1]] = small.reshape(*small.shape[:2], -1)
        frames += [frame] * 6 + [np.full_like(frame, 70)]
    return frames


def test_a_book_is_filmed_within_the_page_at_the_cameras_best(remote, made, clip, server):
    clips.write_y4m(clip, spreads(made, 1)[:1], 4)
    page = remote("/book")
    press(page, "Film the book")
    says(page, "1920 × 1080")
    press(page, "Start filming")
    for _ in range(4):  # the clock moves as pieces of film are made, however busy the computer is
        stop = button(page, "Stop filming")
        expect(stop).not_to_have_text(stop.text_content())
    press(page, "Stop filming")
    says(page, "FOX was found once in 2 pages")
    press(page, "Add pages", "Film the book")  # one sheet leads to another
    says(page, "1920 × 1080")
    press(page, "Close")
    page.wait_for_function("() => spied.tracks.every((track) => track.readyState === 'ended')")
    if page.viewport_size == DEVICES["phone"]["viewport"]:
        press(page, "Add pages")
        assert choose(page, "Take a photo", **photos(made, 3)) == "environment"
        says(page, "FOX was found once in 3 pages")


def test_the_shutter_is_in_view_when_the_camera_is_upright(visit, clip):
    clips.write_y4m(clip, [np.full((1280, 720, 3), 70, np.uint8)])
    upright = """const devices = navigator.mediaDevices, open = devices.getUserMedia.bind(devices);
        devices.getUserMedia = () => open({ video: true });"""
    page = visit("/book", script=upright)
    press(page, "Film the book")
    says(page, "720 × 1280")
    expect(button(page, "Start filming")).to_be_in_viewport(ratio=1)


def test_a_skipped_leaf_is_seen_and_heard_on_a_small_screen(remote, made, clip):
    clips.write_y4m(clip, spreads(made, 1, 5), 2)
    page = remote("/live?mode=book")
    expect(page.locator(".alarm")).to_have_text("Pages 3 and 4 were skipped. Turn back.")
    expect(page.locator(".alarm")).to_be_in_viewport(ratio=1)
    assert page.evaluate("spied.sounds") >= 2
    expect(page.get_by_text("FOX")).to_have_count(0)
    page.get_by_role("link", name="Open the book").click()
    says(page, "FOX was found once in 4 pages")


def test_a_puzzle_is_answered_on_the_moving_picture_and_goes_when_it_goes(remote, clip):
    frames = clips.held("sudoku", 1)
    clips.write_y4m(clip, frames + frames[::-1])
    page = remote("/live")
    says(page, "exactly one solution")
    digits = page.locator(".marks [data-role=answer]")
    expect(digits.first).to_be_visible()
    stage, drawn = (page.locator(each).bounding_box() for each in (".stage", ".marks"))
    cells = np.array(only(clips.jpeg(frames[0])).geometry["cells"]).reshape(-1, 2)
    middle = (drawn["x"] + drawn["width"] / 2 - stage["x"]) / stage["width"] * frames[0].shape[1]
    assert middle == pytest.approx(cells[:, 0].mean(), abs=40)
    page.get_by_label("Spoilers").uncheck()
    expect(digits).to_have_count(0)
    press(page, "Next hint")
    expect(page.locator(".told li")).to_have_count(1)
    is_accessible(page)
    tab(page, "Solve")
    page.wait_for_function("() => spied.tracks[0].readyState === 'ended'")
    if page.viewport_size == DEVICES["phone"]["viewport"]:  # its own camera takes the photo
        choose(page, "Take a photo", shot=clips.jpeg(frames[0]))
    else:
        press(page, "Take a photo", "Take the photo")
    says(page, "Sudoku solved")
    board = clips.held("gap", 1)
    clips.write_y4m(clip, board + board[::-1] + [np.full_like(board[0], 120)] * clips.RATE * 2)
    tab(page, "Live")
    page.get_by_label("Spoilers").check()
    symbol = page.locator(".says").get_by_role("img", name=only(puzzlelens.example("gap")).answer)
    expect(symbol).to_be_visible()
    expect(page.locator(".stage:not(:has(.marks)) .says")).to_contain_text("Point the")


@pytest.mark.parametrize(("error", "said"), [("NotAllowed", "refused"), ("NotFound", "No camera")])
def test_a_refused_or_missing_camera_gets_a_sentence(visit, error, said):
    refusal = f"Promise.reject(new DOMException('', '{error}Error'))"
    page = visit("/live", script=f"navigator.mediaDevices.getUserMedia = () => {refusal}")
    says(page, said)
    expect(button(page, "Start the camera")).to_be_visible()
