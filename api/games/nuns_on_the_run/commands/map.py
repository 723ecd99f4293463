from typing import BinaryIO

import click

from api.cli.terminal import printable
from api.games.nuns_on_the_run.drawing.picture import bare_picture
from api.games.nuns_on_the_run.map_file import playable_map
from api.games.nuns_on_the_run.vtt_commands import export_command, import_command
from domain.games.nuns_on_the_run.maps.board import board_of
from domain.games.nuns_on_the_run.maps.format import abbey_file


@click.group("map")
def command() -> None:
    """Make and check maps for Nuns on the Run."""


command.add_command(import_command)
command.add_command(export_command)


@command.command()
def abbey() -> None:
    """Print the built-in abbey, to start a map from."""
    click.echo(abbey_file(), nl=False)


@command.command()
@click.argument("file", type=click.File("rb"))
def check(file: BinaryIO) -> None:
    """Name every fault of a map. Exit 0: playable; 1: faults; 2: unreadable."""
    board = board_of(playable_map(file))
    map = board.map
    trips = [board.round_trip(cell, wish) for cell in map.cells for wish in map.wishes]
    click.echo(
        printable(
            f"{map.name} is playable: {len(map.spaces)} spaces, {len(map.wishes)} wishes and "
            f"{len(map.patrols)} patrol cards. Round trips take {min(trips)} to {max(trips)} steps."
        )
    )


@command.command()
@click.argument("file", type=click.File("rb"))
def draw(file: BinaryIO) -> None:
    """Print a playable map as SVG."""
    click.echo(bare_picture(board_of(playable_map(file))).encode())
