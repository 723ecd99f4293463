"""Who may do what and when: commands, deadlines, rounds and the end."""

from domain.games.run_nun_run import commands as c
from domain.games.run_nun_run import events as e
from domain.games.run_nun_run import groups, rolling
from domain.games.run_nun_run.state import Nun, State
from domain.games.run_nun_run.terms import (
    LOWEST,
    MISSES_BEFORE_CAUGHT,
    START_HEAT,
    START_MAX_DAMNATION,
    Question,
)
from domain.games.run_nun_run.words import named
from domain.kernel.audience import PUBLIC
from domain.kernel.clock import Deadline
from domain.kernel.game import Outcome
from domain.kernel.messages import Command, SeatNames
from domain.kernel.play import Play
from domain.kernel.refusal import Refused

_NOT_ASKED: dict[Question, tuple[str, str]] = {
    "roll": ("not-your-turn", "You cannot roll now."),
    "pact": ("no-open-roll", "You have no open roll."),
    "grace": ("no-grace", "No Prayer of yours is waiting for its reward."),
    "last_stand": ("no-last-stand", "You have no last stand to make."),
    "get_out": ("no-get-out", "No Get Out is asking you now."),
    "confession": ("no-confession", "Each nun confesses once, when nobody is running."),
}
_ASKED: dict[Question, str] = {
    "roll": "It is your turn to roll.",
    "pact": "First accept your open roll, or make a Pact.",
    "grace": "First choose your Prayer's reward.",
    "last_stand": "Choose your last stand.",
    "get_out": "First answer the Get Out.",
    "confession": "It is time to confess.",
}


def start(play: Play[State]) -> None:
    play.emit(e.Began(tuple(sorted(play.roles)), START_HEAT, LOWEST, START_MAX_DAMNATION), PUBLIC)
    _move_on(play)


def decide(play: Play[State], seat: int, command: Command) -> None:
    nun = play.state.nun(seat)
    match command:
        case c.Attempt():
            # A Get Out may open just as she rolls. Her roll stands, and she answers after it.
            if nun.question != "get_out" or nun.acted:
                _require(nun, "roll")
            rolling.attempt(play, nun, command)
        case c.Accept():
            _require(nun, "pact")
            rolling.close(play, seat)
        case c.Pact():
            _require(nun, "pact")
            rolling.pact(play, nun, command.dice)
        case c.Grace():
            _require(nun, "grace")
            rolling.grace(play, nun, command.remove)
        case c.GetOut():
            _require(nun, "get_out")
            play.emit(e.GetOutAnswered(seat, command.follow, timed_out=False), PUBLIC)
        case c.LastStand():
            _require(nun, "last_stand")
            play.emit(e.Stood(seat, command.stand, command.text, timed_out=False), PUBLIC)
        case c.Confess():
            _require(nun, "confession")
            play.emit(e.Confessed(seat, command.text, timed_out=False), PUBLIC)
        case c.Split():
            groups.split(play, nun)
        case c.Join():
            groups.join(play, nun, command.group)
    _move_on(play)


def _require(nun: Nun, question: Question) -> None:
    if nun.question == question:
        return
    if nun.question is not None:
        instead = _ASKED[nun.question]
    elif nun.fate != "running":
        instead = "Your running is over."
    elif nun.acted:
        instead = "You have acted this round: wait for the others."
    else:
        instead = "Wait for the Get Out that you opted in to."
    code, detail = _NOT_ASKED[question]
    raise Refused(code, f"{detail} {instead}")


def _move_on(play: Play[State]) -> None:
    if play.state.phase != "flight":
        return
    groups.advance_get_outs(play)
    state = play.state
    anyone_running = last_stand_pending = False
    for nun in state.nuns:
        if nun.question == "last_stand":
            last_stand_pending = True
        elif nun.question is not None:
            return
        elif nun.fate == "running":
            anyone_running = True
    if anyone_running:
        play.emit(e.RoundBegan(state.round + 1), PUBLIC)
    elif not last_stand_pending:
        play.emit(e.CrimeRevealed(tuple(e.Clue(f.seat, f.kind, f.text) for f in state.facts)), PUBLIC)


def ask(state: State, seat: int, command: Command) -> str:
    """No other nun's move changes it while her own decision is open."""
    kind = type(command)
    if kind is c.Attempt:
        return f"roll-{state.round}"
    if kind is c.Accept or kind is c.Pact:
        return f"pact-{state.round}"
    if kind is c.Grace:
        return f"grace-{state.round}"
    if kind is c.Split or kind is c.Join:
        return f"group-{state.nun(seat).regroups}"
    if kind is c.GetOut:
        get_out = state.get_out_of(state.nun(seat).group)
        return f"get-out-{get_out.leader if get_out else 0}"
    return "last-stand" if kind is c.LastStand else "confession"


def deadlines(state: State) -> list[Deadline]:
    if state.turn_ms is None or state.decision_ms is None:
        return []
    waits: dict[tuple[int, int], tuple[int, ...]] = {}
    for nun in state.nuns:
        if nun.question is not None:
            allowed = state.turn_ms if nun.question == "roll" else state.decision_ms
            wait = (nun.asked_at + allowed, nun.asked_at)
            waits[wait] = (*waits.get(wait, ()), nun.seat)
    return [Deadline(at, opened, seats) for (at, opened), seats in waits.items()]


def expire(play: Play[State], deadline: Deadline) -> None:
    for seat in deadline.seats:
        nun = play.state.nun(seat)
        match nun.question:
            case "roll":
                _pass(play, nun)
            case "pact":
                rolling.close(play, seat, timed_out=True)
            case "grace":
                rolling.grace(play, nun, "heat", timed_out=True)
            case "get_out":
                play.emit(e.GetOutAnswered(seat, follow=False, timed_out=True), PUBLIC)
            case "last_stand":
                play.emit(e.Stood(seat, "quiet", None, timed_out=True), PUBLIC)
            case "confession":
                play.emit(e.Confessed(seat, None, timed_out=True), PUBLIC)
    _move_on(play)


def _pass(play: Play[State], nun: Nun) -> None:
    state = play.state
    waited_for = play.rules.misses_count_when_waited_for and any(n.fate != "running" for n in state.nuns)
    missed = nun.missed + (state.rolled_this_round or waited_for)
    play.emit(e.Passed(nun.seat, missed), PUBLIC)
    if missed >= MISSES_BEFORE_CAUGHT:
        play.emit(e.Caught(nun.seat, idle=True), PUBLIC)
        play.emit(e.Stood(nun.seat, "quiet", None, timed_out=True), PUBLIC)


def outcome(state: State, names: SeatNames) -> Outcome | None:
    if state.phase != "confession" or any(nun.question for nun in state.nuns):
        return None
    seats = {
        fate: tuple(nun.seat for nun in state.nuns if nun.fate == fate)
        for fate in ("escaped", "caught", "damned")
    }
    endings = {
        "escaped": "got away",
        "caught": "fell to the law",
        "damned": "went to Hell",
    }
    text = " ".join(f"{named(seats[fate], names)} {endings[fate]}." for fate in seats if seats[fate])
    free = seats["escaped"]
    result = "all-escaped" if len(free) == len(state.nuns) else "some-escaped" if free else "none-escaped"
    return Outcome(free, text, result)
