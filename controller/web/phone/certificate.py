"""The self-signed certificate with which the phone's page is served. Browsers give the camera only to HTTPS."""

import ipaddress
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from calibration.whole_file import PRIVATE, write_whole

LIFETIME = timedelta(days=820)
"""Apple's systems refuse a server's certificate that lasts over 825 days, or lacks the extensions added below."""
MARGIN = timedelta(days=2)
"""A certificate is valid from this long ago, for a phone whose clock is behind, and is renewed this early."""


def keep_certificate(path: Path, names: Iterable[str], now: datetime | None = None) -> None:
    """Makes the file, with key and certificate, unless it holds a good one: each new one brings the warning back."""
    now = now or datetime.now(UTC)
    if _lasts(path, now):
        return
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "gammoneye")])
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - MARGIN)
        .not_valid_after(now + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(_alternative(name) for name in dict.fromkeys(names)), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    write_whole(path, secret + certificate.public_bytes(pem), mode=PRIVATE)


def fingerprint(path: Path) -> str:
    """SHA-256, as browsers show it."""
    return x509.load_pem_x509_certificate(path.read_bytes()).fingerprint(hashes.SHA256()).hex()


def _lasts(path: Path, now: datetime) -> bool:
    """A certificate from the future is kept: a Pi has no battery for its clock, and may start in the past."""
    try:
        text = path.read_bytes()
        key, certificate = serialization.load_pem_private_key(text, None), x509.load_pem_x509_certificate(text)
    except (FileNotFoundError, ValueError):
        return False
    return key.public_key() == certificate.public_key() and now + MARGIN < certificate.not_valid_after_utc


def _alternative(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(name))
    except ValueError:
        return x509.DNSName(name.encode("idna").decode())
