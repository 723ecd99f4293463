"""Telling what a file is."""

import json
import re
from hashlib import sha256
from itertools import accumulate, islice
from pathlib import Path
from typing import Any, NoReturn

from msgspec.json import encode

from api.games.cain.imports.actors import read_character, read_sin
from api.games.cain.imports.foundry import Document, shaped
from api.games.cain.imports.items import Known, read_items
from api.games.cain.imports.library_file import FAMILY, read_library
from api.games.cain.imports.text import Warnings, one_line
from api.http.request import require_shallow
from domain.campaign.commands import Import
from domain.campaign.library import SECRET_ROOM, SHARED_ROOM
from domain.games.cain.words import short
from domain.kernel.numbers import read_number
from services.errors import Malformed, TooLarge

MAX_FILE = 8_000_000
MOST_ITEMS = SHARED_ROOM[0] + SECRET_ROOM[0]
# Agendas that name the same items make far more text than their file holds, and the event loop must store it.
MOST_ENTRY_BYTES = SHARED_ROOM[1] + SECRET_ROOM[1]
# Decoding takes time and memory for each value, and there is about one to a comma or an opening bracket.
MOST_PUNCTUATION = 600_000
# Turning HTML into text takes time for each tag and entity, however short.
MOST_MARKUP = 200_000
_MARKUP = re.compile(r"[<&]|\\u00(?:3[cC]|26)")

_TAKES = (
    "Vespers takes its own library file, or a character, a sin or items exported from Foundry's CAIN system."
)


def _refuse_constant(name: str) -> NoReturn:
    raise Malformed("malformed", f"This file has {name} where a number should be.")


def _parsed(file: bytes) -> Any:
    try:
        text = file.decode(json.detect_encoding(file))
    except UnicodeDecodeError as error:
        raise Malformed("malformed", f"This file is not text in UTF-8. {_TAKES}") from error
    if not text.strip():
        raise Malformed("empty-file", f"This file is empty. {_TAKES}")
    if text.lstrip()[0] not in "{[":
        raise Malformed("malformed", f"This file is not JSON. {_TAKES}")
    if sum(map(text.count, ",[{")) > MOST_PUNCTUATION:
        detail = (
            f"A file may hold {MOST_PUNCTUATION:,} commas and opening brackets. Export fewer items at a time."
        )
        raise TooLarge("too-large", detail)
    if any(islice(_MARKUP.finditer(text), MOST_MARKUP, None)):
        raise TooLarge("too-large", f"A file may hold {MOST_MARKUP:,} HTML tags and entities.")
    require_shallow(text.encode(), "file")
    try:
        return json.loads(text, parse_float=read_number, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise Malformed(
            "malformed", f"This file is cut short or damaged at {place} ({error.msg})."
        ) from error
    except ValueError as error:
        raise Malformed("malformed", "This file holds a number that is too long.") from error


def _require_cain(system: str | None) -> None:
    if system not in (None, "cain"):
        raise Malformed(
            "wrong-system", f"This is from Foundry's “{short(one_line(system))}” system. {_TAKES}"
        )


def _contents(data: Any, library: Known, warnings: Warnings) -> Import:
    if isinstance(data, list):
        data = {"system": "cain", "items": data}
    if any(isinstance(data.get(key), list) and len(data[key]) > MOST_ITEMS for key in ("items", "entries")):
        raise TooLarge("too-large", f"A file may hold {MOST_ITEMS:,} items or entries.")
    if str(data.get("format")).startswith(FAMILY):
        return Import(tuple(read_library(data)))
    if isinstance(data.get("system"), str) and isinstance(items := data.get("items"), list):
        _require_cain(data["system"])
    elif "type" in data and "system" in data:
        document = shaped(data, Document, "This export")
        _require_cain(document.system_id)
        if document.type == "character":
            return Import(character=read_character(document, library, warnings))
        # Older versions of the system call a sin an `npc`.
        if document.type == "sin" or "sinType" in document.system:
            return Import((read_sin(document, library, warnings),))
        items = [data]
    else:
        raise Malformed("unknown-file", f"This is some other JSON file. {_TAKES}")
    if not (entries := read_items(items, library, warnings)):
        raise Malformed("nothing-to-import", " ".join([*(warnings[:3] or ["It holds no items."]), _TAKES]))
    return Import(tuple(entries))


def read_file(file: bytes, library: Known) -> Import:
    """`library` is what its sender may see of the campaign's."""
    warnings = Warnings()
    found = _contents(_parsed(file), library, warnings)
    if any(size > MOST_ENTRY_BYTES for size in accumulate(len(encode(one.entry)) for one in found.entries)):
        raise TooLarge(
            "too-large", f"Its entries come to over {MOST_ENTRY_BYTES:,} bytes, which no library holds."
        )
    return Import(found.entries, found.character, tuple(dict.fromkeys(warnings)))


def read_upload(path: Path, library: Known) -> tuple[Import, str]:
    """With the file's digest."""
    file = path.read_bytes()
    return read_file(file, library), sha256(file).hexdigest()
