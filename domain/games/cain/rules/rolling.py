"""Making a roll, and all that lands with the dice."""

from domain.games.cain import commands as c
from domain.games.cain import terms as t
from domain.games.cain.events import rolls as e
from domain.games.cain.events.aftermath import Fled, ThreatEnded
from domain.games.cain.events.sheets import Favoured
from domain.games.cain.pieces import Executioner, Judgement, Result, Scene
from domain.games.cain.pool import pool, successes
from domain.games.cain.rules import checks, clocks, harm
from domain.games.cain.rules.checks import Hunt
from domain.games.cain.state import Attempt
from domain.kernel.audience import PUBLIC
from domain.kernel.refusal import Refused


def agony_obstacle(one: Executioner, scene: Scene, difficulty: t.Difficulty) -> str | None:
    if not one.pathos:
        return "Extreme Agony burns pathos, and you have none."
    if one.agony_used:
        return "Each executioner can use Extreme Agony once a session."
    if scene.agony_used:
        return "The group can use Extreme Agony once a scene."
    return "This action needs no dice." if difficulty == "automatic" else None


def roll(play: Hunt, seat: int, command: c.Roll) -> None:
    one, attempt = checks.able(play.state, seat), play.state.attempt_with(seat)
    if attempt is None or attempt.seat != seat:
        raise Refused("no-such-roll", "You lead no declared roll.")
    ruling = attempt.judgement
    if ruling is None:
        raise Refused("not-judged", "A roll is made once everyone has answered and it has been judged.")
    if ruling.difficulty == "impossible":
        raise Refused(
            "impossible", "That is impossible as things stand. Back out, or declare something else."
        )
    if command.agony and (obstacle := agony_obstacle(one, play.state.scene, ruling.difficulty)):
        raise Refused("no-agony", obstacle)
    make(play, attempt, ruling, agony=one.pathos * command.agony, bargain=command.bargain)


def make(play: Hunt, attempt: Attempt, ruling: Judgement, *, agony: int = 0, bargain: bool = True) -> None:
    seat, said, fighting = attempt.seat, attempt.declaration, play.state.fighting
    made = pool(play.state, attempt, ruling, agony=agony, bargain=bargain)
    for cost in made.costs:
        harm.pay(play, cost.seat, cost.pay, "a power" if cost.buys == "power" else "+1D")
    if made.bargain and ruling.hook:
        harm.hook(play, seat, ruling.hook)
    rolls = [] if made.difficulty == "automatic" else [play.dice.roll("action", made.dice or 2, seat=seat)]
    dice = rolls[0].dice if rolls else ()
    scored = successes(dice, made.dice, made.difficulty) if dice else 1
    risk = None
    if made.risky:
        rolls.append(play.dice.roll("risk", seat=seat))
        risk = rolls[-1].dice[0]
    may_cost, may_react = not scored or (risk or 6) <= 3, fighting and risk is not None
    result = Result(
        id=attempt.id,
        seat=seat,
        team=attempt.team,
        intent=said.intent,
        tag=said.tag,
        successes=scored,
        risk=risk,
        harm=ruling.harm,
        slashes=scored + (made.bargain == "extra_slash") if scored and said.tag else 0,
        may_cost=may_cost,
        may_upside=risk == 6,
        may_react=may_react,
        settled=not (may_cost or may_react or risk == 6),
    )
    play.emit(e.Rolled(seat, made, dice, agony, fighting, result), PUBLIC, *rolls)
    if scored:
        _succeed(play, attempt, result)
    else:
        for member in attempt.team:
            harm.gain_pathos(play, member, "failure")
    if risk == 1:
        for member in attempt.team:
            harm.slash_hooks(play, member)
        if play.state.scene.builds_tension and not play.state.scene.risk_raised_tension:
            clocks.slash(play, t.TENSION, 1, "risk")


def _succeed(play: Hunt, attempt: Attempt, result: Result) -> None:
    said = attempt.declaration
    if said.ally and said.benefit:
        play.emit(Favoured(said.ally, "setup", said.benefit), PUBLIC)
    for threat in play.state.threats:
        if threat.id == said.threat:
            play.emit(ThreatEnded(threat.id, threat.text, landed=False), PUBLIC)
    if said.tag:
        clocks.slash(play, said.tag, result.slashes, "roll")
    for member in attempt.team if said.move == "flee" else ():
        play.emit(Fled(member), PUBLIC)
