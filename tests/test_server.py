"""The app's server: who may come in, HTTPS, and POST /api/solve."""

import io
import re
import socket
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from app_server import Server
from helpers import run, saved
from PIL import Image

import puzzlelens

pytest.importorskip("fastapi", reason="the app extra is not installed")
from puzzlelens.app import addresses, certificate, server, solve
from puzzlelens.app import run as running

GRID = b"CATS\nXOXX\nXXWX\nDOGS\n"
STATELESS = {("POST", "/api/solve"), ("GET", "/api/openapi.json")}


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("local")) as app:
        yield app
    assert app.log.count(app.key) == 1


@pytest.fixture(scope="module")
def phone(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("phone"), "--phone") as app:
        yield app


def every_route(app):
    described = app.ask("GET", "/api/openapi.json").json()["paths"]
    routes = [
        (m.upper(), re.sub("{.*?}", "0", path)) for path in described for m in described[path]
    ]
    pages = ["/", "/book", "/page/main.js", "/nothing", "/api/openapi.json", "/api/solve"]
    return [*routes, *(("GET", path) for path in pages)]


def test_a_phone_gets_a_qr_code_for_https_and_word_of_the_warning(phone, local):
    assert re.fullmatch(r"https://127.0.0.1:\d+/\?key=[\w-]{22}", phone.link)
    assert phone.log.count("▀") > 50 and "will warn once" in phone.log
    assert local.link.startswith("http://") and "warn" not in local.log


def test_only_two_routes_of_a_loopback_app_need_no_key(local, phone):
    for app, open_routes in ((local, STATELESS), (phone, set())):
        routes = every_route(app)
        statuses = {each: app.ask(*each, key=False).status_code for each in routes}
        assert len(routes) > 30
        assert {each for each in routes if statuses[each] != 401} == open_routes
    for query in ("?key=", "?key=wrong", "?key=%C3%A9", f"?key={local.key[:-1]}"):
        answer = local.ask("GET", f"/api/books{query}", key=False)
        assert (answer.json()["error"], answer.cookies) == ("no_key", {})
    assert local.ask("GET", f"/api/books?key={local.key}", key=False).json() == []
    assert "needs its key" in local.ask("GET", "/", key=False, Accept="text/html").text


def test_an_unknown_address_leads_a_person_to_the_first_screen(local):
    assert local.ask("GET", "/xray", Accept="text/html").headers["Location"] == "/"
    assert local.ask("GET", "/xray").json()["error"] == "not_found"


def test_the_cookie_opens_the_page_and_nothing_that_is_stored(phone):
    answer = phone.ask("GET", f"/book?key={phone.key}", key=False)
    cookie, *attributes = answer.headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "SameSite=Lax", "Secure"} <= set(attributes) and phone.key not in cookie
    assert phone.ask("GET", "/book", key=False, Cookie=cookie).status_code == 200
    assert phone.ask("POST", "/api/solve", GRID, key=False, Cookie=cookie).status_code == 200
    for method, path in every_route(phone):
        if path.startswith("/api/") and (method, path) not in STATELESS:
            as_key = f"{path}?key={cookie.partition('=')[2]}"
            assert phone.ask(method, as_key, key=False, Cookie=cookie).status_code == 401


def test_other_sites_and_foreign_host_names_are_refused(local):
    for origin in ("http://other.invalid", "null", "http://127.0.0.1:1", ""):
        assert local.ask("POST", "/api/solve", GRID, Origin=origin).json()["error"] == "forbidden"
    for host in ("other.invalid", "127.0.0.1.other.invalid", "["):
        assert local.ask("POST", "/api/solve", GRID, Host=host).status_code in (400, 403)
    for host in (f"localhost:{local.port}", f"[::1]:{local.port}"):
        answer = local.ask("POST", "/api/solve", GRID, Host=host, Origin=f"http://{host}")
        assert answer.status_code == 200


def test_a_file_gets_the_records_that_the_library_gives(local):
    picture = puzzlelens.example("sudoku")
    expected = [result.to_dict() for result in puzzlelens.solve(picture)]
    assert local.ask("POST", "/api/solve", picture).json() == expected
    query = f"words=cats,dogs&name=pets.txt&key={local.key}"
    (record,) = local.ask("POST", f"/api/solve?{query}", GRID).json()
    assert (record["source"], record["words"]) == ("pets.txt", ["CATS", "DOGS"])


@pytest.mark.parametrize(
    ("method", "query", "body", "headers", "status", "said"),
    [
        ("POST", "", b"", {}, 400, "empty"),
        ("POST", "", b"\x89PNG\r\n\x1a\n" + bytes(99), {}, 400, "damaged"),
        ("POST", "?kind=chess", GRID, {}, 400, "chess"),
        ("POST", "?language=xx", GRID, {}, 400, "xx"),
        ("POST", "?size=big", GRID, {}, 400, "32x20"),
        ("POST", "?colour=red", GRID, {}, 400, "no option 'colour'"),
        ("POST", "?name=log", b"log", {}, 400, ""),  # a file of that name is in its folder
        ("POST", "", GRID, {"Content_Type": "multipart/form-data"}, 415, "not as a form"),
        ("PUT", "", GRID, {}, 405, "Not Allowed"),
    ],
)
def test_bad_input_gets_a_json_error_that_names_the_cause(
    local, method, query, body, headers, status, said
):
    answer = local.ask(method, f"/api/solve{query}", body, **headers)
    assert answer.status_code == status and said in answer.json()["message"]


