"""Declaring a roll, gathering help and judging it."""

from msgspec.structs import replace

from domain.games.cain import admin_commands as a
from domain.games.cain import commands as c
from domain.games.cain import terms as t
from domain.games.cain.events import rolls as e
from domain.games.cain.pieces import Declaration, Executioner, Judgement, Pledge
from domain.games.cain.pool import ALWAYS_HARD, BARGAIN_HOOK, CAPPED, proposal
from domain.games.cain.rules import checks, rolling
from domain.games.cain.rules.checks import Hunt
from domain.games.cain.state import Attempt, State
from domain.kernel.audience import PUBLIC
from domain.kernel.refusal import Refused


def _check_setup(state: State, one: Executioner, ally: Executioner, command: c.Declare) -> None:
    checks.together(one, ally)
    if command.tag or command.threat:
        raise Refused("setup-only", "A setup has no other effect: it slashes no tag and stops no threat.")
    if ally.setup or any(attempt.declaration.ally == ally.seat for attempt in state.attempts):
        raise Refused(
            "one-setup", f"An action benefits from only one setup, and {ally.name}'s next already has one."
        )


def _declaration(state: State, one: Executioner, command: c.Declare) -> Declaration:
    ally = None
    if command.move == "setup" or command.ally:
        ally = checks.present(state, command.ally or one.seat)
        _check_setup(state, one, ally, command)
    if command.move == "flee" and not state.fighting:
        raise Refused("no-conflict", "There is no conflict to flee.")
    if command.tag is not None:
        checks.open_tag(state, command.tag)
    if command.threat and all(threat.id != command.threat for threat in state.threats):
        raise Refused("no-such-threat", f"There is no threat {command.threat}.")
    attacks = command.tag == t.EXECUTION
    return Declaration(
        intent=command.intent,
        skill=command.skill,
        move="setup" if ally else command.move,
        tag=command.tag,
        threat=command.threat,
        target=command.target,
        anomaly=command.anomaly or attacks,
        target_cat=command.target_cat,
        supernatural=command.supernatural or attacks,
        power=command.power is not None,
        force_cat=command.force_cat,
        risky=command.risky,
        ally=ally.seat if ally else None,
        benefit=command.benefit if ally else None,
        bargain=command.bargain,
    )


def declare(play: Hunt, seat: int, command: c.Declare) -> None:
    held = play.state.attempt_with(seat)
    if held and held.seat == seat and held.judgement and held.judgement.difficulty == "impossible":
        play.emit(e.BackedOut(seat, held.id), PUBLIC)
    state = play.state
    one = checks.free(state, seat)
    invited = tuple(other for other in dict.fromkeys(command.team) if other != seat)
    if invited:
        checks.together(one, *(checks.free(state, other) for other in invited))
    checks.can_pay(state, one, command.power, command.burst)
    pledges = [Pledge(seat, command.power, "power")] if command.power else []
    pledges += [Pledge(seat, command.burst, "die")] if command.burst else []
    said = _declaration(state, one, command)
    retry = not state.fighting and command.intent.casefold() in state.failures
    roll = state.last_roll + 1
    play.emit(e.Declared(seat, roll, said, invited, command.abilities, tuple(pledges), retry), PUBLIC)
    _judge_if_automatic(play, seat)


def _judge_if_automatic(play: Hunt, leader: int) -> None:
    attempt = play.state.attempt_with(leader)
    if play.state.auto_judge and attempt and attempt.stage == "judging":
        let_proposal_stand(play, attempt)


def let_proposal_stand(play: Hunt, attempt: Attempt) -> None:
    _rule(play, attempt, proposal(play.state, attempt, play.state.anomaly.cat), None, overruled=False)


def _rule(play: Hunt, attempt: Attempt, ruling: Judgement, by: int | None, *, overruled: bool) -> None:
    play.emit(e.Judged(attempt.seat, attempt.id, by, ruling, overruled), PUBLIC)
    # With a price to pay, she may still want to back out.
    if ruling.difficulty == "automatic" and not (attempt.declaration.power or ruling.bargain):
        rolling.make(play, attempt, ruling)


