"""One reader under atheris. Anything but its own kind of refusal is a crash."""

import json
import random
import sys
from contextlib import suppress

import atheris
from msgspec.json import encode

READER = sys.argv.pop(1)
INSTRUMENTED = {"map": "domain.games.nuns_on_the_run", "vtt": "api.vtt"}.get(READER, "domain.audit")

with atheris.instrument_imports(include=[INSTRUMENTED]):
    from api.games.nuns_on_the_run.drawing.picture import bare_picture
    from api.games.nuns_on_the_run.universal_vtt.importing import import_map
    from domain.audit.findings import Unreadable
    from domain.audit.reading import read_evidence, read_feed, read_record
    from domain.audit.verify import verify
    from domain.games.nuns_on_the_run.maps.board import board_of
    from domain.games.nuns_on_the_run.maps.faults import faults
    from domain.games.nuns_on_the_run.maps.reading import UnreadableMap, read_map
    from domain.kernel.refusal import Refused
    from infra.signing import is_signed
    from services.errors import Failure

ODD = [
    None,
    True,
    0,
    -1,
    1,
    7,
    63,
    0.5,
    -0.0,
    1e-320,
    1e308,
    2**31,
    2**64,
    10**400,
    "",
    "x",
    "\ud800",
    "\0",
    [],
    {},
]


def a_map(data):
    with suppress(UnreadableMap):
        if not faults(map := read_map(data)):
            bare_picture(board_of(map)).encode()


def a_vtt_file(data):
    with suppress(Failure, Refused):
        encode(import_map(data))


def a_record(data):
    with suppress(Unreadable):
        encode(verify(read_record(data), is_signed))


def a_feed(data):
    with suppress(Unreadable):
        read_feed(data)


def some_evidence(data):
    with suppress(Unreadable):
        read_evidence(data)


def places(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from places(child)


def mutate(data, most, seed):
    """Mostly keeps the file JSON, since changed bytes alone seldom get past the parser."""
    chance = random.Random(seed)
    with suppress(ValueError, TypeError, IndexError, RecursionError):
        if chance.random() < 0.85:
            document = json.loads(data)
            found = list(places(document))
            # By field first, or long lists would take nearly every change.
            field = chance.choice(sorted({key if isinstance(key, str) else "" for _, key in found}))
            alike = [(node, key) for node, key in found if (key if isinstance(key, str) else "") == field]
            (parent, key), (other, other_key), luck = (
                chance.choice(alike),
                chance.choice(alike),
                chance.random(),
            )
            if luck < 0.15:
                del parent[key]
            elif luck < 0.3 and isinstance(parent, list):
                parent.insert(key, parent[key])
            else:
                parent[key] = other[other_key] if luck < 0.6 else chance.choice(ODD)
            return json.dumps(document).encode()[:most]
    return atheris.Mutate(data, most)


READERS = {"map": a_map, "vtt": a_vtt_file, "record": a_record, "feed": a_feed, "evidence": some_evidence}
atheris.Setup(sys.argv, READERS[READER], custom_mutator=mutate)
atheris.Fuzz()
