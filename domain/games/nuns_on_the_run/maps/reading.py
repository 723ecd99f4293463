"""From the bytes of a map file to a map."""

import json
import re
from collections import Counter
from textwrap import shorten
from typing import Any

import msgspec

from domain.games.nuns_on_the_run.maps.format import MAX_MAP_BYTES, Map
from domain.kernel.numbers import read_number


class UnreadableMap(ValueError):
    """The file is not a map at all. The message names the cause."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise ValueError(f"the field {name!r} is given twice in one object")
    return fields


def _brief(error: Exception) -> str:
    message = re.sub(r"`str` matching regex '.*'", "text on one line and not blank", str(error))
    return shorten(message, 300)


def read_map(data: bytes) -> Map:
    if len(data) > MAX_MAP_BYTES:
        raise UnreadableMap(f"The map is larger than the limit of {MAX_MAP_BYTES} bytes.")
    try:
        # The standard reader takes a byte order mark and UTF-16, as editors on Windows write them.
        plain = json.loads(data, object_pairs_hook=_object, parse_float=read_number)
        return msgspec.json.decode(msgspec.json.encode(plain), type=Map)
    except RecursionError as error:
        raise UnreadableMap("The map is nested too deeply.") from error
    except msgspec.ValidationError as error:
        raise UnreadableMap(f"The map is not in the format: {_brief(error)}") from error
    except ValueError as error:
        raise UnreadableMap(f"The map is not valid JSON: {_brief(error)}") from error
