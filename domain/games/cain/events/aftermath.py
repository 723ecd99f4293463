"""What comes of a roll, and the turns of a conflict."""

from collections.abc import Sequence

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from domain.games.cain import terms as t
from domain.games.cain.events.base import HuntEvent
from domain.games.cain.pieces import Threat
from domain.games.cain.pool import most_spared
from domain.games.cain.state import State
from domain.games.cain.words import BOON_WORDS, CONSEQUENCE_WORDS, named, quoted
from domain.kernel.dice import Roll, faces_of
from domain.kernel.messages import SeatNames


class Suffered(HuntEvent, frozen=True, tag="cain.consequence_imposed"):
    """A consequence of a roll. Its effects follow."""

    seat: int
    roll: int
    kind: t.ConsequenceKind
    text: str | None
    # Its name or amount, in a few words.
    detail: str | UnsetType = UNSET

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]}'s roll brings {CONSEQUENCE_WORDS[self.kind]}.{quoted(self.text)}"

    def apply(self, state: State, now: int) -> State:
        if self.kind == "effectiveness":
            state = state.with_result(self.roll, slashes=0)
        detail = f": {self.detail}" if self.detail else ""
        state = state.with_imposed(
            self.roll, f"{CONSEQUENCE_WORDS[self.kind].capitalize()}{detail}.{quoted(self.text)}"
        )
        return state.with_result(self.roll, settled=True)


class UpsideGiven(HuntEvent, frozen=True, tag="cain.upside_given"):
    """The upside of a 6 on the risk die. Its effect follows."""

    seat: int
    roll: int
    kind: t.UpsideKind
    text: str | None
    settled: bool

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]}'s roll has an upside: {BOON_WORDS[self.kind]}.{quoted(self.text)}"

    def apply(self, state: State, now: int) -> State:
        state = state.with_imposed(self.roll, f"An upside: {BOON_WORDS[self.kind]}.{quoted(self.text)}")
        return state.with_result(self.roll, may_upside=False, settled=self.settled)


class Reacted(HuntEvent, frozen=True, tag="cain.reacted"):
    """The opposition answered a roll in a conflict. Its effects follow."""

    seat: int
    roll: int
    kind: t.Reaction
    text: str | None
    detail: str | UnsetType = UNSET

    @property
    def what(self) -> str:
        return "an attack" if self.kind == "attack" else f"a {self.kind}"

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]}'s roll is answered with {self.what}.{quoted(self.text)}"

    def apply(self, state: State, now: int) -> State:
        detail = f": {self.detail}" if self.detail else ""
        state = state.with_imposed(self.roll, f"{self.what.capitalize()}{detail}.{quoted(self.text)}")
        return state.with_result(self.roll, may_react=False, settled=True, protection=0)


class Settled(HuntEvent, frozen=True, tag="cain.settled"):
    """A roll stands as it is."""

    seat: int
    roll: int

    def narrate(self, names: SeatNames) -> str:
        return f"Nothing more comes of {names[self.seat]}'s roll."

    def apply(self, state: State, now: int) -> State:
        return state.with_result(self.roll, settled=True, may_cost=False, may_upside=False, may_react=False)


class Dropped(HuntEvent, frozen=True, tag="cain.aftermath_dropped"):
    """A scene or a session is ending while a roll is still owed its reaction, or else its consequences."""

    seat: int
    roll: int
    reaction: bool

    def narrate(self, names: SeatNames) -> str:
        owed = "The reaction owed to" if self.reaction else "Whatever was to come of"
        return f"{owed} {names[self.seat]}'s roll is dropped."


class Threatened(HuntEvent, frozen=True, tag="cain.threatened"):
    """Harm is on its way, unless a roll stops it."""

    threat: Threat

    def narrate(self, names: SeatNames) -> str:
        threat = self.threat
        harm = " with an injury" if threat.injury else f" with {threat.stress} stress" * bool(threat.stress)
        when = f", at the end of round {threat.round}" if threat.round else ""
        return f"“{threat.text}” threatens {named(threat.seats, names)}{harm}{when}."

    def apply(self, state: State, now: int) -> State:
        return replace(state, threats=(*state.threats, self.threat), last_threat=self.threat.id)


class ThreatEnded(HuntEvent, frozen=True, tag="cain.threat_ended"):
    """A threat landed, or was stopped."""

    threat: int
    text: str
    landed: bool

    def narrate(self, names: SeatNames) -> str:
        return f"The threat “{self.text}” {'lands' if self.landed else 'is stopped'}."

    def apply(self, state: State, now: int) -> State:
        return replace(state, threats=tuple(one for one in state.threats if one.id != self.threat))


class TurnSpent(HuntEvent, frozen=True, tag="cain.turn_spent"):
    """She spent her turn defending `ally` or, without one, let it pass."""

    seat: int
    ally: int | None

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} {f'defends {names[self.ally]}' if self.ally else 'lets her turn pass'}."

    def apply(self, state: State, now: int) -> State:
        return state.with_sheet(self.seat, acted=True, defending=self.ally)


class Defended(HuntEvent, frozen=True, tag="cain.defended"):
    """A defender rolled as her ally took stress."""

    seat: int
    ally: int
    die: int
    spared: int

    def shows_truly(self, rolls: Sequence[Roll]) -> bool:
        return faces_of(rolls, "defend") == (self.die,) and 1 <= self.spared <= most_spared(self.die)

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} rolls {self.die} and spares {names[self.ally]} {self.spared} stress."


class Fled(HuntEvent, frozen=True, tag="cain.fled"):
    """She is out of this conflict."""

    seat: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} gets away."

    def apply(self, state: State, now: int) -> State:
        return state.with_sheet(self.seat, fled=True)
