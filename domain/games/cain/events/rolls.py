"""An action roll, from its declaration to the dice."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from domain.games.cain import terms as t
from domain.games.cain.events.base import HuntEvent
from domain.games.cain.pieces import Declaration, Judgement, Pledge, Pool, Result
from domain.games.cain.pool import successes
from domain.games.cain.state import Attempt, State
from domain.games.cain.words import BOON_WORDS, listed, named, quoted
from domain.kernel.dice import Roll
from domain.kernel.messages import SeatNames
from domain.kernel.numbers import counted


def _changed(state: State, attempt: Attempt, **changes: Any) -> State:
    changed = replace(attempt, **changes)
    return replace(state, attempts=tuple([changed if one is attempt else one for one in state.attempts]))


def _attempt(state: State, roll: int) -> Attempt:
    return next(attempt for attempt in state.attempts if attempt.id == roll)


def _without(state: State, attempt: Attempt) -> State:
    others = tuple([one for one in state.attempts if one is not attempt])
    return replace(state, attempts=others).stepped(attempt.seat)


class Declared(HuntEvent, frozen=True, tag="cain.declared"):
    """An executioner said what she tries. `retry` marks an intent that has already failed in this scene."""

    seat: int
    roll: int
    declaration: Declaration
    invited: tuple[int, ...]
    abilities: int
    pledges: tuple[Pledge, ...]
    retry: bool

    def narrate(self, names: SeatNames) -> str:
        said = self.declaration
        aim = f"sets up {names[said.ally]}" if said.ally else f"tries to {said.move}"
        team = f" She calls on {named(self.invited, names)}." if self.invited else ""
        means = f"{said.skill}{' and a power' if said.power else ''}{', again' if self.retry else ''}"
        return f"{names[self.seat]} {aim} with {means}:{quoted(said.intent)}{team}"

    def apply(self, state: State, now: int) -> State:
        seat, offered = self.seat, {self.seat: self.abilities}
        attempt = Attempt(
            self.roll, seat, self.declaration, (seat,), self.invited, offered, self.pledges, self.retry
        )
        return replace(
            state.stepped(seat),
            attempts=(*state.attempts, attempt),
            last_roll=self.roll,
            scene=replace(state.scene, declarations=state.scene.declarations + 1),
            since={**state.since, f"roll:{seat}": now},
        )


class Answered(HuntEvent, frozen=True, tag="cain.teamwork_answered"):
    """An executioner joined a teamwork roll, declined, or left it."""

    seat: int
    roll: int
    joined: bool
    abilities: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} {'joins in' if self.joined else 'stays out of it'}."

    def apply(self, state: State, now: int) -> State:
        attempt = _attempt(state, self.roll)
        team = tuple(seat for seat in attempt.team if seat != self.seat)
        state = _changed(
            state,
            attempt,
            team=(*team, self.seat) if self.joined else team,
            invited=tuple(seat for seat in attempt.invited if seat != self.seat),
            offered={**attempt.offered, self.seat: self.abilities},
        )
        return state.stepped(attempt.seat).waiting(now, f"roll:{attempt.seat}", f"roll:{self.seat}")


class Aided(HuntEvent, frozen=True, tag="cain.aided"):
    """An executioner pledged a mental burst, or strain, for +1D."""

    seat: int
    roll: int
    leader: int
    pay: t.Payment

    def narrate(self, names: SeatNames) -> str:
        what = "a mental burst" if self.pay == "burst" else "strain"
        return f"{names[self.seat]} pledges {what} for +1D on {names[self.leader]}'s roll."

    def apply(self, state: State, now: int) -> State:
        attempt = _attempt(state, self.roll)
        return _changed(state, attempt, pledges=(*attempt.pledges, Pledge(self.seat, self.pay, "die")))


class AidWithdrawn(HuntEvent, frozen=True, tag="cain.aid_withdrawn"):
    """An executioner took back the last die that she pledged to a roll."""

    seat: int
    roll: int
    leader: int

    def narrate(self, names: SeatNames) -> str:
        whose = "her own" if self.leader == self.seat else f"{names[self.leader]}'s"
        return f"{names[self.seat]} takes back her +1D on {whose} roll."

    def apply(self, state: State, now: int) -> State:
        attempt = _attempt(state, self.roll)
        pledges = attempt.pledges
        last = max(at for at, one in enumerate(pledges) if (one.seat, one.buys) == (self.seat, "die"))
        # The leader agreed to the odds that she saw, so a roll sent before she sees these is stale.
        return _changed(state, attempt, pledges=pledges[:last] + pledges[last + 1 :]).stepped(attempt.seat)


class Judged(HuntEvent, frozen=True, tag="cain.judged"):
    """A roll was judged by the Admin, in seat `by`, or without one as the server proposed."""

    seat: int
    roll: int
    by: int | None
    judgement: Judgement
    overruled: bool

    def narrate(self, names: SeatNames) -> str:
        ruling = self.judgement
        terms = [ruling.difficulty.replace("automatic", "certain")]
        if ruling.difficulty in ("normal", "hard"):
            terms.append("risky" if ruling.risky else "straight")
        said = [f"{names[self.seat]}'s roll is {listed(terms)}"]
        said += [f"with +{ruling.bonus}D"] * bool(ruling.bonus) + [f"at −{ruling.penalty}D"] * bool(
            ruling.penalty
        )
        said += ["with harm at stake"] * ruling.harm
        who = (
            f"{names[self.by]} {'overrules the proposal' if self.overruled else 'judges'}: "
            if self.by
            else ""
        )
        deal = (
            f" A bargain: {BOON_WORDS[ruling.bargain]} for the hook “{ruling.hook}”."
            if ruling.bargain
            else ""
        )
        return " ".join([f"{who}{', '.join(said)}.{deal}", *ruling.reasons])

    def apply(self, state: State, now: int) -> State:
        state = _changed(state, _attempt(state, self.roll), judgement=self.judgement)
        return state.stepped(self.seat).waiting(now, f"roll:{self.seat}")


class BackedOut(HuntEvent, frozen=True, tag="cain.backed_out"):
    """A declared roll was given up, with nothing spent."""

    seat: int
    roll: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} backs out."

    def apply(self, state: State, now: int) -> State:
        attempt = _attempt(state, self.roll)
        return _without(state, attempt).waiting(
            now, *(f"roll:{s}" for s in (*attempt.team, *attempt.invited))
        )


class Rolled(HuntEvent, frozen=True, tag="cain.rolled"):
    """An action roll, and its risk die. An action that needed no roll has no `dice` and one success."""

    seat: int
    pool: Pool
    dice: tuple[int, ...]
    agony: int
    takes_turn: bool
    result: Result

    def shows_truly(self, rolls: Sequence[Roll]) -> bool:
        pool, result = self.pool, self.result
        told = [("action", self.dice)] * bool(self.dice) + [("risk", (result.risk,))] * pool.risky
        return (
            [(roll.label, roll.dice) for roll in rolls] == told
            and (result.risk is not None) == pool.risky
            and len(self.dice) == (0 if pool.difficulty == "automatic" else pool.dice or 2)
            and result.successes == (successes(self.dice, pool.dice, pool.difficulty) if self.dice else 1)
        )

    def narrate(self, names: SeatNames) -> str:
        result = self.result
        who = names[self.seat] + (f", leading {named(result.team[1:], names)}," if result.team[1:] else "")
        if not self.dice:
            return f"{who} succeeds with no roll."
        how = " in Extreme Agony" * bool(self.agony) + ", keeping the lower" * (not self.pool.dice)
        hard = " on a hard roll" if self.pool.difficulty == "hard" else ""
        outcome = counted(result.successes, "success", "successes") if result.successes else "a failure"
        risk = f" Risk {result.risk}: {t.RISK_WORDS[result.risk]}." if result.risk else ""
        return f"{who} rolls {listed(self.dice)}{how}: {outcome}{hard}.{risk}"

    def apply(self, state: State, now: int) -> State:
        result, seat = self.result, self.seat
        state = _without(state, _attempt(state, result.id))
        hers = [one for one in state.results if one.seat == seat and not one.settled][1 - t.KEPT_RESULTS :]
        others = [one for one in state.results if one.seat != seat]
        failures = state.failures if result.successes else (*state.failures, result.intent.casefold())
        state = replace(
            state,
            results=(*others, *hers, result),
            failures=failures[-t.KEPT_FAILURES :],
            since={**state.since, f"result:{seat}": now},
        )
        for member in result.team if self.takes_turn else ():
            state = state.with_sheet(member, acted=True)
        if self.pool.setup_of:
            state = state.with_sheet(self.pool.setup_of, setup=None)
        if self.pool.opening_of:
            state = state.with_sheet(self.pool.opening_of, opening=None)
        if self.agony:
            state = state.with_sheet(seat, pathos=0, agony_used=True).with_scene(agony_used=True)
        return state
