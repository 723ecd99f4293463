"""Running together or apart, and the Get Out."""

from domain.games.run_nun_run import events as e
from domain.games.run_nun_run.state import Nun, OpenGetOut, State
from domain.games.run_nun_run.terms import REGROUPS_PER_ROUND
from domain.kernel.audience import PUBLIC
from domain.kernel.dice import faces_of
from domain.kernel.play import Play
from domain.kernel.refusal import Refused


def regroups_left(nun: Nun) -> int:
    return REGROUPS_PER_ROUND - nun.regroups + nun.regroups_before_round if nun.fate == "running" else 0


def split(play: Play[State], nun: Nun) -> None:
    _check_free(play.state, nun, nun.group)
    if len(play.state.running_in(nun.group)) == 1:
        raise Refused("already-alone", "You are running alone already.")
    play.emit(e.Regrouped(nun.seat, play.state.last_group + 1, ()), PUBLIC)


def join(play: Play[State], nun: Nun, group: int) -> None:
    _check_free(play.state, nun, nun.group, group)
    if group == nun.group:
        raise Refused("same-group", "You are in that group already.")
    companions = play.state.running_in(group)
    if not companions:
        raise Refused("no-such-group", f"Nobody is running in group {group}.")
    play.emit(e.Regrouped(nun.seat, group, companions), PUBLIC)


def _check_free(state: State, nun: Nun, *groups: int) -> None:
    if nun.fate != "running":
        raise Refused("not-running", "Your running is over.")
    rolling = any(other.group in groups and other.question in ("pact", "grace") for other in state.nuns)
    if rolling or any(get_out.group in groups for get_out in state.get_outs):
        raise Refused("group-busy", "An open roll or Get Out must close before anyone leaves or joins.")
    if not regroups_left(nun):
        raise Refused("regroup-limit", f"A nun may change groups {REGROUPS_PER_ROUND} times in a round.")


def advance_get_outs(play: Play[State]) -> None:
    """Rolls each Get Out that all have answered, then opens those that were waiting their turn."""
    for get_out in play.state.get_outs:
        if not get_out.undecided:
            _roll_get_out(play, get_out)
    for nun in play.state.nuns:
        if (
            nun.owes_get_out
            and play.state.get_out_of(nun.group) is None
            and (seats := play.state.running_in(nun.group))
        ):
            play.emit(e.GetOutOpened(nun.seat, nun.group, seats), PUBLIC)


def _roll_get_out(play: Play[State], get_out: OpenGetOut) -> None:
    seats = get_out.following
    if not seats:
        play.emit(e.GetOutClosed(get_out.group, (), (), 0, 0, success=False), PUBLIC)
        return
    rolls = play.dice.roll_each("get_out", 2, seats)
    dice = faces_of(rolls, "get_out")
    total, heat = sum(dice), sum(play.state.nun(seat).heat for seat in seats)
    play.emit(e.GetOutClosed(get_out.group, seats, dice, total, heat, total > heat), PUBLIC, *rolls)
    if total > heat:
        for seat in seats:
            play.emit(e.Escaped(seat, by_get_out=True), PUBLIC)
