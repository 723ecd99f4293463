"""An executioner's actions. What play is waiting for comes first."""

from fractions import Fraction

from domain.games.cain import commands as c
from domain.games.cain import terms as t
from domain.games.cain.career import ADVANCE_XP, Advance
from domain.games.cain.offers import own
from domain.games.cain.offers.forms import Labels, form, only_values, remembered
from domain.games.cain.pieces import Executioner, Hook
from domain.games.cain.pool import resists
from domain.games.cain.versions import Rules
from domain.games.cain.view import RollView, View
from domain.games.cain.words import short
from domain.kernel.actions import Action, Odds, odds
from domain.kernel.numbers import counted

_FACE_DEATH = [
    form("Defy death", c.FaceDeath(True), "sheet", "defy", due=True, warning="You overflow at once."),
    form("Die", c.FaceDeath(False), "sheet", "defy", due=True, warning="She is gone for good."),
]
_GIVE_UP = form(
    "Give up", c.FaceOverflow(False), "sheet", "resist", due=True, warning="She is lost for good."
)
_JOIN = [
    form("Join in", c.Join(), "roll", "agree", due=True, warning="Its consequences land on you too."),
    form("Stay out of it", c.Join(False), "roll", "agree abilities", due=True),
]
_BACK_OUT = form("Back out", c.BackOut(), "roll")
_PASS = form("Let my turn pass", c.Pass(), "conflict")
_ASK_REST = form("Ask for a rest", c.Rest(), "hunt", "agree", warning="A rest adds 1 pressure.")
_AGREE_REST = form("Agree to rest", c.Rest(), "hunt", "agree", due=True, warning="A rest adds 1 pressure.")
_NO_REST = form("Press on without a rest", c.Rest(False), "hunt", "agree")
_ADVANCE = form("Buy an advance", c.BuyAdvance(Advance("scrip")), "sheet")
_PAYMENTS = {
    True: only_values(c.UsePower, "pay", "burst", "strain"),
    False: only_values(c.UsePower, "pay", "strain"),
}
_SETUP_ONLY = "ally benefit"


def actions(view: View, seat: int, rules: Rules) -> list[Action]:
    me = next(one for one in view.executioners if one.seat == seat)
    if not rules.living_table:
        return _play(view, me) if view.session else own.set_sheet(me)
    found = _play(view, me) if view.session else []
    aided = {roll.id: None for roll in view.rolls for p in roll.pledges if p.seat == seat and p.buys == "die"}
    return [*found, *map(_withdraw_aid, aided), *own.actions(view, me)]


def _play(view: View, me: Executioner) -> list[Action]:
    seat = me.seat
    if me.fate != "alive":
        return []
    if me.dying:
        return _FACE_DEATH
    if me.overflowing:
        passing = odds(Fraction(sum(resists(die, me.marks, me.strain_cap) for die in range(1, 7)), 6))
        return [form("Resist", c.FaceOverflow(True), "sheet", "resist", due=True, odds=passing), _GIVE_UP]
    found = list(_recover(me.rest_dice[0], bool(me.stress), me.hooks)) if me.rest_dice else []
    if not view.in_session:
        return found + [_ADVANCE] * (me.xp >= ADVANCE_XP and not me.from_campaign and not view.ending)
    if me.out or (view.fighting and me.fled):
        return found
    pledged = [p for roll in view.rolls for p in roll.pledges if p.seat == seat and p.pay == "burst"]
    has_burst = me.bursts > len(pledged)
    resting = [one.seat for one in view.executioners if one.wants_rest]
    may_rest = view.scene.builds_tension and not me.wants_rest and not me.rest_dice
    if resting:
        found += [_AGREE_REST] * may_rest
    mine = next((roll for roll in view.rolls if seat in roll.team or seat in roll.invited), None)
    if mine:
        found += _under_way(mine, me)
    elif not (view.fighting and me.acted):
        found += _own_action(view, me, has_burst)
    if view.scene.kind == "execution":
        found += _traumas(view)
    for roll in view.rolls:
        leader = next(one for one in view.executioners if one.seat == roll.seat)
        room = sum(pledge.buys == "die" for pledge in roll.pledges) < t.MOST_ADVANTAGES
        if room and _together(me, leader):
            found.append(_aid(roll.id, leader.name, has_burst))
    found += _belongings(me.powers[:1], has_burst, me.kit)
    return found + ([_NO_REST] if resting else [_ASK_REST] * may_rest)


