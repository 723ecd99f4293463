"""What happens in the game. `Dealt`, `Planned`, `Moved` and `WishLost` reach one novice.

The rest is public. A field that may be unset is missing from the events of rules version 1.
"""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from domain.games.nuns_on_the_run.maps.format import Wish
from domain.games.nuns_on_the_run.numbers import TableNumbers
from domain.games.nuns_on_the_run.sheets import LogLine, Plan, Sealed, Story
from domain.games.nuns_on_the_run.terms import LAST_TURN, BlessingKind, GuardName, Pace, Path, Victory, title
from domain.kernel.messages import Event, SeatNames
from domain.kernel.numbers import counted

_VERBS = {"stand": "stands still", "sneak": "sneaks", "walk": "walks", "run": "runs"}


def _along(path: Path) -> str:
    return f" along {', '.join(map(str, path))}" if path else ""


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


class Lodging(Struct, frozen=True):
    """A novice and her cell."""

    seat: int
    cell: int


class Began(Event, frozen=True, tag="notr.began"):
    """The cells are dealt. `abbess` and `prioress` are the seats that move the guards."""

    novices: tuple[Lodging, ...]
    abbess: int
    prioress: int
    guard_start: int
    guards_win: Victory
    numbers: TableNumbers | UnsetType = UNSET

    def narrate(self, names: SeatNames) -> str:
        cells = ", ".join(f"{names[novice.seat]} in cell {novice.cell}" for novice in self.novices)
        return f"The candles are out: {cells}. The guards set out from space {self.guard_start}."


class Dealt(Event, frozen=True, tag="notr.dealt"):
    """Your secret wish and blessing."""

    seat: int
    wish: Wish
    blessing: BlessingKind

    def narrate(self, names: SeatNames) -> str:
        return (
            f"{names[self.seat]} wishes for {self.wish.name}, on space {self.wish.item}; its key is on "
            f"{self.wish.key}. Her blessing is {self.blessing.capitalize()}."
        )


class PhaseBegan(Event, frozen=True, tag="notr.phase_began"):
    """The novices or the guards are to move. `part` is 2 in the second novice phase of turn 1."""

    turn: int
    phase: Literal["novices", "guards"]
    part: int

    def narrate(self, names: SeatNames) -> str:
        again = " again" if self.part > 1 and self.phase == "novices" else ""
        return f"Turn {self.turn} of {LAST_TURN}: the {self.phase} move{again}."


class Planned(Event, frozen=True, tag="notr.planned"):
    """Your submission, which replaces any earlier one in this phase."""

    seat: int
    plan: Plan
    sealed: Sealed

    def narrate(self, names: SeatNames) -> str:
        plan = self.plan
        blessed = f", with {plan.blessing.kind.capitalize()}" if plan.blessing else ""
        return f"{names[self.seat]} plans to {plan.pace}{_along(plan.path)}{blessed}."


class Submitted(Event, frozen=True, tag="notr.submitted"):
    """A novice has made her first submission of the phase. Nothing public tells of a later one."""

    seat: int
    seal: str

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} has chosen her move."


class Moved(Event, frozen=True, tag="notr.moved"):
    """Your move as it turned out."""

    seat: int
    line: LogLine
    sealed: Sealed

    def narrate(self, names: SeatNames) -> str:
        line = self.line
        took = "".join(f" She takes her {thing}." for thing in line.took)
        die = "" if line.die is None else f" Her noise die shows {line.die}."
        return f"{names[self.seat]} {_VERBS[line.pace or 'stand']}{_along(line.path)}.{took}{die}"


class Paced(Event, frozen=True, tag="notr.paced"):
    """A novice's pace is revealed, with a seal of the move that she made."""

    seat: int
    pace: Pace
    timed_out: bool
    seal: str

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} {'is out of time and ' if self.timed_out else ''}{_VERBS[self.pace]}."


class Watcher(Struct, frozen=True):
    """A guard, and the space that she saw from."""

    guard: GuardName
    space: int


class Seen(Event, frozen=True, tag="notr.seen"):
    """A novice stepped onto a space in view. It alerts `guards`: none, if she is already caught."""

    seat: int
    space: int
    guards: tuple[GuardName, ...]
    watchers: tuple[Watcher, ...] | UnsetType = UNSET

    def narrate(self, names: SeatNames) -> str:
        if not self.guards:
            return f"{names[self.seat]} trudges to space {self.space}."
        who = [f"{title(w.guard)} from {w.space}" for w in self.watchers or ()] or map(title, self.guards)
        return f"{names[self.seat]} is seen on space {self.space} by {' and '.join(who)}."


class Vanished(Event, frozen=True, tag="notr.vanished"):
    """A novice is out of sight again. Her token marks where she was last seen."""

    # It gives no cause, since one cause is her Veil.
    seat: int
    space: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} vanishes from space {self.space}."


class Noise(Event, frozen=True, tag="notr.noise"):
    """A noise token is placed in a novice's name."""

    seat: int
    space: int
    carry: Annotated[int | UnsetType, Meta(description="The steps that her pace adds to its reach.")] = UNSET

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} makes a {'loud ' if self.carry else ''}noise on space {self.space}."


