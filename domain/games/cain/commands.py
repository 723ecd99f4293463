"""What executioners can ask. The titles and descriptions here also label the forms in `choices`."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from domain.games.cain import terms as t
from domain.games.cain.career import Advance, Sheet
from domain.games.cain.changes import Edit, Purchase
from domain.kernel.messages import Command, Input, Line, Name, SeatNumber, Token, command_with


def about(title: str, description: str | None = None) -> Any:
    return Meta(title=title, description=description)


Id = Annotated[int, Meta(ge=1, le=2**31 - 1)]
Cat = Annotated[int, Meta(ge=0, le=t.HIGHEST_CAT)]
Dice = Annotated[int, Meta(ge=0, le=9)]
Seats = Annotated[tuple[SeatNumber, ...], Meta(max_length=t.MOST_EXECUTIONERS)]
RollId = Annotated[Id | None, about("Roll", "Needed only if several are open.")]
TraumaNumber = Annotated[int, Meta(ge=1, le=t.TRAUMAS), about("Trauma")]
Pay = Annotated[t.Payment, about("Pay with")]
NewName = Annotated[Name | None, about("Name")]
Abilities = Annotated[Dice, about("Dice from abilities", "All advantages together give at most 3 dice.")]


class Options(Input, frozen=True):
    """The host's choices for CAIN."""

    auto_judge: Annotated[bool, Meta(description="The server's proposed judgement stands at once.")] = False
    execution_base: Annotated[
        int, Meta(ge=1, le=30, description="The execution tag's length before pressure and CAT.")
    ] = 8


class SetSheet(Command, frozen=True, tag="cain.set_sheet"):
    """Until you first declare a roll, replace your sheet with your own or a ready-made one."""

    sheet: Annotated[Sheet | None, about("Your own sheet")] = None
    ready_made: Annotated[int, Meta(ge=0, le=5), about("Ready-made sheet", "Used without `sheet`.")] = 0


class Writing(Command, frozen=True, tag="cain.writing"):
    """In the lobby, tell the table that you are still writing your sheet, or that you have stopped."""

    writing: bool = True


EditSheet = command_with(
    __name__,
    "EditSheet",
    "cain.edit_sheet",
    "Change your executioner's name or words. A list replaces hers, and a bare name keeps its description.",
    [("name", NewName, None)],
    Edit,
)
BuyGear = command_with(__name__, "BuyGear", "cain.buy_gear", "Spend scrip on a piece of gear.", [], Purchase)


class RollDice(Command, frozen=True, tag="cain.dice"):
    """Roll plain dice in the open. They change nothing."""

    count: Annotated[int, Meta(ge=1, le=12), about("How many")] = 1
    die: Annotated[Literal["d6", "d3"], about("Kind of die")] = "d6"
    question: Annotated[Line | None, about("What for")] = None


class SitOut(Command, frozen=True, tag="cain.sit_out"):
    """Sit out this session or, between sessions, the next. During one, it takes the Admin's word."""

    seat: Annotated[SeatNumber | None, about("Executioner", "Yourself, if left out.")] = None
    out: Annotated[bool, Meta(description="False brings her back.")] = True


class Declare(Command, frozen=True, tag="cain.declare"):
    """Say what you try. Nothing is spent until you roll."""

    intent: Annotated[Line, about("What do you do?")]
    skill: Annotated[t.RolledSkill, about("Skill")]
    move: Annotated[t.Move, about("Kind of action")] = "act"
    tag: Annotated[Token | None, about("Tag to slash", "Each success slashes it once.")] = None
    threat: Annotated[Id | None, about("Threat to stop")] = None
    target: Annotated[Line | None, about("Target")] = None
    anomaly: Annotated[bool, about("The target is the anomaly", "Its CAT counts once revealed.")] = False
    target_cat: Annotated[Cat | None, about("The target's CAT")] = None
    supernatural: Annotated[bool, about("To harm or subdue something supernatural")] = False
    power: Annotated[t.Payment | None, about("Use a power, paid with", "It acts at your CAT.")] = None
    force_cat: Annotated[Cat, about("CAT of a mundane force", "A train, say.")] = 0
    burst: Annotated[t.Payment | None, about("+1D, paid with")] = None
    abilities: Abilities = 0
    risky: Annotated[bool, about("It is dangerous", "Proposes a risky roll.")] = False
    bargain: Annotated[t.Boon | None, about("Ask for a bargain", "It costs a hook.")] = None
    team: Annotated[Seats, about("Teamwork with", "Each must consent. You lead.")] = ()
    ally: Annotated[SeatNumber | None, about("Set up", "For a setup. Yourself, if left out.")] = None
    benefit: Annotated[t.Benefit, about("A setup gives")] = "die"


