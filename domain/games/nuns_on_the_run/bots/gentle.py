"""Bots for a first game. They play by the same rules, but a newcomer can beat them."""

from msgspec.structs import replace

from domain.games.nuns_on_the_run import guard_actions
from domain.games.nuns_on_the_run.bots import guard, novice
from domain.games.nuns_on_the_run.commands import Options
from domain.games.nuns_on_the_run.terms import STEPS
from domain.games.nuns_on_the_run.view import View
from domain.kernel.game import Chance
from domain.kernel.messages import Command

# How often a guard takes any move on offer, whatever she knows, and how often a novice will not run.
_ABSENT_MINDED = 0.7
_DAWDLING = 0.7


def move(view: View, seat: int, options: Options, chance: Chance) -> Command:
    if view.me is not None:
        dawdles = chance.random() < _DAWDLING
        paces = [pace for pace in STEPS if pace != "run" or not dawdles]
        return novice.move(view, view.me, seat, options, chance, paces)
    if chance.random() < _ABSENT_MINDED:
        action = chance.choice(guard_actions.actions(view, seat, options))
        aimless: Command = replace(action.command, path=chance.choice(action.help.routes).path)
        return aimless
    return guard.move(view, seat, options, chance)
