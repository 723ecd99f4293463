"""What the Admin can ask. A command either holds a secret or has a public effect, never both."""

from typing import Annotated, Literal

from msgspec import Meta

from domain.games.cain import terms as t
from domain.games.cain.career import Ending, Fate
from domain.games.cain.changes import Correction
from domain.games.cain.commands import Cat, Dice, Id, NewName, RollId, Seats, about
from domain.kernel.messages import Command, Line, Name, SeatNumber, Text, Token, command_with

Length = Annotated[int, Meta(ge=1, le=t.LONGEST_TAG)]
Period = Annotated[int, Meta(ge=1, le=30 * 24 * 3600)]
Amount = Annotated[int, Meta(ge=1, le=20)]
Lines = Annotated[tuple[Line, ...], Meta(max_length=20)]
Three = Annotated[tuple[Line, ...], Meta(max_length=t.TRAUMAS)]
Who = Annotated[SeatNumber, about("Executioner")]
Which = Annotated[Token, about("Clock")]
Why = Annotated[Line, about("Why", "Shown with the change.")]
Words = Annotated[Line | None, about("What happens")]
Secretly = Annotated[bool, about("In secret")]
Nonlethal = Annotated[bool, about("Nonlethal", "Such stress never fills the last box.")]
BetweenSessions = Annotated[bool, about("Keep ticking between sessions", "For play by post.")]
Agenda = Annotated[Seats, about("Followed her agenda", "1 XP each.")]
Bold = Annotated[Seats, about("Followed a bold item", "1 XP each.")]


class Judge(Command, frozen=True, tag="cain.judge"):
    """Rule on a declared roll, or rule again before it is made. What is left out follows the proposal."""

    roll: RollId = None
    difficulty: Annotated[t.Difficulty | None, about("Difficulty")] = None
    risky: Annotated[bool | None, about("Risky")] = None
    bonus: Annotated[Dice, about("Bonus dice", "All advantages together give at most 3 dice.")] = 0
    penalty: Annotated[Dice, about("Dice taken away")] = 0
    harm: Annotated[bool | None, about("Harm is at stake", "If left out, it is when the roll is risky.")] = (
        None
    )
    always_hard: Annotated[
        bool | None, about("Mundane against supernatural", "Nothing makes such a roll easier than hard.")
    ] = None
    bargain: Annotated[Literal[t.Boon, "none"] | None, about("Bargain")] = None
    hook: Annotated[Name | None, about("The bargain's hook")] = None
    reason: Annotated[Line | None, about("Why")] = None


class Consequence(Command, frozen=True, tag="cain.consequence"):
    """Impose a consequence of a failure or a low risk die, on all who rolled. More may follow."""

    kind: Annotated[t.ConsequenceKind, about("Consequence")]
    roll: RollId = None
    text: Words = None
    name: Annotated[Name | None, about("Name", "Of the hook, affliction or new tag.")] = None
    amount: Annotated[
        Amount | None, about("Amount", "Stress, kit lost, slashes, a new tag's length or threatened stress.")
    ] = None
    tag: Annotated[Token | None, about("Tag to slash", "For a cost in time or a ticking clock.")] = None
    nonlethal: Nonlethal = False


class Upside(Command, frozen=True, tag="cain.upside"):
    """Grant the upside of a 6 on the risk die."""

    kind: Annotated[t.UpsideKind, about("Upside")]
    roll: RollId = None
    text: Words = None


class React(Command, frozen=True, tag="cain.react"):
    """Answer a risky roll in a conflict. The risk die sets how bad it is."""

    kind: Annotated[t.Reaction, about("Reaction")]
    roll: RollId = None
    text: Words = None
    name: Annotated[Name | None, about("The complication's tag")] = None
    targets: Annotated[
        Seats,
        about(
            "Targets",
            "An attack is dealt to these a point at a time. Without any, all who rolled take it all.",
        ),
    ] = ()
    nonlethal: Nonlethal = False


