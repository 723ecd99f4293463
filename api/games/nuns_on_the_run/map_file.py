"""Map files named on the command line."""

from typing import BinaryIO

import click

from api.cli.terminal import printable
from domain.games.nuns_on_the_run.maps.faults import faults
from domain.games.nuns_on_the_run.maps.format import MAX_MAP_BYTES, Map
from domain.games.nuns_on_the_run.maps.reading import UnreadableMap, read_map
from domain.kernel.numbers import counted


class Unreadable(click.ClickException):
    exit_code = 2


def playable_map(file: BinaryIO) -> Map:
    """Otherwise ends the command, having named every fault."""
    try:
        map = read_map(file.read(MAX_MAP_BYTES + 1))
    except UnreadableMap as error:
        raise Unreadable(printable(str(error))) from error
    if found := faults(map):
        for fault in found:
            click.echo(printable(f"{fault.code}: {fault.detail}"))
        raise click.ClickException(f"The map has {counted(len(found), 'fault')}.")
    return map