class GuardMoved(Event, frozen=True, tag="notr.guard_moved"):
    """A guard moved. `card`, `place`, `post` and `used_cards` are as the move leaves them."""

    seat: int
    guard: GuardName
    path: Path
    ran: bool
    chasing: bool
    took_card: bool
    card: int | None
    place: int
    post: int
    used_cards: tuple[int, ...]
    timed_out: bool

    def narrate(self, names: SeatNames) -> str:
        late = ", out of time," if self.timed_out else ""
        card = f" takes patrol card {self.card} and" if self.took_card else ""
        verb = "stays where she is" if not self.path else "runs" if self.ran else "walks"
        why = " to investigate" if self.chasing else ""
        return f"{_capital(title(self.guard))}{late}{card} {verb}{_along(self.path)}{why}."


class TokensRemoved(Event, frozen=True, tag="notr.tokens_removed"):
    """The tokens of turns before this one leave the board."""

    turn: int

    def narrate(self, names: SeatNames) -> str:
        return "The old tokens are removed."


class Heard(Struct, frozen=True):
    """A noise token that a guard heard, `steps` away from her. It may be an Echo."""

    seat: int
    space: int
    steps: int
    carry: int


class Listened(Event, frozen=True, tag="notr.listened"):
    """A guard listened as far as `steps` plus each token's `carry`. Those on `heard` alert her."""

    guard: GuardName
    die: int
    steps: int
    heard: tuple[int, ...]
    space: Annotated[int | UnsetType, Meta(description="Where she stood.")] = UNSET
    noises: Annotated[tuple[Heard, ...] | UnsetType, Meta(description="The tokens on `heard`.")] = UNSET

    def narrate(self, names: SeatNames) -> str:
        heard = f"a noise on {' and '.join(map(str, self.heard))}" if self.heard else "nothing"
        if self.noises:
            heard = " and ".join(
                f"{names[n.seat]}'s {'loud ' if n.carry else ''}noise on {n.space}" for n in self.noises
            )
        reach = counted(self.steps, "step") + (f" from {self.space}" if self.space else "")
        return f"{_capital(title(self.guard))} rolls {self.die}, listens as far as {reach} and hears {heard}."


class Caught(Event, frozen=True, tag="notr.caught"):
    """A novice is caught. If she had her item she loses it, which only she knows."""

    seat: int
    space: int
    guard: GuardName
    catches: Annotated[int, Meta(description="The catch counter, for all novices.")]
    cause: Annotated[
        Literal["in_sight", "walked_into"] | UnsetType,
        Meta(description="The guard saw her from where she stopped, or entered her space."),
    ] = UNSET
    guard_space: Annotated[int | UnsetType, Meta(description="Where the guard stopped.")] = UNSET

    def narrate(self, names: SeatNames) -> str:
        guard, who = _capital(title(self.guard)), f"{names[self.seat]} on space {self.space}"
        if self.cause == "in_sight":
            return f"{guard}, from {self.guard_space}, sees {who} and catches her!"
        return f"{guard} walks into {who} and catches her!" if self.cause else f"{guard} catches {who}!"


class WishLost(Event, frozen=True, tag="notr.wish_lost"):
    """You were caught with your item, which is back on `space`."""

    seat: int
    space: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} loses her wish, which goes back to space {self.space}. She keeps her key."


class Returned(Event, frozen=True, tag="notr.returned"):
    """A caught novice starts afresh from her cell, in place of moving in this phase."""

    seat: int
    cause: Annotated[
        Literal["out_of_sight", "third_turn"] | UnsetType,
        Meta(description="No guard saw her as the phase began, or it is the third turn after her catch."),
    ] = UNSET

    def narrate(self, names: SeatNames) -> str:
        if not self.cause:
            return f"{names[self.seat]} is back in her cell, and on the run again."
        why = "Out of the guards' sight" if self.cause == "out_of_sight" else "Three turns after her catch"
        return f"{why}, {names[self.seat]} is sent to bed in place of moving, and is on the run again."


class CameHome(Event, frozen=True, tag="notr.came_home"):
    """A novice entered her cell with her item, which ends the game."""

    seat: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} slips into her cell with her wish."


class GuardsWon(Event, frozen=True, tag="notr.guards_won"):
    """The guards have won."""

    reason: Literal["dawn", "all_caught", "catch_total"]
    turn: Annotated[int | UnsetType, Meta(description="The last turn that was played.")] = UNSET

    def narrate(self, names: SeatNames) -> str:
        if self.reason == "dawn" and self.turn is UNSET:
            # Version 1's sentence, which a practice seed must give again.
            return "The bell rings for Lauds, and no novice has her wish."
        return {
            "dawn": "The bell rings for Lauds before any novice has brought her wish home.",
            "all_caught": "Every novice stands caught at once.",
            "catch_total": "The catches outnumber the novices.",
        }[self.reason]


class OpenedSeals(Struct, frozen=True):
    """All that a novice sealed, in order, replaced submissions included."""

    seat: int
    seals: tuple[Sealed, ...]


class Revealed(Event, frozen=True, tag="notr.revealed"):
    """The table is ending: every path, wish, blessing and seal is opened."""

    novices: tuple[Story, ...]
    opened: tuple[OpenedSeals, ...]

    def narrate(self, names: SeatNames) -> str:
        told = (
            f"{names[story.seat]} wished for {story.wish.name} and held {story.blessing.capitalize()}."
            for story in self.novices
        )
        return f"The log sheets are opened. {' '.join(told)}"


EVENTS: tuple[type[Event], ...] = (
    Began,
    Dealt,
    PhaseBegan,
    Planned,
    Submitted,
    Moved,
    Paced,
    Seen,
    Vanished,
    Noise,
    GuardMoved,
    TokensRemoved,
    Listened,
    Caught,
    WishLost,
    Returned,
    CameHome,
    GuardsWon,
    Revealed,
)