class Settle(Command, frozen=True, tag="cain.settle"):
    """Let a roll stand with no consequence."""

    roll: RollId = None


class ResolveThreat(Command, frozen=True, tag="cain.resolve_threat"):
    """Land a threat now, or drop it."""

    threat: Annotated[Id, about("Threat")]
    lands: Annotated[bool, about("It lands")] = True


class FateRoll(Command, frozen=True, tag="cain.fate"):
    """Leave something to a d6."""

    secret: Secretly = False
    question: Annotated[Line | None, about("Question")] = None


class RollD3(Command, frozen=True, tag="cain.d3"):
    """Roll d3s, for whatever a power or an anomaly calls for."""

    count: Annotated[int, Meta(ge=1, le=6), about("How many")] = 1
    secret: Secretly = False
    question: Annotated[Line | None, about("What for")] = None


class SetTag(Command, frozen=True, tag="cain.set_tag"):
    """Set out a tag, perhaps on a timer."""

    name: Annotated[Name, about("Name")]
    length: Annotated[Length, about("Length")]
    hidden: Annotated[bool, about("Hidden", "Only you know of it.")] = False
    every_seconds: Annotated[Period | None, about("Seconds between slashes", "Puts it on a timer.")] = None
    between_sessions: BetweenSessions = False


class Slash(Command, frozen=True, tag="cain.slash"):
    """Slash a tag, `tension`, `pressure` or `execution`, with every effect."""

    tag: Which
    count: Annotated[Amount, about("Slashes")] = 1


class ClearTag(Command, frozen=True, tag="cain.clear_tag"):
    """Take a tag off the table."""

    tag: Which


class SetTimer(Command, frozen=True, tag="cain.set_timer"):
    """Slash a clock every so many seconds, counting from now."""

    tag: Which
    every_seconds: Annotated[Period, about("Seconds between slashes")]
    between_sessions: BetweenSessions = False


class ControlTimer(Command, frozen=True, tag="cain.timer"):
    """Pause, resume or stop a clock's timer."""

    tag: Which
    do: Annotated[Literal["pause", "resume", "stop"], about("Timer")]


class TensionMove(Command, frozen=True, tag="cain.tension_move"):
    """Make the move that full tension asks for."""

    text: Words = None


class NextScene(Command, frozen=True, tag="cain.scene"):
    """End this scene and begin another. Rolls not yet made are dropped."""

    kind: Annotated[t.LaterScene, about("Next scene")] = "investigation"
    title: Annotated[Line | None, about("Title")] = None
    palace: Annotated[bool, about("In the anomaly's palace", "Only there can it die.")] = False
    short: Annotated[bool, about("The last scene was short", "It adds no tension.")] = False


class EndSession(Command, frozen=True, tag="cain.end_session"):
    """Give out XP, clear pathos and hold the timers."""

    agenda: Agenda = ()
    bold: Bold = ()


class BeginSession(Command, frozen=True, tag="cain.begin_session"):
    """Go on with the hunt."""


class OpenDoor(Command, frozen=True, tag="cain.open_door"):
    """Let the next person who asks take a seat in the running hunt, with or without the invite."""

    open: bool = True


class FillExecution(Command, frozen=True, tag="cain.fill_execution"):
    """Tell the table that the execution tag is full, which it cannot see while the CAT is secret."""


class EndHunt(Command, frozen=True, tag="cain.end_hunt"):
    """After the exfiltration, or with nobody left: end the session and the hunt, and pay."""

    ending: Annotated[Ending, about("Ending")]
    bodies: Annotated[int, Meta(ge=0, le=t.MOST_EXECUTIONERS), about("Bodies recovered")] = 0
    agenda: Agenda = ()
    bold: Bold = ()


class GiveSpotlight(Command, frozen=True, tag="cain.spotlight"):
    """Hand the scene to some executioners until each speaks or acts. With none, take it back."""

    seats: Annotated[Seats, about("Who")]
    text: Annotated[Line | None, about("What you ask")] = None


