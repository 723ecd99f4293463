"""Finding what a command names, or refusing it."""

from collections.abc import Sequence
from typing import TypeAlias, TypeVar

from domain.games.cain import terms as t
from domain.games.cain.pieces import Executioner, Result
from domain.games.cain.pool import has_room_for
from domain.games.cain.state import Attempt, State, Tag
from domain.kernel.play import Play
from domain.kernel.refusal import Refused

Hunt: TypeAlias = Play[State]
R = TypeVar("R", Attempt, Result)


def executioner(state: State, seat: int) -> Executioner:
    try:
        return state.at(seat)
    except KeyError:
        raise Refused("no-such-executioner", f"Seat {seat} holds no executioner.") from None


def living(state: State, seat: int) -> Executioner:
    one = executioner(state, seat)
    if one.fate != "alive":
        raise Refused("out-of-play", f"{one.name} is {one.fate}.")
    return one


def present(state: State, seat: int) -> Executioner:
    one = living(state, seat)
    if one.out:
        raise Refused("sitting-out", f"{one.name} is sitting this session out.")
    return one


def decided(one: Executioner) -> None:
    if one.dying or one.overflowing:
        raise Refused(
            "fate-undecided", f"{one.name} must first face her {'death' if one.dying else 'overflow'}."
        )


def later_rules(what: str) -> Refused:
    return Refused("later-rules", f"{what} needs rules version 2, and this hunt began under version 1.")


def in_session(state: State) -> None:
    if not state.in_session:
        raise Refused("between-sessions", "That must wait until the Admin begins the next session.")


def able(state: State, seat: int) -> Executioner:
    """An executioner who can do something in the scene."""
    one = present(state, seat)
    in_session(state)
    decided(one)
    if one.fled and state.fighting:
        raise Refused("fled", f"{one.name} has fled this conflict.")
    return one


def free(state: State, seat: int) -> Executioner:
    """An executioner who can take an action of her own."""
    one = able(state, seat)
    if state.attempt_with(seat):
        raise Refused("roll-under-way", f"{one.name} is already part of a roll, or has been asked to be.")
    if state.fighting and one.acted:
        raise Refused(
            "already-acted", f"In a conflict each executioner acts once a round, and {one.name} has."
        )
    return one


def together(*group: Executioner) -> None:
    for one in group if len({one.seat for one in group}) > 1 else ():
        if "separated" in one.conditions:
            raise Refused("separated", f"{one.name} is separated from the others.")


def spare_bursts(state: State, one: Executioner) -> int:
    pledges = (pledge for attempt in state.attempts for pledge in attempt.pledges)
    return one.bursts - sum(pledge.seat == one.seat and pledge.pay == "burst" for pledge in pledges)


def can_pay(state: State, one: Executioner, *payments: t.Payment | None) -> None:
    if (wanted := payments.count("burst")) and wanted > (spare := spare_bursts(state, one)):
        raise Refused(
            "no-burst",
            f"That takes {wanted} of {one.name}'s mental bursts, and she has {max(0, spare)} to spare. "
            "1d3 strain can pay instead.",
        )


def chosen(roll: int | None, among: Sequence[R], waiting: Sequence[R], purpose: str) -> R:
    """The roll that is named or, if none is, the only one waiting or the only one there."""
    found = [one for one in among if one.id == roll] if roll else waiting or among
    if not found:
        raise Refused("no-such-roll", f"There is no {f'roll {roll}' if roll else 'roll'} {purpose}.")
    if len(found) > 1:
        ids = ", ".join(str(one.id) for one in found)
        raise Refused("which-roll", f"There are several rolls {purpose}; name one in `roll`: {ids}.")
    return found[0]


def no_such_tag(tag_id: str) -> Refused:
    return Refused("no-such-tag", f"There is no tag “{tag_id}” on the table.")


def confronted(state: State) -> None:
    if state.anomaly.presence != "confronted":
        raise Refused("not-confronted", "That needs an execution scene with the anomaly still fighting.")


def unfilled(tag: Tag) -> None:
    if tag.slashes >= tag.length:
        raise Refused("tag-full", f"“{tag.name}” is already full.")


def open_tag(state: State, tag_id: str) -> None:
    """A public tag that a roll can slash. Hidden ones are not even looked at."""
    if tag_id == t.EXECUTION:
        return confronted(state)
    for tag in state.tags:
        if tag.id == tag_id:
            return unfilled(tag)
    raise no_such_tag(tag_id)


def room_for_tag(state: State, *, hidden: bool = False) -> None:
    if len(state.secrets.tags if hidden else state.tags) >= t.MOST_TAGS:
        kind = "hidden" if hidden else "public"
        raise Refused("too-many-tags", f"A table holds {t.MOST_TAGS} {kind} tags. Clear one first.")


def room_for_hook(one: Executioner, name: str) -> None:
    if not has_room_for(one, name):
        raise Refused("too-many-hooks", f"{one.name} already has {t.MOST_HOOKS} hooks.")


def room_for_affliction(one: Executioner) -> None:
    if len(one.afflictions) >= t.MOST_AFFLICTIONS:
        raise Refused("too-many-afflictions", f"{one.name} already has {t.MOST_AFFLICTIONS} afflictions.")


def name_of(kind: str, name: str | None) -> str:
    if name is None:
        raise Refused("name-needed", f"Give the {kind} a `name`.")
    return name