def _together(me: Executioner, other: Executioner) -> bool:
    return me is other or not ("separated" in me.conditions or "separated" in other.conditions)


@remembered
def _recover(die: int, stressed: bool, hooks: tuple[Hook, ...]) -> list[Action]:
    found = [
        form(f"Regain {counted(die, 'burst')}", c.Recover("bursts"), "sheet", "on hook", due=True),
        form(f"Clear {die} stress", c.Recover("stress"), "sheet", "on hook", due=True),
    ][:: -1 if stressed else 1]
    if hooks:
        labels = tuple((hook.name, f"{hook.name} ({hook.slashes})") for hook in hooks)
        command = c.Recover("hook", hooks[0].name)
        found.append(form(f"Take {die} off a hook", command, "sheet", "on", due=True, hook=labels))
    return found


def _under_way(roll: RollView, me: Executioner) -> list[Action]:
    if me.seat in roll.invited:
        return _JOIN
    if roll.seat != me.seat or roll.judgement is None or roll.pool.difficulty == "impossible":
        return [_BACK_OUT]
    pool, ruling = roll.pool, roll.judgement
    warnings = [f"You take the hook “{ruling.hook}”."] * bool(pool.bargain) + [
        "Harm is at stake."
    ] * ruling.harm
    dice = None if pool.difficulty == "automatic" else pool.dice
    return _roll(
        dice, me.pathos, roll.odds, roll.odds_in_agony, roll.odds_without_bargain, " ".join(warnings)
    )


@remembered
def _roll(
    dice: int | None, pathos: int, chance: Odds, in_agony: Odds | None, plain: Odds | None, warning: str
) -> list[Action]:
    label = "Go ahead" if dice is None else f"Roll {dice}D" if dice else "Roll 2D and keep the lower"
    ways = [(label, c.Roll(), chance)]
    if in_agony:
        ways.append((f"Roll {(dice or 0) + pathos}D in Extreme Agony", c.Roll(agony=True), in_agony))
    found = [
        form(label, command, "roll", "agony bargain", due=True, odds=its_odds, warning=warning or None)
        for label, command, its_odds in ways
    ]
    if plain:
        found.append(
            form("Roll without the bargain", c.Roll(bargain=False), "roll", "agony bargain", odds=plain)
        )
    return [*found, _BACK_OUT]


def _own_action(view: View, me: Executioner, has_burst: bool) -> list[Action]:
    near = [
        one
        for one in view.executioners
        if one.fate == "alive" and not (one.fled or one.out) and _together(me, one)
    ]
    busy = {seat for roll in view.rolls for seat in roll.team + roll.invited}
    being_set_up = {roll.declaration.ally for roll in view.rolls}
    others = [one for one in near if one is not me]
    team = tuple(
        [
            (one.seat, one.name)
            for one in others
            if not (one.seat in busy or one.dying or one.overflowing or (view.fighting and one.acted))
        ]
    )
    allies = tuple([(one.seat, one.name) for one in near if not one.setup and one.seat not in being_set_up])
    tags = tuple([(tag.id, tag.name) for tag in view.tags if tag.slashes != tag.length])
    threats = tuple([(threat.id, short(threat.text)) for threat in view.threats])
    levels = (*me.skills.items(), ("mental", me.mental))
    anomaly = view.anomaly
    # How far above her powers it is known to be.
    gap = None if anomaly.presence != "confronted" else (anomaly.cat or 0) * anomaly.cat_public - me.cat
    found = _declarations(levels, team, allies, tags, threats, has_burst, view.fighting, gap)
    if not view.fighting:
        return found
    guarded = {one.defending for one in view.executioners if one.fate == "alive"}
    wards = tuple([(one.seat, one.name) for one in others if one.seat not in guarded])
    return [*found, *_defend(wards), _PASS]


