"""Reading the files that `verify` is given, as editors and shells really save them."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import Struct, ValidationError, convert

from domain.audit.canonical import parse, write
from domain.audit.findings import Unreadable, quoted
from domain.audit.receipt import RECEIPT_FORMAT, Receipt
from domain.audit.record import FORMATS, Record
from domain.kernel.feed import FeedEvent

MAX_FILE_BYTES = 256 * 1024 * 1024
MAX_DEPTH = 64
EVIDENCE_FORMAT = "vespers-evidence/1"

_SSE_FIELD = re.compile(r"^(data:|(id|event|retry|):.*)", re.MULTILINE)
_SPACE = re.compile(r"\s*")
_PUBLIC_KEY = re.compile(r"\b[0-9a-f]{64}\b", re.IGNORECASE)


class SignedRecord(Struct, frozen=True):
    """`message` is what the signature should cover: all of the file, fields unknown to `Record` included."""

    record: Record
    message: bytes


class SignedReceipt(Struct, frozen=True):
    receipt: Receipt
    message: bytes


class Evidence(Struct, frozen=True):
    """All that a player kept of one table."""

    events: list[FeedEvent]
    receipts: list[SignedReceipt]


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        if error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated"):
            raise Unreadable("It ends in the middle of its JSON, so it was probably cut short.") from error
        place = f"line {error.lineno}, column {error.colno}"
        raise Unreadable(f"It is not JSON: {error.msg.removesuffix(' at')} at {place}.") from error
    except UnicodeError as error:
        raise Unreadable("It is not UTF-8 text. Was it cut short, or saved in another encoding?") from error
    except ValidationError as error:
        raise Unreadable(f"It is not a well-formed {what}: {error}.") from error
    except ValueError as error:
        raise Unreadable(f"Its JSON cannot be used: {error}.") from error
    except RecursionError as error:
        raise Unreadable(f"It is nested more than {MAX_DEPTH} levels deep.") from error


def _text(content: bytes) -> str:
    if len(content) > MAX_FILE_BYTES:
        raise Unreadable(f"It is larger than {MAX_FILE_BYTES >> 20} MiB.")
    text = content.decode(json.detect_encoding(content))
    if not text.strip():
        raise Unreadable("It is empty.")
    return text


def _shallow(value: Any) -> Any:
    level = [value]
    for _ in range(MAX_DEPTH):
        children = (
            node.values() if type(node) is dict else node for node in level if type(node) in (dict, list)
        )
        level = [child for some in children for child in some if type(child) in (dict, list)]
        if not level:
            return value
    raise RecursionError


def _refuse_problem(value: object) -> None:
    if isinstance(value, dict) and str(value.get("type")).startswith("urn:vespers:problem:"):
        raise Unreadable(f"It is an error that the server sent: {quoted(value.get('detail'))}")


def _document(content: bytes) -> Any:
    value = _shallow(parse(_text(content)))
    _refuse_problem(value)
    return value


def _of_format(value: Any, what: str, *formats: str) -> dict[str, Any]:
    found = value.get("format") if isinstance(value, dict) else None
    if not (isinstance(found, str) and found.startswith(f"vespers-{what}/")):
        other = f" Its format is {quoted(found)}." if str(found).startswith("vespers-") else ""
        raise Unreadable(f'It is not a Vespers {what}: an object with "format": "{formats[0]}".{other}')
    if found not in formats:
        raise Unreadable(f"Its format is {quoted(found)}; this release reads {formats[-1]}. Try a newer one.")
    return dict(value)


def _signed_part(value: dict[str, Any]) -> bytes:
    write(value.get("signature"))  # Refuses half of a surrogate pair there too.
    return write({key: member for key, member in value.items() if key != "signature"})


def read_record(content: bytes) -> SignedRecord:
    with _explained("record"):
        value = _of_format(_document(content), "record", *FORMATS)
        message = _signed_part(value)
        return SignedRecord(convert(value, Record), message)


def _receipt(value: Any) -> SignedReceipt:
    value = _of_format(value, "receipt", RECEIPT_FORMAT)
    message = _signed_part(value)
    return SignedReceipt(convert(value, Receipt), message)


def read_receipts(content: bytes) -> list[SignedReceipt]:
    """Takes one receipt, a list of them, or a player's evidence."""
    with _explained("receipt"):
        value = _document(content)
        if isinstance(value, dict) and value.get("format") == EVIDENCE_FORMAT:
            value = value.get("receipts") or []
        if value == []:
            raise Unreadable("It holds no receipt.")
        return [_receipt(one) for one in (value if isinstance(value, list) else [value])]


def read_evidence(content: bytes) -> Evidence:
    with _explained("evidence file"):
        value = _of_format(_document(content), "evidence", EVIDENCE_FORMAT)
        write(value)  # Refuses half of a surrogate pair.
        receipts = [_receipt(one) for one in convert(value.get("receipts", []), list[Any])]
        evidence = Evidence(convert(value.get("events", []), list[FeedEvent]), receipts)
        if not (evidence.events or evidence.receipts):
            raise Unreadable("It holds no events and no receipt.")
        return evidence


def read_feed(content: bytes) -> list[FeedEvent]:
    """Takes pages, lists, single events and webhook bodies, one after another, and server-sent events."""
    with _explained("feed"):
        # No line of JSON starts like a field of a stream, so this leaves the other forms as they are.
        text = _SSE_FIELD.sub("", _text(content))
        found: list[Any] = []
        position, decoder = 0, json.JSONDecoder()
        while (start := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
            _, position = decoder.raw_decode(text, start)
            found += _events_in(_shallow(parse(text[start:position])))
        if not found:
            raise Unreadable("It holds no events.")
        write(found)  # Refuses half of a surrogate pair.
        return convert(found, list[FeedEvent])


def _events_in(value: Any) -> list[Any]:
    _refuse_problem(value)
    if isinstance(value, list):
        return [event for item in value for event in _events_in(item)]
    if isinstance(value, dict) and value.get("format", EVIDENCE_FORMAT) != EVIDENCE_FORMAT:
        what = "receipt" if value["format"] == RECEIPT_FORMAT else "record"
        raise Unreadable(f"It is a {what}, not a feed that a player saved.")
    if isinstance(value, dict) and "events" in value:
        return _events_in(value["events"])
    return [value["data"] if isinstance(value, dict) and "timestamp" in value and "data" in value else value]


def read_keys(content: bytes) -> set[str]:
    """Every public key in a text, such as the saved reply of `GET /v1/keys`."""
    with _explained("list of keys"):
        text = _text(content)
    if signed := re.search("vespers-(record|receipt)/", text):
        raise Unreadable(f"It is a {signed[1]}. Take the key from the server's /v1/keys.")
    if keys := {key.lower() for key in _PUBLIC_KEY.findall(text)}:
        return keys
    raise Unreadable("It holds no public key, which is 64 hex digits.")
