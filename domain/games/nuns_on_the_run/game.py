from collections.abc import Sequence

from domain.games.nuns_on_the_run import guard_actions, novice_actions, rules
from domain.games.nuns_on_the_run.bots import guard, novice
from domain.games.nuns_on_the_run.commands import COMMANDS, Options
from domain.games.nuns_on_the_run.events import EVENTS
from domain.games.nuns_on_the_run.evolve import evolve
from domain.games.nuns_on_the_run.state import State
from domain.games.nuns_on_the_run.terms import GUARDS, MOST_NOVICES
from domain.games.nuns_on_the_run.view import View, view
from domain.kernel.actions import Action
from domain.kernel.clock import Clock
from domain.kernel.game import Chance, Game, Role, Viewer
from domain.kernel.messages import Command

_NOVICES = ("Anna", "Beatrix", "Cecily", "Dorothy", "Edith", "Frances")


class NunsOnTheRun(Game[State, View, Options]):
    id = "nuns-on-the-run"
    title = "Nuns on the Run"
    author = "Fréderic Moyersoen"
    summary = "Novices creep through the abbey by night after a secret wish, while two guards listen."
    rules_version = 1
    schema_prefix = "Notr"
    roles = (
        Role("novice", 1, MOST_NOVICES, tuple(f"Novice {name}" for name in _NOVICES), has_bot=True),
        Role("guard", 1, len(GUARDS), ("Mother Ursula", "Mother Walburga"), has_bot=True),
    )
    from_options = ("board",)
    commands = COMMANDS
    events = EVENTS
    other_schemas = (novice_actions.MoveHelp, guard_actions.GuardHelp)

    pin = staticmethod(rules.pin)
    start = staticmethod(rules.start)
    decide = staticmethod(rules.decide)
    evolve = staticmethod(evolve)
    ask = staticmethod(rules.ask)
    awaited = staticmethod(rules.awaited)
    deadlines = staticmethod(rules.deadlines)
    expire = staticmethod(rules.expire)
    outcome = staticmethod(rules.outcome)
    close = staticmethod(rules.close)

    def initial(self, options: Options, turn_ms: int | None) -> State:
        return State(options.board, options.numbers, options.guards_win, turn_ms)

    def view(self, state: State, viewer: Viewer, clock: Clock) -> View:
        return view(state, viewer.seat)

    def actions(self, view: View, viewer: Viewer, options: Options) -> Sequence[Action]:
        if view.me is not None:
            return novice_actions.actions(view, view.me, viewer.seat, options)
        return guard_actions.actions(view, viewer.seat, options)

    def bot(self, view: View, viewer: Viewer, options: Options, chance: Chance) -> Command:
        if view.me is not None:
            return novice.move(view, view.me, viewer.seat, options, chance)
        return guard.move(view, viewer.seat, options, chance)
