"""What the Admin makes of a roll. Nothing here can undo a success."""

from msgspec import UNSET
from msgspec.structs import replace

from domain.games.cain import admin_commands as a
from domain.games.cain import terms as t
from domain.games.cain.events.aftermath import (
    Dropped,
    Settled,
    Suffered,
    ThreatEnded,
    Threatened,
    UpsideGiven,
)
from domain.games.cain.events.sheets import Beset, Favoured, KitSpent
from domain.games.cain.pieces import Result, Threat
from domain.games.cain.rules import checks, clocks, harm
from domain.games.cain.rules.checks import Hunt
from domain.games.cain.state import State
from domain.kernel.audience import PUBLIC
from domain.kernel.numbers import counted
from domain.kernel.refusal import Refused

_CONDITIONS: dict[str, t.Condition] = {"safety": "endangered", "separate": "separated", "hinder": "hindered"}
_CLOCK_LENGTH = 4


def result_of(state: State, roll: int | None, allowing: str, purpose: str) -> Result:
    """`allowing` is the flag that a roll must have to be chosen without being named."""
    fitting = [result for result in state.results if getattr(result, allowing)]
    waiting = [result for result in fitting if not result.settled]
    return checks.chosen(roll, state.results, waiting or fitting, purpose)


def require_harm(result: Result) -> None:
    if not result.harm:
        raise Refused(
            "no-harm-at-stake", "This roll was judged with no harm at stake, so it brings no stress."
        )


def threaten(
    play: Hunt, result: Result, text: str | None, seats: tuple[int, ...], stress: int, *, injury: bool = False
) -> None:
    state = play.state
    if len(state.threats) >= t.MOST_THREATS:
        raise Refused("too-many-threats", f"A scene holds {t.MOST_THREATS} threats. Resolve one first.")
    lands = state.scene.round + 1 if state.fighting else None
    threat = Threat(
        state.last_threat + 1,
        text or "Worse to come",
        seats,
        stress,
        injury,
        lands,
        result.protected,
        result.protection,
    )
    play.emit(Threatened(threat), PUBLIC)


def consequence(play: Hunt, seat: int, command: a.Consequence) -> None:
    result = result_of(play.state, command.roll, "may_cost", "to have consequences")
    kind, amount = command.kind, command.amount
    if kind == "stress":
        require_harm(result)
    if not result.may_cost:
        raise Refused("no-consequence", "Consequences follow a failure, or a risk die of 3 or less.")
    detail = play.rules.tells_all and _detail(play.state, result, command)
    play.emit(Suffered(result.seat, result.id, kind, command.text, detail or UNSET), PUBLIC)
    if kind == "threat":
        # A trauma counters the reaction alone.
        threaten(play, replace(result, protected=None, protection=0), command.text, result.team, amount or 0)
    elif kind == "effectiveness":
        # One slash always stays, and so does a tag that has resolved.
        if result.tag and result.slashes > 1 and _slashes_on(play.state, result.tag):
            clocks.slash(play, result.tag, -1, "cost")
    elif kind in ("time", "clock") and command.tag is not None:
        checks.open_tag(play.state, command.tag)
        clocks.slash(play, command.tag, amount or 1, "cost")
    elif kind == "clock":
        checks.room_for_tag(play.state)
        clocks.lay_tag(play, checks.name_of("new tag", command.name), amount or _CLOCK_LENGTH)
    else:
        for one in play.state.present:
            if one.seat in result.team:
                _land_on(play, one.seat, result, command)


def _stress(result: Result, command: a.Consequence) -> int:
    return command.amount or t.ATTACK_STRESS[result.risk or 4]


def _detail(state: State, result: Result, command: a.Consequence) -> str | None:
    kind, amount = command.kind, command.amount
    if kind in ("time", "clock") and command.tag is not None:
        name = next((tag.name for tag in state.tags if tag.id == command.tag), "Execution")
        return f"{counted(amount or 1, 'slash', 'slashes')} on “{name}”"
    if kind in ("hook", "affliction", "clock"):
        return f"“{command.name}”"
    amounts = {
        "stress": str(_stress(result, command)),
        "gear": f"{amount or 1} kit",
        "threat": amount and f"{amount} stress",
    }
    return amounts.get(kind) or None


def drop_what_is_owed(play: Hunt) -> None:
    """Says so, before the end of a scene or a session clears the rolls away."""
    for result in play.state.results if play.rules.tells_all else ():
        if result.may_react or not result.settled:
            play.emit(Dropped(result.seat, result.id, result.may_react), PUBLIC)


def _slashes_on(state: State, tag_id: str) -> int:
    tag = state.tag(tag_id)
    return state.anomaly.slashes if tag_id == t.EXECUTION else tag.slashes if tag else 0


def _land_on(play: Hunt, seat: int, result: Result, command: a.Consequence) -> None:
    one, kind = play.state.at(seat), command.kind
    if kind in _CONDITIONS:
        play.emit(Beset(seat, _CONDITIONS[kind]), PUBLIC)
    elif kind == "gear" and (lost := min(one.kit, command.amount or 1)):
        play.emit(KitSpent(seat, None, lost, one.kit - lost), PUBLIC)
    elif kind == "hook":
        name = checks.name_of(kind, command.name)
        checks.room_for_hook(one, name)
        harm.hook(play, seat, name)
    elif kind == "affliction":
        checks.room_for_affliction(one)
        harm.afflict(play, seat, checks.name_of(kind, command.name))
    elif kind == "stress":
        harm.stress(play, seat, _stress(result, command), nonlethal=command.nonlethal)


def upside(play: Hunt, seat: int, command: a.Upside) -> None:
    result = result_of(play.state, command.roll, "may_upside", "to have an upside")
    if not result.may_upside:
        raise Refused("no-upside", "A 6 on the risk die gives one upside.")
    settled = result.settled or not (result.may_cost or result.may_react)
    play.emit(UpsideGiven(result.seat, result.id, command.kind, command.text, settled), PUBLIC)
    if command.kind != "effective":
        for member in result.team:
            play.emit(Favoured(member, "opening", command.kind), PUBLIC)
    elif result.tag:
        clocks.slash(play, result.tag, 1, "roll")


def settle(play: Hunt, seat: int, command: a.Settle) -> None:
    waiting = [result for result in play.state.results if not result.settled]
    result = checks.chosen(command.roll, waiting, (), "to settle")
    play.emit(Settled(result.seat, result.id), PUBLIC)


def land(play: Hunt, threat: Threat) -> None:
    play.emit(ThreatEnded(threat.id, threat.text, landed=True), PUBLIC)
    for seat in threat.seats:
        if play.state.at(seat).fled:
            continue
        if threat.injury:
            harm.injure(play, seat)
        harm.stress(play, seat, threat.stress - threat.protection * (seat == threat.protected))


def resolve_threat(play: Hunt, seat: int, command: a.ResolveThreat) -> None:
    threat = next((threat for threat in play.state.threats if threat.id == command.threat), None)
    if threat is None:
        raise Refused("no-such-threat", f"There is no threat {command.threat}.")
    if command.lands:
        land(play, threat)
    else:
        play.emit(ThreatEnded(threat.id, threat.text, landed=False), PUBLIC)
