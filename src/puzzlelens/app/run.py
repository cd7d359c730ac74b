"""Say where the app is, and run it."""

import contextlib
import secrets
import sys
import threading
import webbrowser

import click
import segno
import uvicorn

from puzzlelens import InputError
from puzzlelens.app import addresses, certificate, disk, server

GRACE_SECONDS = 3  # for requests in hand, once the server is told to stop
WARNING = (
    "The browser will warn once that the connection is not private, because this computer made its"
    " own certificate.\nChoose Advanced or Show Details, and go on to the site."
)


def serve(host: str, port: int | None, phone: bool, pair: tuple[str, str] | None) -> None:
    """`pair` is a certificate's file and its key's."""
    if pair:
        certificate.check(*pair)
    with addresses.listen(host, port) as listener:
        bound, number = listener.getsockname()[:2]
        everywhere = bound in addresses.EVERY_INTERFACE
        hosts = addresses.on_the_network() if everywhere else [bound]
        if phone and not hosts:
            raise InputError("This computer is on no network; join the phone's Wi-Fi first.")
        hosts += ["127.0.0.1"] * everywhere
        local, key = addresses.is_loopback(bound) and not phone, secrets.token_urlsafe(16)
        own = None if pair or local else certificate.own(hosts)
        config = uvicorn.Config(
            server.application(key, number, local),
            ssl_certfile=pair[0] if pair else own,
            ssl_keyfile=pair[1] if pair else None,
            ws="none",
            proxy_headers=False,
            log_level="warning",
            access_log=False,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        links = [f"{addresses.url(each, number, bool(pair or own))}?key={key}" for each in hosts]
        announce(links, phone, warn=bool(own))
        if sys.stdout.isatty() and not phone:
            threading.Thread(target=open_browser, args=(links[-1], number), daemon=True).start()
        uvicorn.Server(config).run([listener])


def announce(links: list[str], phone: bool, warn: bool) -> None:
    if phone:
        click.echo("Scan this with a phone on the same network:\n")
        blocks = sys.stdout.encoding.lower().startswith("utf")
        segno.make(links[0], micro=False).terminal(sys.stdout, border=2, compact=blocks)
    click.echo(f"\nThe app is at {links[0]}")
    for link in links[1:]:
        click.echo(f"{'On this computer' if '//127.' in link else 'If that does not open'}: {link}")
    if warn:
        click.echo(WARNING)
    click.echo("Whoever has the link can use the app, until you stop it with Ctrl-C.")


def open_browser(link: str, port: int) -> None:
    """By way of a private file, since other accounts can read a browser's command line."""
    with contextlib.suppress(OSError):
        path = disk.private_folder("private").absolute() / f"open-{port}.html"
        path.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={link}">')
        webbrowser.open(path.as_uri())
