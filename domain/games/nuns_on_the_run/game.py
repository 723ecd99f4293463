from collections.abc import Sequence

from msgspec.structs import replace

from domain.games.nuns_on_the_run import guard_actions, novice_actions, rules
from domain.games.nuns_on_the_run.bots import gentle, guard, novice
from domain.games.nuns_on_the_run.commands import COMMANDS, Options
from domain.games.nuns_on_the_run.events import EVENTS, GuardMoved, GuardsWon, Planned, Submitted
from domain.games.nuns_on_the_run.evolve import evolve
from domain.games.nuns_on_the_run.maps.first_abbey import first_abbey
from domain.games.nuns_on_the_run.maps.format import abbey
from domain.games.nuns_on_the_run.numbers import FIRST_DEFAULTS, FIRST_NUMBERS, Numbers, by_novices
from domain.games.nuns_on_the_run.state import State
from domain.games.nuns_on_the_run.terms import GUARDS, MOST_NOVICES
from domain.games.nuns_on_the_run.versions import Rules
from domain.games.nuns_on_the_run.view import View, view
from domain.kernel.actions import Action
from domain.kernel.clock import Clock
from domain.kernel.game import Chance, Game, Outcome, Role, Viewer
from domain.kernel.messages import Command, SeatNames
from domain.kernel.refusal import Refused

_NOVICES = ("Anna", "Beatrix", "Cecily", "Dorothy", "Edith", "Frances")


class NunsOnTheRun(Game[State, View, Options]):
    id = "nuns-on-the-run"
    title = "Nuns on the Run"
    author = "Fréderic Moyersoen"
    summary = "Novices creep through the abbey by night after a secret wish, while two guards listen."
    rules_version = 2
    rules_changes = (
        "The numbers follow the count of novices, a runner's noise carries further, the abbey's wishes lie "
        "elsewhere, and events and logs give their causes."
    )
    missed_turn = "If your time runs out, a novice stands still and a guard walks on along her patrol."
    schema_prefix = "Notr"
    roles = (
        Role("novice", 1, MOST_NOVICES, tuple(f"Novice {name}" for name in _NOVICES), has_bot=True),
        Role("guard", 1, len(GUARDS), ("Mother Ursula", "Mother Walburga"), has_bot=True),
    )
    from_options = ("board", "numbers_by_novices")
    commands = COMMANDS
    events = EVENTS
    # All else comes of a phase's end, when the secret moves are made.
    revealing = frozenset(EVENTS) - {Planned, Submitted, GuardMoved}
    independent = frozenset({Planned})
    other_schemas = (novice_actions.MoveHelp, guard_actions.GuardHelp)

    start = staticmethod(rules.start)
    decide = staticmethod(rules.decide)
    evolve = staticmethod(evolve)
    ask = staticmethod(rules.ask)
    awaited = staticmethod(rules.awaited)
    deadlines = staticmethod(rules.deadlines)
    expire = staticmethod(rules.expire)
    play_default = staticmethod(rules.play_default)
    close = staticmethod(rules.close)
    outcome = staticmethod(rules.outcome)
    rules = Rules()

    def pin(self, options: Options) -> Options:
        """The defaults of the numbers belong to this version, and `notr.began` says which applied."""
        filled = replace(options, numbers=options.numbers or Numbers(), bots=options.bots or "sharp")
        return rules.with_map(filled, abbey())

    def pictures(self, options: Options) -> Sequence[str]:
        return [options.map.picture] if options.map and options.map.picture else []

    def initial(self, options: Options, turn_ms: int | None) -> State:
        board = options.board
        numbers = by_novices(self.rules.defaults, board.map.numbers or (), options.numbers or Numbers())
        return State(board, numbers, numbers[0], options.guards_win, turn_ms)

    def view(self, state: State, viewer: Viewer, clock: Clock) -> View:
        return view(state, viewer.seat)

    def actions(self, view: View, viewer: Viewer, options: Options) -> Sequence[Action]:
        if view.me is not None:
            return novice_actions.actions(view, view.me, viewer.seat, options)
        return guard_actions.actions(view, viewer.seat, options)

    def bot(self, view: View, viewer: Viewer, options: Options, chance: Chance) -> Command:
        if options.bots == "gentle":
            return gentle.move(view, viewer.seat, options, chance)
        if view.me is not None:
            return novice.move(view, view.me, viewer.seat, options, chance)
        return guard.move(view, viewer.seat, options, chance)


class Version1(NunsOnTheRun):
    rules_version = 1
    rules_changes = Game.rules_changes
    rules = Rules(FIRST_DEFAULTS, tells_causes=False)

    def pin(self, options: Options) -> Options:
        given = (options.numbers or Numbers()).given()
        later = [f"numbers.{name}" for name in given if name not in FIRST_NUMBERS.given()]
        later += ["bots"] if options.bots else []
        later += ["map.numbers"] if options.map and options.map.numbers else []
        if later:
            raise Refused("later-option", f"`{later[0]}` needs rules version 2 or later.")
        return rules.with_map(replace(options, numbers=replace(FIRST_NUMBERS, **given)), first_abbey())

    @staticmethod
    def outcome(state: State, names: SeatNames) -> Outcome | None:
        found = rules.outcome(state, names)
        if found and found.result == "dawn":
            return replace(found, text=f"The guards win. {GuardsWon('dawn').narrate(names)}")
        return found
