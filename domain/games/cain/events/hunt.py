"""Seats, sessions, scenes, rounds and the end."""

from typing import Any

from msgspec.structs import replace

from domain.games.cain import terms as t
from domain.games.cain.career import SKILLS, Career, Ending
from domain.games.cain.events.base import HuntEvent, retimed, turns_from
from domain.games.cain.pieces import Executioner, Scene, career_fields
from domain.games.cain.state import State
from domain.games.cain.words import listed, quoted
from domain.kernel.messages import SeatNames
from domain.kernel.numbers import counted

ENDING_WORDS = {
    "executed": "The anomaly is executed.",
    "spared": "The anomaly is spared.",
    "failed": "The hunt has failed.",
}


def _cleared(state: State) -> State:
    return replace(state.with_sheets(wants_rest=False), attempts=(), results=(), spotlight=None)


class AdminSeated(HuntEvent, frozen=True, tag="cain.admin_seated"):
    """This seat runs the hunt."""

    seat: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} runs the hunt."

    def apply(self, state: State, now: int) -> State:
        return replace(state, admin=self.seat)


class Enlisted(HuntEvent, frozen=True, tag="cain.enlisted"):
    """An executioner's sheet was laid on the table, or replaced."""

    seat: int
    name: str
    career: Career
    from_campaign: bool

    def narrate(self, names: SeatNames) -> str:
        best = listed(skill for skill in SKILLS if self.career.sheet.skills[skill] > 1)
        return f"{self.name} reports for duty: CAT {self.career.cat}, good at {best}."

    def apply(self, state: State, now: int) -> State:
        fields: dict[str, Any] = career_fields(self.career)
        new = Executioner(seat=self.seat, name=self.name, from_campaign=self.from_campaign, **fields)
        by_seat = {one.seat: one for one in state.executioners} | {self.seat: new}
        state = replace(state, executioners=tuple(by_seat[seat] for seat in sorted(by_seat)))
        if state.session:
            state = replace(state, door_open=False, newcomers=(*state.newcomers, self.seat))
            state = state.with_newcomers_counted().waiting(now, f"roll:{self.seat}", "rest")
        return state.with_career(self.seat, self.career)


class Withdrawn(HuntEvent, frozen=True, tag="cain.withdrawn"):
    """Someone left the lobby."""

    seat: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} is off the hunt."

    def apply(self, state: State, now: int) -> State:
        others = tuple(one for one in state.executioners if one.seat != self.seat)
        return replace(state, executioners=others, admin=0 if state.admin == self.seat else state.admin)


class SessionBegan(HuntEvent, frozen=True, tag="cain.session_began"):
    """A session opened, and held timers run again."""

    session: int

    def narrate(self, names: SeatNames) -> str:
        return f"Session {self.session} begins."

    def apply(self, state: State, now: int) -> State:
        state = replace(state.with_sheets(earned=()), session=self.session, in_session=True)
        return retimed(turns_from(state.with_newcomers_counted(), now), now)


class SessionEnded(HuntEvent, frozen=True, tag="cain.session_ended"):
    """Pathos clears, open rolls are dropped and timers hold. Whoever sat it out is expected at the next."""

    session: int

    def narrate(self, names: SeatNames) -> str:
        return f"Session {self.session} ends, and pathos clears."

    def apply(self, state: State, now: int) -> State:
        state = _cleared(state).with_sheets(pathos=0, agony_used=False, hurt=False, out=False)
        paid = {seat: n for seat, n in state.new_injuries.items() if seat not in state.newly_afflicted}
        state = replace(state, paid_injuries=paid, new_injuries={}, newly_afflicted=())
        return retimed(replace(state, in_session=False, door_open=False), now)


class Experienced(HuntEvent, frozen=True, tag="cain.xp_gained"):
    """She gained 1 XP for each of `reasons`."""

    seat: int
    reasons: tuple[str, ...]
    xp: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} gains {len(self.reasons)} XP, for {listed(self.reasons)}."

    def apply(self, state: State, now: int) -> State:
        return state.with_sheet(self.seat, xp=self.xp, earned=state.at(self.seat).earned + self.reasons)


class Arrived(HuntEvent, frozen=True, tag="cain.arrived"):
    """The briefing is over: stress, injuries, hooks, bursts and kit start fresh."""

    def narrate(self, names: SeatNames) -> str:
        return f"The executioners arrive, each with {t.BURSTS} mental bursts and {t.KIT} kit."

    def apply(self, state: State, now: int) -> State:
        return state.with_sheets(
            stress=0, stress_cap=t.STRESS_BOXES, injuries=0, hooks=(), bursts=t.BURSTS, kit=t.KIT
        )


