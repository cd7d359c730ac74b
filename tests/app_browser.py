"""Moves for tests of the app in a real browser, and fixtures for them as a pytest plugin.

Tests import it before pytest does, hence PYTEST_DONT_REWRITE.
"""

import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from app_server import Server

sync_api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
pytest.importorskip("fastapi", reason="the app extra is not installed")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
AXE = Path(__file__).parents[1] / "node_modules" / "axe-core" / "axe.min.js"
NAME = "computer.test"  # no loopback name to the browser, which is told to find it there
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-gpu",  # an imitated one costs more than all the rest
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {NAME} 127.0.0.1",
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
]
DEVICES = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 390, "height": 740}, "is_mobile": True, "has_touch": True},
}
# Where a cell's centre is on the screen.
CELL_ON_SCREEN = """async ([row, col]) => {
  const modules = ["api", "desk", "marks"].map((name) => import(`/page/${name}.js`));
  const [{ fetched }, { current }, { locate }] = await Promise.all(modules);
  const { x, y } = locate(fetched(`puzzles/${current().id}/picture`).value.cells, [row, col]);
  const board = document.querySelector(".board > svg");
  const at = new DOMPoint(x, y).matrixTransform(board.getScreenCTM());
  return [at.x, at.y];
}"""
expect = sync_api.expect
expect.set_options(timeout=60_000)


def launched(playwright, clip):
    """Its camera shows whatever `clip` holds when the camera is opened."""
    flags = [*FLAGS, f"--use-file-for-fake-video-capture={clip}"]
    return playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("app")) as running:
        yield running


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    yield (path := tmp_path_factory.mktemp("camera") / "clip.y4m")
    path.unlink(missing_ok=True)


@pytest.fixture(scope="module")
def browser(clip):
    if not CHROMIUM:
        pytest.skip("there is no chromium on PATH")
    with sync_api.sync_playwright() as playwright:
        yield launched(playwright, clip)


@pytest.fixture(params=DEVICES)
def visit(request, browser, server):
    """Opens the app's link on each device. A script's error, or another host asked, is a fault."""
    contexts, faults = [], []

    def check(request):
        url = urlsplit(request.url)
        if url.scheme.startswith("http") and url.hostname not in ("127.0.0.1", NAME):
            faults.append(request.url)

    def opened(path="/", address=None, script=""):
        address = address or server.address
        context = browser.new_context(
            base_url=address, ignore_https_errors=True, **DEVICES[request.param]
        )
        contexts.append(context)
        context.set_default_timeout(60_000)
        context.add_init_script(f"if (location.host) {{ {script} }}")
        context.on("request", check)
        context.on("weberror", lambda event: faults.append(event.error.stack))
        page = context.new_page()
        page.goto(f"{path}{'&' if '?' in path else '?'}key={server.key}")
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults, faults


@pytest.fixture
def page(visit):
    return visit()


def button(page, name):
    return page.get_by_role("button", name=name).last


def press(page, *names):
    for name in names:
        button(page, name).click()


def tab(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def payloads(files):
    return [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]


def upload(page, **files):
    page.locator("input[type=file]").set_input_files(payloads(files))


def choose(page, name, **files):
    """By the button of that name, which opens the file chooser. It gives the camera asked for."""
    with page.expect_file_chooser() as chooser:
        press(page, name)
    camera = chooser.value.element.get_attribute("capture")
    chooser.value.set_files(payloads(files))
    return camera


def tap(page, row, col):
    expect(page.locator(".board")).to_be_visible()
    page.mouse.click(*page.evaluate(CELL_ON_SCREEN, [row, col]))


def tap_cell(page, row, col):
    tap(page, row, col)
    expect(page.get_by_role("heading", name=f"Row {row + 1}, column {col + 1}")).to_be_visible()


def download(page, name):
    press(page, "More")
    with page.expect_download() as started:
        press(page, name)
    return Path(started.value.path())


def says(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def slow_link(page, bytes_a_second):
    session = page.context.new_cdp_session(page)
    link = {"latency": 100, "downloadThroughput": -1, "uploadThroughput": bytes_a_second}
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", {"offline": False, **link})


def is_accessible(page):
    """In light and dark: axe finds nothing serious, and nothing is wider than the screen."""
    assert AXE.exists(), "run npm ci"
    page.evaluate(AXE.read_text())
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        found = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
        grave = [each for each in found if each["impact"] in ("serious", "critical")]
        assert not grave, [(each["id"], each["nodes"][0]) for each in grave]
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
