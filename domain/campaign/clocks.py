"""A campaign's clocks: slashed by hand, by a timer or by how a hunt ends."""

from msgspec.structs import replace

from domain.campaign import events as e
from domain.campaign.commands import AddClock
from domain.campaign.decision import CampaignDecision
from domain.campaign.members import require_master
from domain.campaign.state import Campaign, Countdown
from domain.kernel.numbers import duration
from domain.kernel.refusal import Refused

MAX_CLOCKS = 100


def _held(campaign: Campaign, by: str, clock_id: str) -> Countdown:
    """The role is checked first, so that a member cannot tell a hidden clock from none."""
    require_master(campaign, by, "change a clock")
    if clock_id not in campaign.clocks:
        raise Refused("no-such-clock", "This campaign has no such clock.")
    return campaign.clocks[clock_id]


def _first_tick(now: int, every_seconds: int | None) -> int | None:
    return None if every_seconds is None else now + every_seconds * 1000


def add(decision: CampaignDecision, by: str, command: AddClock, new_id: str) -> None:
    require_master(decision.campaign, by, "start a clock")
    if len(decision.campaign.clocks) >= MAX_CLOCKS:
        raise Refused("too-many-clocks", f"A campaign has at most {MAX_CLOCKS} clocks. Remove one.")
    on_outcome = {"executed": command.on_executed, "spared": command.on_spared, "failed": command.on_failed}
    clock = Countdown(
        id=f"clk_{new_id}",
        name=command.name.strip(),
        length=command.length,
        hidden=command.hidden,
        on_outcome={result: slashes for result, slashes in on_outcome.items() if slashes},
        slashes=0,
        every_seconds=command.every_seconds,
        next_at=_first_tick(decision.now, command.every_seconds),
    )
    text = f"The clock “{clock.name}” starts, with a length of {clock.length}."
    decision.emit(e.ClockAdded(clock, by), text, clock.audience)


def _slash(
    decision: CampaignDecision,
    clock: Countdown,
    count: int,
    cause: e.SlashCause,
    *,
    by: str | None = None,
    table: str | None = None,
) -> bool:
    """Returns whether the clock moved. Its timer rests while it is full."""
    slashes = min(max(clock.slashes + count, 0), clock.length)
    if slashes == clock.slashes:
        return False
    full = slashes == clock.length
    next_at = None if full else clock.next_at or _first_tick(decision.now, clock.every_seconds)
    text = f"The clock “{clock.name}” stands at {slashes} of {clock.length}."
    decision.emit(e.ClockSlashed(clock.id, slashes, cause, next_at, by, table), text, clock.audience)
    if full:
        decision.emit(e.ClockFilled(clock.id), f"The clock “{clock.name}” is full.", clock.audience)
    return True


def slash(decision: CampaignDecision, by: str, clock_id: str, count: int) -> None:
    clock = _held(decision.campaign, by, clock_id)
    if not _slash(decision, clock, count, "hand", by=by):
        raise Refused("clock-unmoved", f"That leaves “{clock.name}” at {clock.slashes} of {clock.length}.")


def set_timer(decision: CampaignDecision, by: str, clock_id: str, every_seconds: int | None) -> None:
    clock = _held(decision.campaign, by, clock_id)
    next_at = _first_tick(decision.now, every_seconds) if clock.slashes < clock.length else None
    pace = (
        "has no timer"
        if every_seconds is None
        else f"is slashed every {duration(every_seconds).removeprefix('1 ')}"
    )
    text = f"The clock “{clock.name}” {pace}."
    decision.emit(e.TimerSet(clock.id, every_seconds, next_at, by), text, clock.audience)


def reveal(decision: CampaignDecision, by: str, clock_id: str) -> None:
    clock = _held(decision.campaign, by, clock_id)
    if not clock.hidden:
        raise Refused("already-public", f"All members can already see “{clock.name}”.")
    text = f"The clock “{clock.name}” is revealed, at {clock.slashes} of {clock.length}."
    decision.emit(e.ClockRevealed(replace(clock, hidden=False), by), text)


def remove(decision: CampaignDecision, by: str, clock_id: str) -> None:
    clock = _held(decision.campaign, by, clock_id)
    decision.emit(e.ClockRemoved(clock.id, by), f"The clock “{clock.name}” is cleared.", clock.audience)


def hunt_ended(decision: CampaignDecision, table_id: str, result: str) -> None:
    for clock in decision.campaign.clocks.values():
        _slash(decision, clock, clock.on_outcome.get(result, 0), "hunt", table=table_id)


def next_due(campaign: Campaign) -> int | None:
    """Hidden timers included. A campaign without members stands still."""
    ticks = [clock.next_at for clock in campaign.clocks.values() if clock.next_at is not None]
    return min(ticks) if ticks and campaign.members else None


def tick(decision: CampaignDecision) -> None:
    """One slash for each timer that is due, so twice or late is harmless."""
    now = decision.now
    for clock in decision.campaign.clocks.values():
        if clock.next_at is not None and clock.every_seconds and clock.next_at <= now:
            # Counted from when it was due, so that lateness does not add up; missed ticks are dropped.
            on_schedule = clock.next_at + clock.every_seconds * 1000
            next_at = on_schedule if on_schedule > now else _first_tick(now, clock.every_seconds)
            _slash(decision, replace(clock, next_at=next_at), 1, "timer")
