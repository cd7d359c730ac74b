"""The certificate for HTTPS. One made here is kept, so that a browser warns of it only once."""

import contextlib
import ssl
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from puzzlelens import InputError
from puzzlelens.app import disk
from puzzlelens.core.files import write_whole

DAYS = 820  # iOS refuses a certificate that lasts over 825


def check(certificate: str, key: str) -> None:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except ssl.SSLError:
        raise InputError(
            f"{certificate} and {key} are not a certificate and its key;"
            " give two PEM files that belong together, with no password."
        ) from None


def own(addresses: Sequence[str]) -> str:
    """A file with a certificate and its key. It is made again if it lacks the first address."""
    path, now = disk.private_folder("private") / "certificate.pem", datetime.now(UTC)
    names: set[x509.GeneralName] = {x509.DNSName("localhost")}
    names |= {x509.IPAddress(ip_address(each)) for each in ("127.0.0.1", *addresses)}
    with contextlib.suppress(OSError, ValueError, x509.ExtensionNotFound):
        check(str(path), str(path))
        kept = x509.load_pem_x509_certificate(path.read_bytes())
        named = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        if kept.not_valid_after_utc > now and x509.IPAddress(ip_address(addresses[0])) in named:
            return str(path)
        names.update(named)  # a laptop comes back to the networks that it has been on
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "puzzlelens")])
    made = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(1))
        .not_valid_after(now + timedelta(DAYS))
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    write_whole(path, made.public_bytes(pem) + secret)
    return str(path)
