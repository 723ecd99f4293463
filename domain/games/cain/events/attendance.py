"""Coming and going while the hunt runs."""

from msgspec.structs import replace

from domain.games.cain.events.base import HuntEvent
from domain.games.cain.state import State
from domain.kernel.messages import SeatNames


def _aside(state: State, seat: int) -> State:
    """Nothing under way counts on her any more. The rules have taken her out of every open roll."""
    attempts = [replace(a, pledges=tuple(p for p in a.pledges if p.seat != seat)) for a in state.attempts]
    threats = [replace(one, seats=tuple(s for s in one.seats if s != seat)) for one in state.threats]
    state = replace(state, attempts=tuple(attempts), threats=tuple(one for one in threats if one.seats))
    for one in state.executioners:
        if seat in (one.seat, one.defending):
            state = state.with_sheet(one.seat, defending=None)
    return state.with_sheet(seat, wants_rest=False)


class SatOut(HuntEvent, frozen=True, tag="cain.sat_out"):
    """She sits a session out or, without `out`, takes part after all. `by` is the seat that said so."""

    seat: int
    by: int
    out: bool
    session: int

    def narrate(self, names: SeatNames) -> str:
        does = f"sits session {self.session} out" if self.out else f"takes part in session {self.session}"
        return f"{names[self.seat]} {does}{'' if self.by == self.seat else f', says {names[self.by]}'}."

    def apply(self, state: State, now: int) -> State:
        state = _aside(state, self.seat) if self.out else state.waiting(now, f"roll:{self.seat}", "rest")
        return state.with_sheet(self.seat, out=self.out).with_newcomers_counted()


class DoorSet(HuntEvent, frozen=True, tag="cain.door_set"):
    """The Admin let the next newcomer join, or took that back."""

    seat: int
    open: bool

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} {'opens the door to a latecomer' if self.open else 'closes the door'}."

    def apply(self, state: State, now: int) -> State:
        return replace(state, door_open=self.open)


class Departed(HuntEvent, frozen=True, tag="cain.departed"):
    """She left the running hunt for good, unpaid. If she is dead, her body can still be recovered."""

    seat: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} is off the hunt."

    def apply(self, state: State, now: int) -> State:
        seat, gone = self.seat, state.at(self.seat)
        state = _aside(state, seat)
        for result in state.results:
            state = state.with_result(result.id, team=tuple(other for other in result.team if other != seat))
            if result.protected == seat:
                state = state.with_result(result.id, protected=None, protection=0)
        secrets = state.secrets
        state = state.with_secrets(
            findings={other: held for other, held in secrets.findings.items() if other != seat},
            cat_told={other: cat for other, cat in secrets.cat_told.items() if other != seat},
            shared={key: tuple(s for s in seats if s != seat) for key, seats in secrets.shared.items()},
        )
        return replace(
            state,
            executioners=tuple(one for one in state.executioners if one.seat != seat),
            descriptions={other: held for other, held in state.descriptions.items() if other != seat},
            results=tuple(result for result in state.results if result.seat != seat),
            departed={**state.departed, seat: gone},
        )


class Rejoined(HuntEvent, frozen=True, tag="cain.rejoined"):
    """She left this hunt from seat `former`, and still has the harm and the supplies that she left with."""

    seat: int
    former: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} takes up the hunt as she left it."

    def apply(self, state: State, now: int) -> State:
        departed = dict(state.departed)
        was = departed.pop(self.former)
        kept = ("stress", "stress_cap", "injuries", "bursts", "kit", "hooks", "afflictions")
        state = state.with_sheet(self.seat, **{field: getattr(was, field) for field in kept})
        played = self.former not in state.newcomers
        newcomers = tuple(seat for seat in state.newcomers if not (played and seat == self.seat))
        return replace(state, departed=departed, newcomers=newcomers)
