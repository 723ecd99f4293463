"""Web Push: a payload encrypted for one browser (RFC 8291), from a server that names itself (RFC 8292)."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import lru_cache
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from domain.kernel.refusal import Refused
from infra.postgres import channels
from infra.postgres.database import Database

_CURVE = ec.SECP256R1()
_POINT_BYTES = 65
_AUTH_BYTES = 16
# Apple refuses a token that lasts over a day, and asks that one be made at most once an hour.
_TOKEN_SECONDS = 6 * 3600
# For a server with no public name. Apple refuses `localhost` and the like.
_NO_CONTACT = "mailto:operator@example.com"
_is_public_name = re.compile(
    r"([a-z0-9-]+\.)+(?!(local|localhost|internal|lan|arpa|test|invalid)$)[a-z-]{2,}"
).fullmatch


def _decoded(text: str) -> bytes:
    return urlsafe_b64decode(text + "==")


def require_keys(p256dh: str, auth: str) -> None:
    try:
        if len(point := _decoded(p256dh)) != _POINT_BYTES:
            raise ValueError
        ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, point)
    except ValueError:
        detail = "`p256dh` is not an uncompressed P-256 public key in base64url."
        raise Refused("bad-subscription", detail, "keys.p256dh") from None
    try:
        if len(_decoded(auth)) != _AUTH_BYTES:
            raise ValueError
    except ValueError:
        raise Refused("bad-subscription", "`auth` is not 16 bytes in base64url.", "keys.auth") from None


async def server_key(database: Database) -> bytes:
    """Made on first use. It never changes, since every subscription is bound to it."""
    fresh = ec.generate_private_key(_CURVE).private_numbers().private_value.to_bytes(32)
    return await channels.push_key(database, fresh)


def _private(key: bytes) -> ec.EllipticCurvePrivateKey:
    return ec.derive_private_key(int.from_bytes(key), _CURVE)


def public_key(key: bytes) -> str:
    point = _private(key).public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_b64encode(point).decode().rstrip("=")


def contact(configured: str | None, site: str) -> str:
    """Whom a push service can ask about this server."""
    host = urlsplit(site).hostname or ""
    return configured or (f"https://{host}" if _is_public_name(host) else _NO_CONTACT)


@lru_cache(256)
def _authorization(key: bytes, audience: str, subject: str, expires: int) -> str:
    from py_vapid import Vapid  # type: ignore[import-untyped]

    signer = Vapid(_private(key), conf={"no-strict": True})
    return str(signer.sign({"aud": audience, "sub": subject, "exp": expires})["Authorization"])


def audience(endpoint: str) -> str:
    """The push service's origin."""
    parts = urlsplit(endpoint)
    port = "" if parts.port in (None, 443 if parts.scheme == "https" else 80) else f":{parts.port}"
    return f"{parts.scheme}://{parts.hostname}{port}"


def authorization(key: bytes, endpoint: str, subject: str, now: int) -> str:
    expires = (now // 1000 // _TOKEN_SECONDS + 2) * _TOKEN_SECONDS
    return _authorization(key, audience(endpoint), subject, expires)


def encrypted(payload: bytes, p256dh: str, auth: str) -> bytes:
    import http_ece  # type: ignore[import-untyped]

    once = ec.generate_private_key(_CURVE)
    return bytes(http_ece.encrypt(payload, private_key=once, dh=_decoded(p256dh), auth_secret=_decoded(auth)))
