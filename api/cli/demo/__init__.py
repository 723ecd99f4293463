"""The scripts of `vespers demo`.

A game's script is `play(stage)` in `demo.py` of its folder in `api/games/`.
A game without one is played by its bots.
"""

from collections.abc import Callable
from importlib import import_module

import click

from api.cli.demo.stage import Stage
from api.game_parts import demo_module
from domain.kernel.game import AnyGame


def script_for(game: AnyGame) -> Callable[[Stage], None]:
    if module := demo_module(game.id):
        script: Callable[[Stage], None] = import_module(module).play
        return script
    if any(role.fewest and not role.has_bot for role in game.roles):
        raise click.ClickException(f"{game.title} has no demo: it needs a player whom no bot can replace.")
    return _bots_play


def _bots_play(stage: Stage) -> None:
    stage.lay_table()
    for role in stage.game.roles:
        if role.has_bot:
            stage.add_bots(role.id, min(role.most, max(role.fewest, 2)))
    stage.start()
    for event in stage.follow():
        stage.narrate(event)
