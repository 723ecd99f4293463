"""Whole games between policies, on the real rules and views but without a table or a log."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from msgspec.structs import replace

from domain.games.nuns_on_the_run import GAME
from domain.games.nuns_on_the_run.bots import gentle, guard, novice
from domain.games.nuns_on_the_run.commands import Options
from domain.games.nuns_on_the_run.state import State
from domain.games.nuns_on_the_run.terms import Pace
from domain.games.nuns_on_the_run.view import View, view
from domain.kernel.audience import Audience
from domain.kernel.dice import Dice, Keys, Roll
from domain.kernel.game import Chance, Viewer
from domain.kernel.messages import Command, Event
from domain.kernel.play import Play

Policy: TypeAlias = Callable[[View, Viewer, Options, Chance], Command]

_RUNNING: tuple[Pace, ...] = ("run",)


def at_random(view: View, viewer: Viewer, options: Options, chance: Chance) -> Command:
    """Any offered action, along any of its routes."""
    action = chance.choice(GAME.actions(view, viewer, options))
    if getattr(action.command, "blessing", None):
        command: Command = action.command
        return command
    routed: Command = replace(action.command, path=chance.choice(action.help.routes).path)
    return routed


def always_running(view: View, viewer: Viewer, options: Options, chance: Chance) -> Command:
    """The bot, with every choice left to it but the pace."""
    if view.me is None:
        return guard.move(view, viewer.seat, options, chance, gaits=(True,))
    return novice.move(view, view.me, viewer.seat, options, chance, paces=_RUNNING)


def gently(view: View, viewer: Viewer, options: Options, chance: Chance) -> Command:
    return gentle.move(view, viewer.seat, options, chance)


POLICIES: Mapping[str, Policy] = {
    "bot": GAME.bot,
    "gentle": gently,
    "random": at_random,
    "running": always_running,
}


class _Unrecorded(Play[State]):
    def emit(self, event: Event, audience: Audience, *rolls: Roll) -> None:
        self.state = GAME.evolve(self.state, event, 0)

    def seal(self, seat: int, phase: str, move: str) -> str:
        return ""


def play_game(options: Options, count: int, novices: Policy, guards: Policy, chance: Chance) -> State:
    roles = dict.fromkeys(range(1, count + 1), "novice") | {count + 1: "guard"}
    dice = Dice(Keys(), {}, lambda key, counter, index, sides: int(chance.random() * sides) + 1)
    names = {seat: str(seat) for seat in roles}
    play = _Unrecorded(GAME.initial(options, None), GAME.evolve, 0, dice, b"", roles, names, GAME.rules)
    GAME.start(play)
    while waiting := GAME.awaited(play.state):
        seat = min(waiting)
        policy = novices if seat <= count else guards
        seen = view(play.state, seat, warns=False)
        GAME.decide(play, seat, policy(seen, Viewer(seat, roles[seat]), options, chance))
    return play.state


@dataclass
class Tally:
    games: int = 0
    guard_wins: int = 0
    turns: int = 0
    catches: int = 0
    # How often each cell and each wish was dealt, and how often its holder won.
    dealt: Counter[int | str] = field(default_factory=Counter)
    won: Counter[int | str] = field(default_factory=Counter)

    def add(self, state: State) -> None:
        outcome = GAME.outcome(state, dict.fromkeys(state.novices, ""))
        self.games += 1
        self.guard_wins += state.guards_won is not None
        self.turns += state.turn
        self.catches += state.catches
        for seat, own in state.secrets.items():
            held = (state.novices[seat].cell, own.wish.name)
            self.dealt.update(held)
            self.won.update(held if outcome and seat in outcome.winners else ())

    def win_rates(self, kind: type[int] | type[str]) -> dict[int | str, float]:
        """By cell for `int`, by wish for `str`."""
        return {key: self.won[key] / count for key, count in self.dealt.items() if isinstance(key, kind)}


def simulate(
    options: Options, count: int, games: int, novices: Policy, guards: Policy, chance: Chance
) -> Tally:
    tally = Tally()
    for _ in range(games):
        tally.add(play_game(options, count, novices, guards, chance))
    return tally
