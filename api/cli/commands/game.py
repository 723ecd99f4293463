"""`vespers game`: for those who write a game, or a bot for one."""

import importlib.util
import pkgutil
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import click
from msgspec import DecodeError, json

from api.cli.terminal import printable
from domain.games import GAMES
from domain.kernel.game import AnyGame, Role
from domain.kernel.numbers import counted
from domain.kernel.refusal import Refused
from domain.testing.playing import nearest
from domain.testing.simulation import Bot, Entrant, Stuck, simulate

_BUILT_IN = "built-in"
_TEST = """\
from domain.testing.conformance import Conformance


class TestGame(Conformance):
    games = ({id!r},)
"""


def _installed(ctx: click.Context, param: click.Parameter, id: str) -> AnyGame:
    if id in GAMES:
        return GAMES[id]
    if id in GAMES.left_out:
        ctx.exit(1)  # The line that says why has just been printed.
    raise click.BadParameter(f"No game {id} is installed. There are {', '.join(GAMES)}.")


_GAME = click.argument("game", metavar="ID", callback=_installed)


@click.group("game")
def command() -> None:
    """List, check and simulate the installed games."""


@command.command("list")
def list_games() -> None:
    """List the installed games."""
    for id, game in GAMES.items():
        click.echo(printable(f"{id:<20} {game.title} (rules version {game.rules_version})"))


@command.command(context_settings={"ignore_unknown_options": True})
@_GAME
@click.argument("pytest_options", nargs=-1, type=click.UNPROCESSED)
def check(game: AnyGame, pytest_options: tuple[str, ...]) -> None:
    """Run the conformance kit on a game. Exit 0: it passes.

    Further options go to pytest, as in `-x -k twins`.
    """
    if not all(map(importlib.util.find_spec, ("pytest", "jsonschema_rs"))):
        raise click.ClickException("The kit needs the extra `testing`: install vespers[testing].")
    import pytest

    from api.application import document_bytes

    try:
        document_bytes()
    except TypeError as error:
        raise click.ClickException(f"The OpenAPI document cannot be made. {error}") from error

    # In a folder of its own, so that no project's pytest settings or plugins apply.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pytest.ini").touch()
        Path(folder, "test_game.py").write_text(_TEST.format(id=game.id))
        options = ["-q", "--tb=short", "--disable-plugin-autoload", *pytest_options]
        sys.exit(pytest.main([*options, folder]))


@command.command("simulate")
@_GAME
@click.option("--games", type=click.IntRange(min=1), default=1000, show_default=True)
@click.option(
    "--bot",
    "bots",
    metavar="ROLE=module:function",
    multiple=True,
    help=f"Plays that role. Give several for one role to match them; ROLE={_BUILT_IN} is the game's own.",
)
@click.option("--seats", metavar="ROLE=N", multiple=True, help="By default two, or one for each bot.")
@click.option("--options", metavar="JSON", default="{}", help="The options of the tables.")
@click.option("--seed", default="vespers", show_default=True)
def simulate_games(
    game: AnyGame, games: int, bots: tuple[str, ...], seats: tuple[str, ...], options: str, seed: str
) -> None:
    """Play a game between bots, offline, and print how often each wins.

    A bot is a function of (view, viewer, options, chance) that returns a command. Its module may be in
    the current folder.
    """
    names, counts = _by_role(game, "--bot", bots), _by_role(game, "--seats", seats)
    lineup = [one for role in game.roles for one in _entrants(game, role, names[role.id], counts[role.id])]
    try:
        tally = simulate(game, lineup, games, seed, _options(game, options))
    except Stuck as stuck:
        raise click.ClickException(printable(str(stuck))) from stuck
    click.echo("| Role | Bot | Seats | Wins, per seat | Error (95%) |\n|---|---|---|---|---|")
    for one in dict.fromkeys(lineup):
        score, held = tally.scores[one], lineup.count(one)
        click.echo(f"| {one.role} | {one.name} | {held} | {score.rate:.1%} | ±{score.error:.1%} |")
    endings = ", ".join(f"{result} {count / games:.1%}" for result, count in tally.results.most_common())
    click.echo("\n" + printable(f"{counted(games, 'game', separator=',')}. Endings: {endings}."))


def _options(game: AnyGame, text: str) -> Any:
    try:
        return game.pin(json.decode(text, type=game.options_type))
    except (DecodeError, Refused) as error:
        raise click.BadParameter(printable(str(error)), param_hint="--options") from error


def _by_role(game: AnyGame, option: str, given: tuple[str, ...]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {role.id: [] for role in game.roles}
    for role, _, value in (text.partition("=") for text in given):
        if role not in found or not value:
            roles = " or ".join(f"{role}=" for role in found)
            raise click.BadParameter(f"It must be {roles} and then a value.", param_hint=option)
        found[role].append(value)
    return found


def _entrants(game: AnyGame, role: Role, names: list[str], counts: list[str]) -> Iterator[Entrant]:
    """One for each seat of the role. The bots take the seats in turn."""
    count = counts[-1] if counts else str(nearest(role, max(2, len(names))))
    if count not in map(str, range(role.fewest, role.most + 1)):
        raise click.BadParameter(f"{role.id} takes {role.fewest} to {role.most} seats.", param_hint="--seats")
    if len(names) > int(count):
        raise click.UsageError(
            f"{role.id} has {counted(int(count), 'seat')} for {counted(len(names), 'bot')}."
        )
    entrants = [Entrant(role.id, name, _bot(game, name)) for name in names or [_BUILT_IN]]
    return islice(cycle(entrants), int(count))


def _bot(game: AnyGame, name: str) -> Bot:
    if name == _BUILT_IN:
        return game.bot
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, here)
    try:
        bot: Bot = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise click.BadParameter(f"{name} cannot be loaded: {error}.", param_hint="--bot") from error
    if not callable(bot):
        raise click.BadParameter(f"{name} is not a function. Write module:function.", param_hint="--bot")
    return bot
