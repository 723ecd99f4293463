"""Checking the signature of a record or a receipt. The caller brings Ed25519."""

import re
from collections.abc import Callable
from typing import TypeAlias

from domain.audit.findings import Wrong
from domain.audit.record import Signature

# Takes a public key, a signature and a message.
SignatureTest: TypeAlias = Callable[[bytes, bytes, bytes], bool]

_is_hex = re.compile("([0-9a-f]{2})+").fullmatch


def signer_of(what: str, signature: Signature | None, message: bytes, is_signed: SignatureTest) -> str:
    """The public key that signed `message`, in hex."""
    if signature is None:
        raise Wrong(f"The {what} is not signed.")
    key, value = signature.public_key, signature.value
    if signature.algorithm != "Ed25519" or not (_is_hex(key) and _is_hex(value)):
        raise Wrong("It is not an Ed25519 key and signature in lowercase hex.")
    if not is_signed(bytes.fromhex(key), bytes.fromhex(value), message):
        raise Wrong(f"The signature does not fit the {what}, which has changed since it was signed.")
    return key