def test_a_pdf_leaves_the_disk_and_each_page_is_shown_and_read_again(local):
    blank, board = Image.new("RGB", (300, 300), "white"), io.BytesIO(puzzlelens.example("gap"))
    pdf = saved(blank, "PDF", save_all=True, append_images=[Image.open(board).convert("RGB")])
    source = {"name": "two.pdf", "upload": local.upload("photos", "two.pdf", pdf)}
    empty, gap = local.ask("POST", "/api/puzzles", json=source).json()
    assert not list((local.home / "data" / "photos").glob("*.part"))
    assert local.ask("POST", "/api/puzzles", json=source).json() == [empty, gap]  # asked twice
    pictures = [local.ask("GET", f"/api/puzzles/{it['id']}/picture").json() for it in (empty, gap)]
    assert [len(each["cells"]) for each in pictures] == [0, 5]
    (again,) = local.ask("POST", f"/api/puzzles/{gap['id']}/again", json={"kind": "gap"}).json()
    assert (again["page"], again["shape"]) == (2, gap["shape"])
    refused = local.ask("POST", f"/api/puzzles/{empty['id']}/again", json={"size": "5"})
    assert "finds no puzzle" in refused.json()["message"]


def test_twenty_clients_each_get_their_own_answer(local):
    words = [f"{letter}ATS" for letter in "ABCDEFGHIJKLMNOPQRST"]

    def first_row(word):
        return "".join(
            local.ask("POST", "/api/solve", word.encode() + GRID[4:]).json()[0]["grid"][0]
        )

    with ThreadPoolExecutor(20) as clients:
        assert list(clients.map(first_row, words)) == words


def test_past_its_bounds_the_server_refuses_at_once_and_then_recovers(local):
    def begun(length):
        client = socket.create_connection(("127.0.0.1", local.port), 60)
        head = f"Host: localhost\r\nContent-Length: {length}\r\nExpect: 100-continue"
        client.sendall(f"POST /api/solve HTTP/1.1\r\n{head}\r\n\r\n".encode())
        return client, client.recv(12)[-3:]

    held = [begun(solve.MOST_BYTES + 1), *(begun(9) for _ in range(solve.MOST_IN_HAND))]
    assert [status for _, status in held] == [b"413", *[b"100"] * solve.MOST_IN_HAND]
    answer = local.ask("POST", "/api/solve", GRID)
    assert (answer.json()["error"], answer.headers["Retry-After"]) == ("busy", "1")
    for client, _ in held:
        client.close()
    assert any(local.ask("POST", "/api/solve", GRID).status_code == 200 for _ in range(50))


def test_a_port_in_use_and_a_bad_certificate_get_a_sentence(local, tmp_path):
    with pytest.raises(puzzlelens.InputError, match=f"Port {local.port} is in use"):
        addresses.listen("127.0.0.1", local.port)
    (junk := tmp_path / "junk.pem").write_text("junk")
    assert "both --cert and --cert-key" in run("app", "--cert", junk).stderr
    assert "not a certificate" in run("app", "--cert", junk, "--cert-key", junk).stderr


def test_the_certificate_is_private_and_kept_until_a_new_address_needs_another(data):
    home, office = ["192.168.1.20"], ["10.1.2.3"]
    first = (path := Path(certificate.own(home))).read_bytes()
    assert stat.S_IMODE(path.parent.stat().st_mode) == 0o700
    assert Path(certificate.own([*home, "172.17.0.1"])).read_bytes() == first
    second = Path(certificate.own(office)).read_bytes()
    assert first != second == Path(certificate.own(home)).read_bytes()
    path.write_text("junk")
    certificate.check(certificate.own(home), str(path))


@pytest.mark.slow
def test_a_given_certificate_is_used(data, tmp_path):
    Path(certificate.own(["127.0.0.1"])).rename(tmp_path / "cert.pem")
    with Server(tmp_path, "--cert", "cert.pem", "--cert-key", "cert.pem") as app:
        assert app.link.startswith("https://") and "warn" not in app.log
        assert app.ask("GET", "/api/books").json() == []


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("PUZZLELENS_DATA", str(tmp_path / "data"))


def test_the_browser_is_opened_with_a_key_that_is_not_on_its_command_line(data, monkeypatch):
    monkeypatch.setattr(running.webbrowser, "open", (opened := []).append)
    running.open_browser("http://127.0.0.1:8501/?key=SECRET", 8501)
    assert "SECRET" not in opened[0]
    assert "url=http://127.0.0.1:8501/?key=SECRET" in Path(opened[0][7:]).read_text()


@pytest.mark.parametrize("routed", ["10.1.2.3", "10.8.0.2"], ids=["wi-fi", "vpn"])
def test_the_address_with_the_default_route_is_offered_first(monkeypatch, routed):
    named = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.4", "tun0": "10.8.0.2"}
    named |= {"eth1": ("fe80::1", 0, 2), "Ethernet 2": "192.168.56.1", "Wi-Fi": "10.1.2.3"}
    adapters = [SimpleNamespace(nice_name=n, ips=[SimpleNamespace(ip=a)]) for n, a in named.items()]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(addresses, "with_default_route", lambda: routed)
    assert addresses.on_the_network()[:2] == ["10.1.2.3", "192.168.56.1"]
    monkeypatch.setattr(addresses, "with_default_route", lambda: "192.168.56.1")
    assert addresses.on_the_network()[0] == "192.168.56.1"


def test_the_page_is_small():
    assert sum(path.stat().st_size for path in server.PAGE.iterdir()) < 300_000
