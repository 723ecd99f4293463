"""The file to which a library is exported."""

from collections.abc import Iterable
from typing import Annotated, Any, Final, Literal

from msgspec import Meta, Struct, ValidationError, convert, json
from msgspec.structs import asdict

from api.http.field_errors import explained
from domain.campaign.careers import CATALOGUE
from domain.campaign.commands import AddEntry, Arrival
from domain.campaign.imports import MOST_ORIGINS
from domain.campaign.state import Shelved
from domain.games.cain.library import LibraryEntry
from domain.kernel.messages import Token, part_of
from domain.kernel.refusal import Refused
from services.admission.blank_text import require_text
from services.errors import Malformed

FAMILY: Final = "vespers-library/"
FORMAT: Final = "vespers-library/1"


class FiledEntry(LibraryEntry, frozen=True):
    """An entry in a library's file."""

    origins: Annotated[
        tuple[Token, ...],
        Meta(max_length=MOST_ORIGINS, description="Its ids in Foundry, if it came from there."),
    ] = ()


class LibraryFile(Struct, frozen=True):
    """A campaign's library as a file."""

    format: Literal["vespers-library/1"]
    game: Literal["cain"]
    entries: list[FiledEntry]


def written(entries: Iterable[Shelved]) -> bytes:
    filed = [FiledEntry(**asdict(one.entry), origins=one.origins) for one in entries]
    return json.format(json.encode(LibraryFile(FORMAT, "cain", filed))) + b"\n"


def read_library(data: dict[str, Any]) -> list[Arrival]:
    if data["format"] != FORMAT:
        detail = (
            f"This server reads {FORMAT}. The file is of another version, so it may need a newer Vespers."
        )
        raise Malformed("unknown-version", detail)
    try:
        # Encoding refuses half a surrogate pair, which the file's reader lets through.
        file = convert(json.decode(json.encode(data)), LibraryFile)
    except (ValidationError, UnicodeError) as error:
        raise Malformed("invalid-body", f"This library cannot be read: {explained(error)}") from error
    arrivals = []
    for number, filed in enumerate(file.entries, 1):
        entry = part_of(filed, LibraryEntry)
        try:
            CATALOGUE.check(entry)
            require_text(AddEntry(**asdict(entry)), list)
        except Refused as refusal:
            raise Refused(
                "illegal-entry", f"Entry {number}, `{refusal.field}`: {refusal.detail}"
            ) from refusal
        arrivals.append(Arrival(entry, filed.origins))
    return arrivals
