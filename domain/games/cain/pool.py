"""What a roll is worth: the proposed judgement, the pool and the odds. All from public facts."""

from fractions import Fraction
from functools import cache

from domain.games.cain import terms as t
from domain.games.cain.pieces import Executioner, Judgement, Pledge, Pool, Source
from domain.games.cain.state import Attempt, State
from domain.kernel.actions import Odds, odds

BARGAIN_HOOK = "A bargain"
ALWAYS_HARD = "A mundane attack on something supernatural is hard at best."
CAPPED = f"Advantages give at most {t.MOST_ADVANTAGES} dice; those beyond cost nothing."


def successes(dice: tuple[int, ...], pool: int, difficulty: t.Difficulty) -> int:
    needed = 6 if difficulty == "hard" else 4
    return sum(die >= needed for die in (dice if pool else (min(dice),)))


@cache
def chance(pool: int, difficulty: t.Difficulty) -> Odds:
    if difficulty in ("automatic", "impossible"):
        return odds(Fraction(difficulty == "automatic"))
    one = Fraction(1, 6 if difficulty == "hard" else 2)
    return odds(1 - (1 - one) ** pool if pool else one**2)


def resists(die: int, marks: int, strain_cap: int) -> bool:
    return strain_cap > 0 and (die == 1 or die + marks <= 6)


def most_spared(die: int) -> int:
    """The stress that a defender's die can keep off her ally."""
    return 2 if die == 6 else 1


def has_room_for(one: Executioner, hook: str) -> bool:
    return len(one.hooks) < t.MOST_HOOKS or one.hook(hook) is not None


def proposal(state: State, attempt: Attempt, anomaly_cat: int | None) -> Judgement:
    """Only the Admin's own view may pass a secret `anomaly_cat`."""
    said, team = attempt.declaration, [state.at(seat) for seat in attempt.team]
    conditions = {condition for one in team for condition in one.conditions}
    reasons = ["This has been tried and failed in this scene."] * attempt.retry
    difficulty: t.Difficulty = "normal"
    risky = said.risky or "endangered" in conditions or (state.fighting and said.move != "setup")
    if "hindered" in conditions:
        difficulty = "hard"
        reasons.append("She is hindered.")
    target = state.grown(anomaly_cat) if said.anomaly and anomaly_cat is not None else said.target_cat
    force = max(one.cat for one in team) if said.power else said.force_cat
    if target is not None and (gap := target - force):
        reasons.append(f"CAT {force} against CAT {target}.")
        if gap > 0:
            difficulty = "impossible" if gap >= 3 else "hard"
        elif gap <= -3:
            difficulty = "automatic"
        elif difficulty == "hard":
            difficulty = "normal"
        else:
            risky = False
    always_hard = said.supernatural and not said.power
    if always_hard and difficulty != "impossible":
        difficulty = "hard"
        reasons.append(ALWAYS_HARD)
    risky = risky and difficulty in ("normal", "hard")
    owed = team[0].hook(BARGAIN_HOOK)
    may_bargain = owed.slashes < t.HOOK_LENGTH if owed else len(team[0].hooks) < t.MOST_HOOKS
    bargain = said.bargain if may_bargain else None
    hook = BARGAIN_HOOK if bargain else None
    return Judgement(difficulty, risky, risky, 0, 0, always_hard, bargain, hook, tuple(reasons))


class _Tally:
    """A pool being put together."""

    __slots__ = ("always_hard", "difficulty", "notes", "risky", "room", "sources")

    def __init__(self, ruling: Judgement, skill: Source) -> None:
        self.difficulty, self.risky, self.always_hard = ruling.difficulty, ruling.risky, ruling.always_hard
        self.sources, self.room = [skill], t.MOST_ADVANTAGES
        self.notes: dict[str, None] = {}

    def add(self, source: Source) -> bool:
        """Whether any of these advantage dice fit under the cap."""
        if not source.dice or self.difficulty not in ("normal", "hard"):
            return False
        fitting = min(source.dice, self.room)
        self.room -= fitting
        self.sources.append(Source(source.kind, source.seat, fitting, source.dice - fitting))
        if fitting < source.dice:
            self.notes[CAPPED] = None
        return fitting > 0

    def ease(self, boon: t.Boon | None, die: Source) -> bool:
        """Whether it made any difference."""
        if boon == "less_risky" and self.risky:
            self.risky = False
            return True
        if boon == "less_hard" and self.difficulty == "hard":
            if self.always_hard:
                self.notes[ALWAYS_HARD] = None
                return False
            self.difficulty = "normal"
            return True
        return boon == "die" and self.add(die)


def _affordable(state: State, pledges: list[Pledge], tally: _Tally) -> list[Pledge]:
    """Adds the pledged dice. If the Admin has since taken a burst away, a power falls back on strain."""
    costs: list[Pledge] = []
    for pledge in pledges:
        one = state.at(pledge.seat)
        spent = sum(cost.seat == pledge.seat and cost.pay == "burst" for cost in costs)
        can_pay = one.fate == "alive" and (pledge.pay == "strain" or one.bursts > spent)
        if pledge.buys == "power":
            costs.append(pledge if can_pay else Pledge(pledge.seat, "strain", "power"))
        elif can_pay and tally.add(Source("burst", pledge.seat, 1)):
            costs.append(pledge)
    return costs


def pool(state: State, attempt: Attempt, ruling: Judgement, *, agony: int = 0, bargain: bool = True) -> Pool:
    """Free advantages come first, so that nothing is paid for a die that the cap would take away."""
    said, leader, team = attempt.declaration, attempt.seat, [state.at(seat) for seat in attempt.team]
    best = max(team, key=lambda one: one.level(said.skill)) if team[1:] else team[0]
    tally = _Tally(ruling, Source("skill", best.seat, best.level(said.skill)))
    if ruling.bonus:
        tally.add(Source("circumstance", None, ruling.bonus))
    if attempt.abilities:
        tally.add(Source("abilities", None, attempt.abilities))
    opening_of = setup_of = None
    for one in team:
        if one.opening and not opening_of:
            opening_of = one.seat
            tally.ease(one.opening, Source("opening", one.seat, 1))
        if one.setup and not setup_of:
            setup_of = one.seat
            tally.ease(one.setup, Source("setup", one.seat, 1))
    boon, pledges = ruling.bargain if bargain else None, list(attempt.pledges)
    if boon == "free_burst":
        hers = next((pledge for pledge in pledges if pledge.seat == leader), None)
        if not ((hers and hers.buys == "power") or tally.add(Source("bargain", leader, 1))):
            boon = None
        elif hers:
            pledges.remove(hers)
    elif boon == "extra_slash":
        boon = boon if said.tag else None
    elif boon and not tally.ease(boon, Source("bargain", leader, 1)):
        boon = None
    costs, sources = _affordable(state, pledges, tally), tally.sources
    if ruling.penalty:
        sources.append(Source("penalty", None, -ruling.penalty))
    dice = max(0, sum([source.dice for source in sources])) + agony
    if agony:
        sources.append(Source("agony", leader, agony))
    return Pool(
        dice,
        tuple(sources),
        tally.difficulty,
        tally.risky,
        tuple(costs),
        boon,
        setup_of,
        opening_of,
        tuple(tally.notes),
    )
