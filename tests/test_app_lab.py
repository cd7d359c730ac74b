"""The lab, in a real browser, and as a public host would run it."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest
from app_browser import expect, press, says

import puzzlelens

testing = pytest.importorskip("streamlit.testing.v1", reason="the lab extra is not installed")
pytest_plugins = ["app_browser"]
pytestmark = pytest.mark.slow
PASTE = """(bytes) => {
  const clipboardData = new DataTransfer();
  clipboardData.items.add(new File([Uint8Array.from(bytes)], "board.png"));
  document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
}"""


def test_on_a_public_host_nothing_is_written_and_visitors_share_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = str(Path(puzzlelens.__file__).parent / "lab" / "page.py")
    one, other = (testing.AppTest.from_file(script, default_timeout=120) for _ in range(2))
    one.run().button[0].click().run()
    assert not one.exception and "The answer is" in one.text[0].value
    assert {"SVM", "Templates", "Geometry"} <= set(one.dataframe[-1].value.columns)
    assert not one.markdown  # Streamlit prints any bare expression
    assert not any("Save" in each.label for each in one.button)
    assert not other.run().text and not list(tmp_path.iterdir())


def test_a_pasted_board_is_solved_and_a_corrected_cell_is_saved(browser, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "puzzlelens", "lab", "--port", str(port)]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as lab:
        try:
            assert any(f"127.0.0.1:{port}" in line for line in lab.stdout)
            page = browser.new_page()
            page.set_default_timeout(60_000)
            page.goto(f"http://127.0.0.1:{port}")
            page.wait_for_function("() => !!document.onpaste")
            page.evaluate(PASTE, list(puzzlelens.example("gap")))
            says(page, "The answer is")
            page.locator(".dvn-scroller").first.dblclick(position={"x": 30, "y": 52})
            page.locator(".gdg-input").fill("heart")
            page.keyboard.press("Enter")
            press(page, "Save corrected cells")
            expect(page.get_by_text("Examples saved in")).to_contain_text(": 1")
            assert list((tmp_path / "examples").rglob("heart/*"))
        finally:
            lab.terminate()
            lab.communicate(timeout=60)  # Streamlit prints before it stops, so its pipe stays open
