"""Where the server listens, and how a browser reaches it. Nothing here sends a packet."""

import errno
import ipaddress
import socket

import ifaddr

from puzzlelens import InputError

EVERY_INTERFACE = ("0.0.0.0", "::")
USUAL_PORTS = range(8501, 8601)
NOWHERE = "192.0.2.1", 9  # reserved for examples, so only the default route leads to it
# No phone is on a bridge or a tunnel, even if a VPN has given it the default route.
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg", "tailscale")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def with_default_route() -> str | None:
    """Connecting a datagram socket only looks the route up."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(NOWHERE)
            return str(probe.getsockname()[0])
    except OSError:
        return None


def on_the_network() -> list[str]:
    """This computer's IPv4 addresses, the likeliest to reach a phone first."""
    routed = with_default_route()
    found = [
        (adapter.nice_name.lower().startswith(VIRTUAL), each.ip != routed, each.ip)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str) and not each.ip.startswith(("127.", "169.254."))
    ]
    return [address for *_, address in sorted(found)]


def url(host: str, port: int, secure: bool) -> str:
    return f"{'https' if secure else 'http'}://{f'[{host}]' if ':' in host else host}:{port}/"


def listen(host: str, port: int | None) -> socket.socket:
    """On `port`, or else on the first usual port that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in [port] if port else USUAL_PORTS:
        try:
            listener = socket.create_server(
                (host, candidate), family=family, dualstack_ipv6=host == "::"
            )
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise InputError(
                    f"The app cannot listen on {host}; give an address of this computer."
                ) from None
        else:
            # asyncio leaves this unset on a socket that it is given, and replies then wait 40 ms.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise InputError(f"Port {candidate} is in use or not allowed; choose another with --port.")