class SceneBegan(HuntEvent, frozen=True, tag="cain.scene_began"):
    """A new scene. Open rolls, threats and conditions ended with the last, which `short` says was brief."""

    scene: int
    kind: t.SceneKind
    title: str | None
    palace: bool
    short: bool

    def narrate(self, names: SeatNames) -> str:
        waived = "The Admin waives the tension of a short scene. " if self.short else ""
        return f"{waived}Scene {self.scene}: {self.kind}{' in the palace' * self.palace}.{quoted(self.title)}"

    def apply(self, state: State, now: int) -> State:
        anomaly = state.anomaly
        if anomaly.presence != "defeated":
            left_wounded = anomaly.presence == "confronted" and anomaly.slashes > 0
            state = state.with_anomaly(
                presence="confronted" if self.kind == "execution" else "at_large",
                scene_slashes=0,
                healing_dice=anomaly.healing_dice or int(left_wounded),
            )
        state = _cleared(state).with_sheets(acted=False, defending=None, fled=False, conditions=())
        scene = Scene(self.scene, self.kind, self.title, self.palace)
        return retimed(replace(state, scene=scene, threats=(), failures=()), now)


class RoundBegan(HuntEvent, frozen=True, tag="cain.round_began"):
    """Each executioner in the conflict acts once, in any order."""

    round: int

    def narrate(self, names: SeatNames) -> str:
        return f"Round {self.round}."

    def apply(self, state: State, now: int) -> State:
        return turns_from(state.with_scene(round=self.round).with_sheets(acted=False, defending=None), now)


class RestAnswered(HuntEvent, frozen=True, tag="cain.rest_answered"):
    """She wants to rest or, by declining, called the rest off."""

    seat: int
    agreed: bool

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} wants to {'rest' if self.agreed else 'press on'}."

    def apply(self, state: State, now: int) -> State:
        if not self.agreed:
            return state.with_sheets(wants_rest=False)
        return state.with_sheet(self.seat, wants_rest=True).waiting(now, "rest")


class Rested(HuntEvent, frozen=True, tag="cain.rested"):
    """The whole group rests."""

    def narrate(self, names: SeatNames) -> str:
        return "The executioners rest."

    def apply(self, state: State, now: int) -> State:
        return state.with_sheets(wants_rest=False)


class TimedOut(HuntEvent, frozen=True, tag="cain.timed_out"):
    """A seat's time ran out, or the Admin in seat `by` stopped waiting. The default answer follows."""

    seat: int
    question: t.Question
    by: int | None

    def narrate(self, names: SeatNames) -> str:
        name = names[self.seat]
        return f"{names[self.by]} stops waiting for {name}." if self.by else f"Time runs out for {name}."


class HuntEnded(HuntEvent, frozen=True, tag="cain.hunt_ended"):
    """The Admin called the hunt. Pay follows once every death and overflow is decided."""

    ending: Ending
    bodies: int

    def narrate(self, names: SeatNames) -> str:
        bodies = f", with {counted(self.bodies, 'body', 'bodies')} recovered" if self.bodies else ""
        return f"The hunt is called{bodies}."

    def apply(self, state: State, now: int) -> State:
        state = state.with_sheets(rest_dice=()).with_secrets(timers=())
        return replace(state, ending=self.ending, bodies=self.bodies, timers=(), threats=())


class PaidOut(HuntEvent, frozen=True, tag="cain.paid"):
    """A survivor's pay, and her career as the hunt leaves it."""

    seat: int
    scrip: int
    xp: int
    promoted: bool
    career: Career

    def narrate(self, names: SeatNames) -> str:
        pay = f"is {'paid' if self.scrip >= 0 else 'docked'} {abs(self.scrip)} scrip"
        extras = (
            f", gains {self.xp} XP" * bool(self.xp) + f" and rises to CAT {self.career.cat}" * self.promoted
        )
        return f"{names[self.seat]} {pay}{extras}."

    def apply(self, state: State, now: int) -> State:
        return state.with_sheet(self.seat, afflictions=(), **career_fields(self.career))


class Closed(HuntEvent, frozen=True, tag="cain.closed"):
    """The hunt is over, finished or abandoned, and every timer has stopped."""

    def narrate(self, names: SeatNames) -> str:
        return "The file is closed."

    def apply(self, state: State, now: int) -> State:
        return replace(_cleared(state).with_secrets(timers=()), over=True, in_session=False, timers=())