def join(play: Hunt, seat: int, command: c.Join) -> None:
    attempt = play.state.attempt_with(seat)
    if attempt is None or seat not in attempt.invited:
        raise Refused("not-invited", "Nobody is asking you to join a teamwork roll.")
    if command.agree:
        checks.able(play.state, seat)
    play.emit(e.Answered(seat, attempt.id, command.agree, command.abilities * command.agree), PUBLIC)
    _judge_if_automatic(play, attempt.seat)


def back_out(play: Hunt, seat: int, command: c.BackOut) -> None:
    attempt = play.state.attempt_with(seat)
    if attempt is None:
        raise Refused("no-such-roll", "You have no declared roll to back out of.")
    if attempt.seat == seat:
        play.emit(e.BackedOut(seat, attempt.id), PUBLIC)
    else:
        play.emit(e.Answered(seat, attempt.id, False, 0), PUBLIC)
        _judge_if_automatic(play, attempt.seat)


def aid(play: Hunt, seat: int, command: c.Aid) -> None:
    state = play.state
    one = checks.able(state, seat)
    attempt = checks.chosen(command.roll, state.attempts, (), "to aid")
    checks.together(one, state.at(attempt.seat))
    if sum(pledge.buys == "die" for pledge in attempt.pledges) >= t.MOST_ADVANTAGES:
        raise Refused("advantage-cap", f"Advantages give at most {t.MOST_ADVANTAGES} dice.")
    checks.can_pay(state, one, command.pay)
    play.emit(e.Aided(seat, attempt.id, attempt.seat, command.pay), PUBLIC)


def withdraw_aid(play: Hunt, seat: int, command: c.WithdrawAid) -> None:
    aided = [
        attempt
        for attempt in play.state.attempts
        if any((pledge.seat, pledge.buys) == (seat, "die") for pledge in attempt.pledges)
    ]
    attempt = checks.chosen(command.roll, aided, (), "with a die of yours")
    play.emit(e.AidWithdrawn(seat, attempt.id, attempt.seat), PUBLIC)


def judge(play: Hunt, seat: int, command: a.Judge) -> None:
    state = play.state
    gathered = [attempt for attempt in state.attempts if not attempt.invited]
    attempt = checks.chosen(
        command.roll, gathered, [one for one in gathered if not one.judgement], "to judge"
    )
    proposed = proposal(state, attempt, state.anomaly.cat)
    ruling = _ruling(proposed, command)
    if ruling.hook:
        checks.room_for_hook(state.at(attempt.seat), ruling.hook)
    overruled = any(
        getattr(ruling, f) != getattr(proposed, f) for f in ("difficulty", "risky", "always_hard")
    )
    reasons = [] if overruled else list(proposed.reasons)
    if ruling.always_hard and ruling.difficulty == "hard" and ALWAYS_HARD not in reasons:
        reasons.append(ALWAYS_HARD)
    reasons += [CAPPED] * (command.bonus + attempt.abilities > t.MOST_ADVANTAGES)
    reasons += [f"“{command.reason}”"] * bool(command.reason)
    _rule(play, attempt, replace(ruling, reasons=tuple(reasons)), seat, overruled=overruled)


def _ruling(proposed: Judgement, command: a.Judge) -> Judgement:
    always_hard = proposed.always_hard if command.always_hard is None else command.always_hard
    difficulty = command.difficulty or proposed.difficulty
    if always_hard and difficulty != "impossible":
        difficulty = "hard"
    risky = (proposed.risky if command.risky is None else command.risky) and difficulty in ("normal", "hard")
    harm = risky if command.harm is None else command.harm
    bargain = None if command.bargain == "none" else command.bargain or proposed.bargain
    hook = (command.hook or BARGAIN_HOOK) if bargain else None
    return Judgement(difficulty, risky, harm, command.bonus, command.penalty, always_hard, bargain, hook)
