"""The anomaly, as the whole table sees it."""

from collections.abc import Sequence

from msgspec.structs import replace

from domain.games.cain import terms as t
from domain.games.cain.events.base import HuntEvent, retimed, spending, ticked, turns_from
from domain.games.cain.state import State
from domain.games.cain.words import quoted
from domain.kernel.dice import Roll, faces_of
from domain.kernel.messages import SeatNames
from domain.kernel.numbers import counted


class Described(HuntEvent, frozen=True, tag="cain.anomaly_described"):
    """The anomaly's type and its three trauma questions."""

    anomaly_type: str
    questions: tuple[str, ...]

    def narrate(self, names: SeatNames) -> str:
        return f"The anomaly's type: {self.anomaly_type}. Its traumas:{''.join(map(quoted, self.questions))}"

    def apply(self, state: State, now: int) -> State:
        for number, question in enumerate(self.questions, 1):
            state = state.with_trauma(number, question=question)
        return state.with_anomaly(type=self.anomaly_type)


class CatRevealed(HuntEvent, frozen=True, tag="cain.cat_revealed"):
    """The anomaly's CAT is public, and so is the execution tag's length. `base` is before any growth."""

    seat: int
    base: int
    cat: int
    slashes: int
    length: int
    reason: str | None = None

    def narrate(self, names: SeatNames) -> str:
        lead = f"{names[self.seat]} corrects the anomaly to" if self.reason else "The anomaly is"
        tag = f"The execution tag stands at {self.slashes} of {self.length}."
        return f"{lead} CAT {self.cat}. {tag}{quoted(self.reason)}"

    def apply(self, state: State, now: int) -> State:
        state = state.with_secrets(cat=self.base, slashes=self.slashes)
        return state.with_anomaly(cat=self.base, slashes=self.slashes)


class Wounded(HuntEvent, frozen=True, tag="cain.execution_slashed"):
    """The execution tag gained `count` slashes, or lost one. `length` is null while the CAT is secret."""

    count: int
    slashes: int
    length: int | None
    cause: t.Cause

    def narrate(self, names: SeatNames) -> str:
        stands = (
            f"{self.slashes} of {self.length}" if self.length else counted(self.slashes, "slash", "slashes")
        )
        return f"The execution tag {'rises' if self.count > 0 else 'falls back'} to {stands}."

    def apply(self, state: State, now: int) -> State:
        secrets = state.secrets
        most = max(secrets.slashes, state.execution_length(secrets.cat) - (self.cause == "trauma"))
        true = self.slashes if self.length else max(0, min(secrets.slashes + self.count, most))
        state = state.with_anomaly(
            slashes=self.slashes, scene_slashes=state.anomaly.scene_slashes + self.count
        )
        return ticked(state.with_secrets(slashes=true), t.EXECUTION, self.cause)


class Retreated(HuntEvent, frozen=True, tag="cain.anomaly_retreated"):
    """Outside its palace the anomaly cannot die, and got away."""

    full: bool

    def narrate(self, names: SeatNames) -> str:
        return (
            f"{'Its execution tag is full, but the' if self.full else 'The'} anomaly retreats to its palace."
        )

    def apply(self, state: State, now: int) -> State:
        return retimed(state.with_anomaly(presence="retreated", healing_dice=1 + self.full), now)


class Healed(HuntEvent, frozen=True, tag="cain.anomaly_healed"):
    """The anomaly recovered from its last confrontation."""

    amount: int
    slashes: int

    def shows_truly(self, rolls: Sequence[Roll]) -> bool:
        return sum(faces_of(rolls, "heal")) == self.amount > 0

    def narrate(self, names: SeatNames) -> str:
        return f"The anomaly heals {self.amount}. The execution tag is back at {self.slashes}."

    def apply(self, state: State, now: int) -> State:
        state = state.with_secrets(slashes=max(0, state.secrets.slashes - self.amount))
        return state.with_anomaly(slashes=self.slashes, healing_dice=0)


class Defeated(HuntEvent, frozen=True, tag="cain.anomaly_defeated"):
    """The execution tag filled in the palace."""

    def narrate(self, names: SeatNames) -> str:
        return "The execution tag is full. The anomaly is at the executioners' mercy."

    def apply(self, state: State, now: int) -> State:
        results = tuple(replace(result, may_react=False) for result in state.results)
        state = replace(state.with_anomaly(presence="defeated"), results=results)
        return spending(state, t.EXECUTION)


class Revived(HuntEvent, frozen=True, tag="cain.anomaly_revived"):
    """A correction took back the anomaly's defeat."""

    def narrate(self, names: SeatNames) -> str:
        return "The anomaly is not defeated after all."

    def apply(self, state: State, now: int) -> State:
        presence = "confronted" if state.scene.kind == "execution" else "at_large"
        return turns_from(state.with_anomaly(presence=presence), now)


class Discovered(HuntEvent, frozen=True, tag="cain.trauma_discovered"):
    """A trauma's answer is public. It is null if the Admin never wrote one down."""

    trauma: int
    question: str
    answer: str | None

    def narrate(self, names: SeatNames) -> str:
        return f"A trauma is discovered.{quoted(self.question)}{quoted(self.answer)}"

    def apply(self, state: State, now: int) -> State:
        return state.with_trauma(self.trauma, answer=self.answer, discovered=True)


class Countered(HuntEvent, frozen=True, tag="cain.countered"):
    """A trauma blunted the reaction to roll `roll`."""

    seat: int
    trauma: int
    roll: int
    protected: int
    amount: int

    def shows_truly(self, rolls: Sequence[Roll]) -> bool:
        return faces_of(rolls, "trauma") == (self.amount,)

    def narrate(self, names: SeatNames) -> str:
        spared = f"{names[self.protected]} will take {self.amount} less stress"
        return f"{names[self.seat]} turns trauma {self.trauma} against the anomaly: {spared}."

    def apply(self, state: State, now: int) -> State:
        state = state.with_trauma(self.trauma, used=True, told=True)
        return state.with_result(self.roll, protected=self.protected, protection=self.amount)


class TraumaTold(HuntEvent, frozen=True, tag="cain.trauma_told"):
    """The anomaly heard one of its traumas, and can be spared."""

    seat: int
    trauma: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} reveals trauma {self.trauma} to the anomaly."

    def apply(self, state: State, now: int) -> State:
        return state.with_trauma(self.trauma, told=True)