class MoveOn(Command, frozen=True, tag="cain.move_on"):
    """Stop waiting for an executioner, as if her time had run out."""

    seat: Who


class Impose(Command, frozen=True, tag="cain.impose"):
    """Give harm or trouble outside a roll, with every effect."""

    seat: Who
    kind: Annotated[Literal["stress", "injury", "strain", "hook", "affliction", t.Condition], about("What")]
    reason: Why
    amount: Annotated[Amount, about("Amount", "Of stress or strain.")] = 1
    name: Annotated[Name | None, about("Name", "Of the hook or affliction.")] = None
    nonlethal: Nonlethal = False


class Lift(Command, frozen=True, tag="cain.lift"):
    """Take away a hook, an affliction or a condition."""

    seat: Who
    name: Annotated[Name, about("What")]
    reason: Why


class CashHook(Command, frozen=True, tag="cain.cash_hook"):
    """Make a full hook come due, and clear it."""

    seat: Who
    hook: Annotated[Name, about("Hook")]
    text: Words = None


class Correct(Command, frozen=True, tag="cain.correct"):
    """Set a number on a sheet, in plain sight. It sets nothing off, and clears what hung on the old one."""

    seat: Who
    track: Annotated[Literal[t.SheetTrack, "hook"], about("Track")]
    value: Annotated[int, Meta(ge=0, le=999), about("New value")]
    reason: Why
    hook: Annotated[Name | None, about("Hook", "When the track is a hook.")] = None


CorrectSheet = command_with(
    __name__,
    "CorrectSheet",
    "cain.correct_sheet",
    "Correct an executioner's name, or anything that she carries from hunt to hunt. What is left out stays.",
    [("seat", Who), ("reason", Why), ("name", NewName, None)],
    Correction,
)


class CorrectName(Command, frozen=True, tag="cain.correct_name"):
    """Reword the `scene`'s title, a tag's name or a written secret, for all who know it."""

    of: Annotated[Token, about("What")]
    text: Annotated[Text, about("New wording")]


class CorrectFate(Command, frozen=True, tag="cain.correct_fate"):
    """Rule an executioner alive, dead or lost."""

    seat: Who
    fate: Annotated[Fate, about("She is")]
    reason: Why


class CorrectClock(Command, frozen=True, tag="cain.correct_clock"):
    """Set a clock's slashes, or a tag's length."""

    tag: Which
    slashes: Annotated[int, Meta(ge=0, le=t.LONGEST_TAG), about("Slashes")]
    reason: Why
    length: Annotated[Length | None, about("Length", "For a tag that you set out.")] = None


class CorrectCat(Command, frozen=True, tag="cain.correct_cat"):
    """Change the anomaly's CAT once it is public."""

    cat: Annotated[Cat, about("CAT", "Before the 1 for a hunt out of control.")]
    reason: Why


class Describe(Command, frozen=True, tag="cain.describe_anomaly"):
    """Write the public side of the anomaly."""

    anomaly_type: Annotated[Name, about("Type")]
    questions: Annotated[Three, about("The three trauma questions")] = ()


class Prepare(Command, frozen=True, tag="cain.prepare"):
    """Write the secret side of the anomaly. What is left out stays as it is."""

    cat: Annotated[Cat | None, about("CAT")] = None
    answers: Annotated[Three | None, about("The answers, in the order of the questions")] = None
    palace: Annotated[Line | None, about("Palace")] = None
    powers: Annotated[Lines | None, about("Powers")] = None
    points: Annotated[Lines | None, about("Hidden points of interest")] = None


class Note(Command, frozen=True, tag="cain.note"):
    """Write a note that only you can read."""

    text: Annotated[Text, about("Note")]


class Reveal(Command, frozen=True, tag="cain.reveal"):
    """Reveal one secret or hidden tag. An answer revealed to all is a discovered trauma."""

    secret: Annotated[Token, about("Secret")]
    to: Annotated[Seats, about("Only to", "To everyone, if left out.")] = ()
