"""The course of a game: the deal, the order of phases, time and the end."""

from collections.abc import Sequence

from msgspec.structs import replace

from domain.games.nuns_on_the_run import events as e
from domain.games.nuns_on_the_run import guards, novices
from domain.games.nuns_on_the_run.commands import GuardMove, Move, Options
from domain.games.nuns_on_the_run.maps.faults import faults
from domain.games.nuns_on_the_run.maps.format import Map
from domain.games.nuns_on_the_run.sheets import Story
from domain.games.nuns_on_the_run.state import State
from domain.games.nuns_on_the_run.terms import BLESSING_DECK, LAST_TURN, Victory
from domain.games.nuns_on_the_run.versions import explained
from domain.kernel.audience import PUBLIC, only
from domain.kernel.clock import Deadline
from domain.kernel.game import Outcome, Viewer
from domain.kernel.messages import Command, SeatNames
from domain.kernel.numbers import counted
from domain.kernel.play import Play
from domain.kernel.refusal import Refused


def with_map(options: Options, built_in: Map) -> Options:
    if options.map is None:
        return replace(options, map=built_in)
    if found := faults(options.map):
        listed = " ".join(f"[{fault.code}] {fault.detail}" for fault in found)
        raise Refused("bad-map", f"The map has {counted(len(found), 'fault')}. {listed}")
    return options


def start(play: Play[State]) -> None:
    map, chosen = play.state.board.map, play.state.guards_win
    seats = sorted(seat for seat, role in play.roles.items() if role == "novice")
    watch = sorted(seat for seat, role in play.roles.items() if role == "guard")
    cells = play.dice.deal("cells", map.cells, len(seats))
    wishes = play.dice.deal("wishes", map.wishes, len(seats))
    blessings = play.dice.deal("blessings", BLESSING_DECK, len(seats))
    usual: Victory = "catch_total" if len(seats) == 1 else "all_caught"
    lodgings = tuple(e.Lodging(seat, cell) for seat, cell in zip(seats, cells, strict=True))
    began = e.Began(lodgings, watch[0], watch[-1], map.guard_start, usual if chosen == "auto" else chosen)
    play.emit(explained(play, began, numbers=play.state.numbers_by_novices[len(seats) - 1]), PUBLIC)
    for seat, wish, blessing in zip(seats, wishes, blessings, strict=True):
        play.emit(e.Dealt(seat, wish, blessing), only(seat))
    play.emit(e.PhaseBegan(1, "novices", 1), PUBLIC)


def decide(play: Play[State], seat: int, command: Command) -> None:
    state = play.state
    role = "novice" if isinstance(command, Move) else "guard"
    if play.roles[seat] != role:
        raise Refused("wrong-role", f"Only a {role} can make that move.")
    if state.phase != f"{role}s":
        raise Refused(
            "wrong-phase", f"Step 1 cannot be taken now: the {state.phase} move in turn {state.turn}."
        )
    if isinstance(command, Move):
        novices.submit(play, seat, command)
    elif isinstance(command, GuardMove):
        guards.move(play, seat, command)
    _move_on(play)


def ask(state: State, seat: int, command: Command) -> str:
    if isinstance(command, GuardMove):
        return f"{command.guard}-{state.turn}"
    return f"move-{state.phase_name}"


def awaited(state: State) -> list[int]:
    if state.phase == "novices":
        return [seat for seat, novice in state.novices.items() if not novice.ready]
    if state.phase == "guards":
        return sorted({guard.seat for guard in state.guards if not guard.moved})
    return []


def deadlines(state: State) -> Sequence[Deadline]:
    if state.turn_ms is None or not (seats := awaited(state)):
        return ()
    return (Deadline(state.opened_at + state.turn_ms, state.opened_at, tuple(seats)),)


def expire(play: Play[State], deadline: Deadline) -> None:
    if play.state.phase == "novices":
        _end_novices_phase(play)
    else:
        for guard in play.state.guards:
            if not guard.moved:
                guards.walk_on(play, guard)
    _move_on(play)


def play_default(play: Play[State], viewer: Viewer, options: Options) -> None:
    if play.state.phase == "novices":
        novices.submit(play, viewer.seat, Move("stand", ()))
    else:
        for guard in play.state.guards:
            if guard.seat == viewer.seat and not guard.moved:
                guards.walk_on(play, guard)
    _move_on(play)


def _move_on(play: Play[State]) -> None:
    while play.state.phase != "over" and not awaited(play.state):
        if play.state.phase == "novices":
            _end_novices_phase(play)
        else:
            _end_turn(play)


def _end_novices_phase(play: Play[State]) -> None:
    novices.resolve(play)
    state = play.state
    if state.phase != "over":
        again = (state.turn, state.part) == (1, 1)
        play.emit(
            e.PhaseBegan(1, "novices", 2) if again else e.PhaseBegan(state.turn, "guards", state.part), PUBLIC
        )


def _end_turn(play: Play[State]) -> None:
    guards.resolve(play)
    state = play.state
    if state.guards_win == "catch_total" and state.catches > len(state.novices):
        play.emit(explained(play, e.GuardsWon("catch_total"), turn=state.turn), PUBLIC)
    elif state.guards_win == "all_caught" and all(n.status == "caught" for n in state.novices.values()):
        play.emit(explained(play, e.GuardsWon("all_caught"), turn=state.turn), PUBLIC)
    elif state.turn >= LAST_TURN:
        play.emit(explained(play, e.GuardsWon("dawn"), turn=state.turn), PUBLIC)
    else:
        play.emit(e.PhaseBegan(state.turn + 1, "novices", 1), PUBLIC)
        novices.put_back(play)


def outcome(state: State, names: SeatNames) -> Outcome | None:
    if state.phase != "over":
        return None
    if state.guards_won:
        seats = tuple(sorted({guard.seat for guard in state.guards}))
        why = e.GuardsWon(state.guards_won, state.turn).narrate(names)
        return Outcome(seats, f"The guards win. {why}", state.guards_won.replace("_", "-"))
    home = [novice for novice in state.novices.values() if novice.status == "home"]
    if not home:
        return None
    fewest = min(novice.catches for novice in home)
    winners = tuple(novice.seat for novice in home if novice.catches == fewest)
    told = " and ".join(f"{names[seat]}, with {state.secrets[seat].wish.name}," for seat in winners)
    return Outcome(winners, f"{told} {'wins' if len(winners) == 1 else 'share the win'}.", "wish-granted")


def close(play: Play[State]) -> None:
    state = play.state
    stories = tuple(
        Story(seat, state.novices[seat].cell, own.wish, own.blessing, own.space, own.log)
        for seat, own in state.secrets.items()
    )
    opened = tuple(e.OpenedSeals(seat, own.sealed) for seat, own in state.secrets.items())
    play.emit(e.Revealed(stories, opened), PUBLIC)
