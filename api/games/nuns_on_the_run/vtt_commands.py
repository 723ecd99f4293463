"""`vespers map import` and `vespers map export`."""

import sys
from pathlib import Path
from typing import BinaryIO

import click
from msgspec import ValidationError, convert, json, to_builtins

from api.cli.terminal import printable
from api.games.nuns_on_the_run.furnishing.tasks import furnish
from api.games.nuns_on_the_run.map_file import Unreadable
from api.games.nuns_on_the_run.opening import open_map, require_a_map
from api.games.nuns_on_the_run.universal_vtt.exporting import export_map
from api.games.nuns_on_the_run.universal_vtt.file import MAX_FILE
from api.games.nuns_on_the_run.universal_vtt.importing import DEFAULT_NAME, MAX_SPACING, MapDraft, import_map
from domain.games.nuns_on_the_run.maps.format import MAX_MAP_BYTES, Map, abbey
from domain.games.nuns_on_the_run.maps.reading import UnreadableMap, read_map
from domain.kernel.messages import MAX_NAME, Name
from domain.kernel.refusal import Refused
from services.errors import Failure

_OUTPUT = click.option(
    "-o",
    "--output",
    type=click.File("wb"),
    default="-",
    help="Where to write it. By default, standard output.",
)


def _name_of(file: BinaryIO) -> str:
    try:
        return DEFAULT_NAME if file.name == "<stdin>" else convert(Path(file.name).stem[:MAX_NAME], Name)
    except (ValidationError, UnicodeError):
        return DEFAULT_NAME


def _editable(draft: MapDraft | Map) -> bytes:
    """A line for each space, wall and door."""

    def written(value: object) -> bytes:
        if value and isinstance(value, list | tuple) and isinstance(value[0], dict):
            return b"[\n    " + b",\n    ".join(map(written, value)) + b"\n  ]"
        return json.format(json.encode(value), indent=0)

    fields = {name: value for name, value in to_builtins(draft).items() if name != "warnings"}
    return (
        b"{\n" + b",\n".join(b'  "%b": %b' % (n.encode(), written(v)) for n, v in fields.items()) + b"\n}\n"
    )


def _draft(data: bytes, name: str, spacing: int | None) -> tuple[MapDraft, list[str]]:
    require_a_map(data)
    draft = import_map(data, name, spacing)
    return draft, draft.warnings


def _furnished(data: bytes, name: str, spacing: int | None, seed: int) -> tuple[Map, list[str]]:
    opened = open_map(data, name)
    with click.progressbar(length=100, label="Furnishing", file=sys.stderr, show_eta=False) as bar:
        done = furnish(opened.map, lambda _, part: bar.update(int(100 * part) - bar.pos), seed, None, spacing)
        bar.update(100 - bar.pos)
    balance, wins = done.balance, [wish.wins for wish in done.balance.wishes]
    click.echo(
        f"Against {balance.novices} novices the guards won {balance.guard_wins:.0%} of {balance.games} bot "
        f"games, and each wish {min(wins):.0%} to {max(wins):.0%} of its own.",
        err=True,
    )
    return done.map, [*opened.warnings, *done.warnings]


@click.command("import")
@click.argument("file", type=click.File("rb"))
@_OUTPUT
@click.option("--spacing", type=click.IntRange(1, MAX_SPACING), help="Squares between the proposed spaces.")
@click.option("--furnish", "whole", is_flag=True, help="Make it playable, and even its odds with bot games.")
@click.option("--seed", default=0, help="With --furnish: another number gives other wishes.")
def import_command(file: BinaryIO, output: BinaryIO, spacing: int | None, whole: bool, seed: int) -> None:
    """Make a map from a Universal VTT FILE.

    With --furnish it is ready to play, in about half a minute. Otherwise it is a draft with the walls, the
    doors and a grid of spaces: add cells, wishes and patrols, then run `map check`.
    """
    data, name = file.read(MAX_FILE + 1), _name_of(file)
    try:
        made, warnings = _furnished(data, name, spacing, seed) if whole else _draft(data, name, spacing)
    except (Failure, Refused) as error:
        raise Unreadable(printable(error.detail)) from error
    output.write(_editable(made))
    for warning in warnings:
        click.echo(printable(f"Warning: {warning}"), err=True)
    click.echo(f"Spaces: {len(made.spaces)}. Walls: {len(made.walls)}. Doors: {len(made.doors)}.", err=True)


@click.command("export")
@click.argument("file", type=click.File("rb"), required=False)
@click.option("--centred", is_flag=True, help="Put the spaces in the middle of squares, where tokens snap.")
@_OUTPUT
def export_command(file: BinaryIO | None, centred: bool, output: BinaryIO) -> None:
    """Write a map FILE, or the built-in abbey, as a Universal VTT file."""
    if output.name == "<stdout>" and output.isatty():
        raise click.UsageError("The file holds a picture, so give it a name: -o abbey.dd2vtt")
    try:
        chosen = abbey() if file is None else read_map(file.read(MAX_MAP_BYTES + 1))
    except UnreadableMap as error:
        raise Unreadable(printable(str(error))) from error
    output.write(export_map(chosen, centred))