class Join(Command, frozen=True, tag="cain.join"):
    """Answer a call for teamwork. Its outcome and consequences land on all who join."""

    agree: Annotated[bool, about("Join in")] = True
    abilities: Abilities = 0


class Aid(Command, frozen=True, tag="cain.aid"):
    """Pledge a mental burst for +1D on anyone's roll. It is paid only if the die is rolled."""

    roll: RollId = None
    pay: Pay = "burst"


class WithdrawAid(Command, frozen=True, tag="cain.withdraw_aid"):
    """Take back the last +1D that you pledged to a roll not yet made."""

    roll: RollId = None


class Roll(Command, frozen=True, tag="cain.roll"):
    """Make your judged roll."""

    agony: Annotated[bool, about("Extreme Agony", "Burn all your pathos for as many dice.")] = False
    bargain: Annotated[bool, about("Accept the bargain, if one is offered")] = True


class BackOut(Command, frozen=True, tag="cain.back_out"):
    """Give up your declared roll, or your part in a team's. It spends nothing."""


class Defend(Command, frozen=True, tag="cain.defend"):
    """Spend your turn in a conflict guarding an ally until the round ends."""

    ally: Annotated[SeatNumber, about("Ally")]


class Pass(Command, frozen=True, tag="cain.pass"):
    """Let your turn in this round go by."""


class Counter(Command, frozen=True, tag="cain.counter"):
    """Use a discovered trauma against a reaction that the Admin has not yet chosen."""

    trauma: TraumaNumber
    roll: RollId = None
    protect: Annotated[SeatNumber | None, about("Spare stress to", "Whoever rolled, if left out.")] = None


class TellTrauma(Command, frozen=True, tag="cain.tell_trauma"):
    """Reveal a discovered trauma to the anomaly, so that it can be spared."""

    trauma: TraumaNumber


class UsePower(Command, frozen=True, tag="cain.use_power"):
    """Use a power that needs no roll."""

    power: Annotated[Line, about("Power")]
    pay: Pay = "burst"


class UseKit(Command, frozen=True, tag="cain.use_kit"):
    """Spend kit points on having brought something."""

    item: Annotated[Line, about("Item")]
    points: Annotated[int, Meta(ge=0, le=t.KIT), about("Kit points")] = 1


class Rest(Command, frozen=True, tag="cain.rest"):
    """Ask for a rest, or answer. It takes the whole group and adds 1 pressure."""

    agree: Annotated[bool, about("Rest")] = True


class Recover(Command, frozen=True, tag="cain.recover"):
    """Spend the first of your remaining rest dice."""

    on: Annotated[t.Recovery, about("Spend it on")]
    hook: Annotated[Token | None, about("Hook")] = None


class FaceDeath(Command, frozen=True, tag="cain.face_death"):
    """Accept death, or come back with one injury fewer and an overflow to face."""

    defy: Annotated[bool, about("Defy death")]


class FaceOverflow(Command, frozen=True, tag="cain.face_overflow"):
    """Resist a strain overflow, or give up and be lost."""

    resist: Annotated[bool, about("Resist")]


class BuyAdvance(Command, frozen=True, tag="cain.advance"):
    """Between sessions, spend 4 XP. A campaign's character does this in her campaign."""

    advance: Annotated[Advance, about("Advance")]
