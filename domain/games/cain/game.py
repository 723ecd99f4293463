from collections.abc import Mapping, Sequence
from typing import ClassVar

from domain.games.cain import admin_commands as a
from domain.games.cain.career import Sheet
from domain.games.cain.commands import BuyGear, EditSheet, Options, SetSheet, Writing
from domain.games.cain.events import EVENTS
from domain.games.cain.events.anomaly import CatRevealed, Defeated, Discovered, Retreated
from domain.games.cain.events.base import HuntEvent
from domain.games.cain.events.clocks import TagSet
from domain.games.cain.events.corrections import AnswerCorrected, FindingCorrected
from domain.games.cain.events.secrets import Revealed
from domain.games.cain.offers import admin, executioner
from domain.games.cain.offers.forms import Help
from domain.games.cain.roster import Executioners
from domain.games.cain.rules import attendance, clocks, scenes, secrets, spotlight, waiting
from domain.games.cain.rules.decide import COMMANDS, amend, ask, decide
from domain.games.cain.state import State
from domain.games.cain.terms import ADMIN, EXECUTIONER, MOST_EXECUTIONERS
from domain.games.cain.versions import FIRST_RULES, Rules
from domain.games.cain.view import View, view
from domain.games.cain.wordings import COMMUNITY
from domain.kernel.actions import Action
from domain.kernel.clock import Clock
from domain.kernel.game import Game, Role, Viewer
from domain.kernel.messages import Event
from domain.kernel.wording import Wording

_CALL_SIGNS = ("Wren", "Marlow", "Ash", "Odile", "Petra", "Juno")


class Cain(Game[State, View, Options]):
    id = "cain"
    title = "CAIN"
    author = "Tom Bloom"
    summary = (
        "Executioners hunt an anomaly born of trauma, while an Admin keeps its secrets and the clocks run."
    )
    missed_turn = "If your time runs out, you give the answer that costs you least, or lose your turn."
    rules_version = 2
    rules_changes = (
        "Executioners come and go during a hunt, sheets and names can be changed in play, "
        "and a correction clears what hung on its number."
    )
    rules = Rules()
    schema_prefix = "Cain"
    roles = (Role(ADMIN, 1, 1, ("The Admin",)), Role(EXECUTIONER, 1, MOST_EXECUTIONERS, _CALL_SIGNS))
    commands = COMMANDS
    events = EVENTS
    revealing = frozenset({Revealed, CatRevealed, Discovered, Defeated, AnswerCorrected, FindingCorrected})
    lobby_commands = (SetSheet, Writing, EditSheet, BuyGear, a.Describe, a.Prepare, a.Note, a.CorrectSheet)
    sheet_type = Sheet
    other_schemas = (Help,)
    keeper = ADMIN
    releasing = (
        "An executioner withdraws between sessions, or the Admin lets her go at any time. "
        "She must first face any death or overflow."
    )
    careers = Executioners()
    wordings: ClassVar[Mapping[str, Wording]] = {COMMUNITY.id: COMMUNITY}
    public_dice: ClassVar[Mapping[str, int]] = {
        **dict.fromkeys(("action", "risk", "fate", "defend", "overflow", "plain_d6"), 6),
        **dict.fromkeys(("strain", "rest", "heal", "trauma", "d3", "plain_d3"), 3),
    }

    seat = staticmethod(scenes.seat)
    unseat = staticmethod(attendance.unseat)
    rejoin = staticmethod(attendance.rejoin)
    welcomes = staticmethod(attendance.welcomes)
    releasable = staticmethod(attendance.releasable)
    amend = staticmethod(amend)
    start = staticmethod(scenes.start)
    decide = staticmethod(decide)
    hear = staticmethod(spotlight.leave)
    ask = staticmethod(ask)
    awaited = staticmethod(waiting.awaited)
    questions = staticmethod(waiting.questions)
    public_questions = True
    deadlines = staticmethod(waiting.deadlines)
    expire = staticmethod(waiting.expire)
    has_default = staticmethod(waiting.has_default)
    play_default = staticmethod(waiting.play_default)
    postpone_secret = staticmethod(clocks.postpone_secret)
    restart_timer = staticmethod(clocks.restart_timer)
    outcome = staticmethod(scenes.outcome)
    close = staticmethod(scenes.close)
    open_secrets = staticmethod(secrets.open_secrets)

    def initial(self, options: Options, turn_ms: int | None) -> State:
        return State(turn_ms, options.auto_judge, options.execution_base)

    def evolve(self, state: State, event: Event, now: int) -> State:
        assert isinstance(event, HuntEvent)
        return event.apply(state, now)

    def reveals(self, event: Event) -> bool:
        if isinstance(event, TagSet):
            return bool(event.was_hidden)
        return event.full if isinstance(event, Retreated) else type(event) in self.revealing

    def view(self, state: State, viewer: Viewer, clock: Clock) -> View:
        return view(state, viewer.seat, clock)

    def actions(self, view: View, viewer: Viewer, options: Options) -> Sequence[Action]:
        if viewer.role == ADMIN and view.secrets:
            return admin.actions(view, view.secrets, viewer.seat, self.rules)
        return executioner.actions(view, viewer.seat, self.rules)


class Version1(Cain):
    rules_version = 1
    rules_changes = Game.rules_changes
    rules = FIRST_RULES
    releasing = Game.releasing

    @staticmethod
    def welcomes(state: State, role: str, held: int, *, invited: bool) -> bool:
        return False

    @staticmethod
    def releasable(state: State, by: int) -> tuple[int, ...]:
        return ()