@remembered
def _declarations(
    levels: tuple[tuple[t.RolledSkill, int], ...],
    team: Labels,
    allies: Labels,
    tags: Labels,
    threats: Labels,
    has_burst: bool,
    fighting: bool,
    gap: int | None,
) -> list[Action]:
    skills = tuple((skill, f"{skill.capitalize()} ({level})") for skill, level in levels)
    best, pay = max(levels, key=lambda level: level[1])[0], _PAYMENTS[has_burst]
    tags = tags if gap is None else ((t.EXECUTION, "Execution"), *tags)
    moves = only_values(c.Declare, "move", "act", "analyze", *["flee"] * fighting)

    def declare(label: str, command: c.Declare, fixed: str = _SETUP_ONLY, *, due: bool = False) -> Action:
        return form(
            label,
            command,
            "roll",
            fixed,
            due=due,
            skill=skills,
            move=moves,
            tag=tags,
            threat=threats,
            team=team,
            ally=allies,
            power=pay,
            burst=pay,
        )

    brief = f"move tag threat target anomaly target_cat supernatural force_cat risky {_SETUP_ONLY}"
    found = [declare("Try something", c.Declare("Look for a way forward", best), due=fighting)]
    if fighting:
        flee = declare("Flee", c.Declare("Get out of here", best, "flee"), brief)
        found.insert(0 if gap is not None and gap >= 3 else 1, flee)
    if gap is not None and gap < 3:
        strike = c.Declare(
            "Strike the anomaly", best, tag=t.EXECUTION, power="burst" if has_burst else "strain"
        )
        found.insert(
            0, declare("Attack the anomaly", strike, f"move anomaly supernatural {_SETUP_ONLY}", due=True)
        )
    if allies:
        command = c.Declare("Make an opening", best, "setup", ally=allies[0][0])
        found.append(declare("Set someone up", command, brief.removesuffix(_SETUP_ONLY)))
    return found


@remembered
def _defend(wards: Labels) -> list[Action]:
    return [form("Defend an ally", c.Defend(wards[0][0]), "conflict", ally=wards)] if wards else []


@remembered
def _aid(roll: int, leader: str, has_burst: bool) -> Action:
    command = c.Aid(roll, "burst" if has_burst else "strain")
    return form(f"Give {leader}'s roll +1D", command, "roll", "roll", pay=_PAYMENTS[has_burst])


@remembered
def _withdraw_aid(roll: int) -> Action:
    return form("Take back my +1D", c.WithdrawAid(roll), "roll", "roll")


@remembered
def _belongings(powers: tuple[str, ...], has_burst: bool, kit: int) -> list[Action]:
    power = c.UsePower(powers[0] if powers else "A power", "burst" if has_burst else "strain")
    points = tuple((points, counted(points, "point")) for points in range(min(kit, t.KIT) + 1))
    return [
        form("Use a power", power, "sheet", pay=_PAYMENTS[has_burst]),
        form("Take something from my kit", c.UseKit("A tool", min(kit, 1)), "sheet", points=points),
    ]


def _traumas(view: View) -> list[Action]:
    found, anomaly = [], view.anomaly
    known = [trauma for trauma in anomaly.traumas if trauma.discovered]
    unused = tuple([(trauma.number, trauma.question) for trauma in known if not trauma.used])
    untold = tuple([(trauma.number, trauma.question) for trauma in known if not trauma.told])
    if unused:
        names = {one.seat: one.name for one in view.executioners}
        for result in view.results:
            if result.may_react and not result.protected:
                label = f"Counter the reaction to {names[result.seat]}'s roll"
                command = c.Counter(unused[0][0], result.id, result.seat)
                found.append(
                    form(label, command, "conflict", "roll", trauma=unused, protect=tuple(names.items()))
                )
    if untold and anomaly.presence != "retreated":
        found.append(
            form("Reveal a trauma to the anomaly", c.TellTrauma(untold[0][0]), "anomaly", trauma=untold)
        )
    return found
