from collections.abc import Collection, Sequence

from domain.games.run_nun_run import bot, rules
from domain.games.run_nun_run.actions import PactHelp, actions
from domain.games.run_nun_run.commands import COMMANDS, Options
from domain.games.run_nun_run.events import EVENTS
from domain.games.run_nun_run.evolve import evolve
from domain.games.run_nun_run.state import State
from domain.games.run_nun_run.terms import MOST_NUNS, Rules
from domain.games.run_nun_run.view import View, view
from domain.kernel.actions import Action
from domain.kernel.clock import Clock, Deadline
from domain.kernel.game import Chance, Game, Role, Viewer
from domain.kernel.messages import Command
from domain.kernel.play import Play

_SISTERS = ("Agnes", "Brigid", "Clare", "Dolores", "Eugenia", "Felicity", "Gertrude", "Hildegard")


class RunNunRun(Game[State, View, Options]):
    id = "run-nun-run"
    title = "Run, Nun, Run!"
    author = "Matt Bear Jones"
    summary = "Nuns flee a crime that they piece together as they run, with help from Above or Below."
    rules_version = 2
    rules_changes = "Once any nun's running is over, every missed roll counts toward being caught."
    missed_turn = "If your time runs out you lose that roll, and three such misses in a row get you caught."
    schema_prefix = "Rnr"
    roles = (Role("nun", 1, MOST_NUNS, tuple(f"Sister {name}" for name in _SISTERS), has_bot=True),)
    commands = COMMANDS
    events = EVENTS
    other_schemas = (PactHelp,)

    start = staticmethod(rules.start)
    decide = staticmethod(rules.decide)
    evolve = staticmethod(evolve)
    ask = staticmethod(rules.ask)
    deadlines = staticmethod(rules.deadlines)
    expire = staticmethod(rules.expire)
    outcome = staticmethod(rules.outcome)
    rules = Rules()

    def initial(self, options: Options, turn_ms: int | None) -> State:
        if turn_ms is None or options.decision_seconds is None:
            return State(turn_ms, turn_ms)
        return State(turn_ms, min(turn_ms, options.decision_seconds * 1000))

    def awaited(self, state: State) -> Collection[int]:
        return [nun.seat for nun in state.nuns if nun.question is not None]

    def play_default(self, play: Play[State], viewer: Viewer, options: Options) -> None:
        self.expire(play, Deadline(play.now, play.now, (viewer.seat,)))

    def view(self, state: State, viewer: Viewer, clock: Clock) -> View:
        return view(state)

    def actions(self, view: View, viewer: Viewer, options: Options) -> Sequence[Action]:
        return actions(view, viewer.seat)

    def bot(self, view: View, viewer: Viewer, options: Options, chance: Chance) -> Command:
        return bot.move(view, viewer.seat, chance)


class Version1(RunNunRun):
    rules_version = 1
    rules_changes = Game.rules_changes
    rules = Rules(misses_count_when_waited_for=False)
