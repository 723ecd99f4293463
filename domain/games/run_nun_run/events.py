"""What happens in the game. All of it is public, and each stat is given as the event leaves it."""

from msgspec import Struct

from domain.games.run_nun_run.terms import MEMORY_BONUS, Kind, Reward, Stand
from domain.games.run_nun_run.words import dice_count, listed, named
from domain.kernel.messages import Event, SeatNames

_KINDS = {"location": "a place", "object": "an object", "information": "something she knows"}


class Began(Event, frozen=True, tag="rnr.began"):
    """The nuns start to run, in one group and with these stats."""

    seats: tuple[int, ...]
    heat: int
    damnation: int
    max_damnation: int

    def narrate(self, names: SeatNames) -> str:
        have = "has" if len(self.seats) == 1 else "have"
        return f"Sirens, smoke and running feet. {named(self.seats, names)} {have} done something terrible."


class RoundBegan(Event, frozen=True, tag="rnr.round_began"):
    """Each running nun may roll once, in any order."""

    round: int

    def narrate(self, names: SeatNames) -> str:
        return f"Round {self.round}."


class Remembered(Event, frozen=True, tag="rnr.remembered"):
    """A nun added a fact to the crime, for the roll that follows."""

    seat: int
    kind: Kind
    text: str
    damnation: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} remembers {_KINDS[self.kind]}: “{self.text}” DAMNATION {self.damnation}."


class Rolled(Event, frozen=True, tag="rnr.rolled"):
    """A nun rolled against `heat`. Unless it is a Prayer, the roll stays open."""

    seat: int
    attempt: str
    prayer: bool
    pact: int
    memory: bool
    dice: tuple[int, ...]
    total: int
    heat: int
    damnation: int

    def narrate(self, names: SeatNames) -> str:
        aid = "prays and " if self.prayer else ""
        if self.pact:
            aid = f"buys {dice_count(self.pact)} from Below (DAMNATION {self.damnation}) and "
        bonus = f", plus {MEMORY_BONUS}," if self.memory else ""
        return (
            f"“{self.attempt}” {names[self.seat]} {aid}rolls {listed(self.dice)}{bonus} "
            f"against HEAT {self.heat}."
        )


class PactMade(Event, frozen=True, tag="rnr.pact_made"):
    """A nun added these dice to her open roll."""

    seat: int
    dice: tuple[int, ...]
    total: int
    damnation: int

    def narrate(self, names: SeatNames) -> str:
        return (
            f"{names[self.seat]} buys {dice_count(len(self.dice))} from Below (DAMNATION {self.damnation}) "
            f"and adds {listed(self.dice)}."
        )


class Resolved(Event, frozen=True, tag="rnr.resolved"):
    """A roll closed. `heard` is a Prayer's 7; with `grace`, she now chooses its reward."""

    seat: int
    total: int
    success: bool
    heard: bool
    grace: bool
    heat: int
    heat_change: int
    max_damnation: int
    max_lowered: bool
    timed_out: bool

    def narrate(self, names: SeatNames) -> str:
        name = names[self.seat]
        if self.heard:
            text = f"Seven! Heaven hears {name}, and it works."
        elif self.success:
            text = f"{name} pulls it off with {self.total}."
        else:
            text = f"{self.total} is not enough, and it all goes wrong for {name}."
        if self.heat_change:
            text += f" Her HEAT {'rises' if self.heat_change > 0 else 'falls'} to {self.heat}."
        if self.max_lowered:
            text += f" Those sixes are noticed Below: her maximum DAMNATION drops to {self.max_damnation}."
        return f"Time is up. {text}" if self.timed_out else text


class Graced(Event, frozen=True, tag="rnr.graced"):
    """A nun took the reward for her Prayer."""

    seat: int
    remove: Reward
    heat: int
    damnation: int
    timed_out: bool

    def narrate(self, names: SeatNames) -> str:
        name = names[self.seat]
        if self.remove == "heat":
            return f"The sirens fade a little for {name}: HEAT {self.heat}."
        if self.remove == "damnation":
            return f"A weight lifts from the soul of {name}: DAMNATION {self.damnation}."
        return f"{name} asks Heaven for nothing more."


class Passed(Event, frozen=True, tag="rnr.passed"):
    """A nun's time to roll ran out. `missed` counts such rounds in a row in which she held others up."""

    seat: int
    missed: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} hesitates, and the moment passes."


class Damned(Event, frozen=True, tag="rnr.damned"):
    """A nun's DAMNATION reached her maximum."""

    seat: int

    def narrate(self, names: SeatNames) -> str:
        return f"The pavement splits, and Hell collects {names[self.seat]}."


class Caught(Event, frozen=True, tag="rnr.caught"):
    """A nun reached HEAT 12 and now picks her last stand or, if `idle`, missed too many rounds."""

    seat: int
    idle: bool

    def narrate(self, names: SeatNames) -> str:
        if self.idle:
            return f"{names[self.seat]} has stood still for too long, and the police find her."
        return f"The police close in on {names[self.seat]}. There is nowhere left to run."


class Stood(Event, frozen=True, tag="rnr.stood"):
    """A caught nun made her last stand."""

    seat: int
    stand: Stand
    text: str | None
    timed_out: bool

    def narrate(self, names: SeatNames) -> str:
        how = "goes down fighting" if self.stand == "fighting" else "goes quietly"
        return f"{names[self.seat]} {how}" + (f": “{self.text}”" if self.text else ".")


class Escaped(Event, frozen=True, tag="rnr.escaped"):
    """A nun reached safety: at HEAT 1, or by a Get Out."""

    seat: int
    by_get_out: bool

    def narrate(self, names: SeatNames) -> str:
        how = "slips through to safety" if self.by_get_out else "has shaken off the law"
        return f"{names[self.seat]} {how}. She is free."


class Regrouped(Event, frozen=True, tag="rnr.regrouped"):
    """A nun joined `companions` or, with none, split off."""

    seat: int
    group: int
    companions: tuple[int, ...]

    def narrate(self, names: SeatNames) -> str:
        if self.companions:
            return f"{names[self.seat]} falls in with {named(self.companions, names)}."
        return f"{names[self.seat]} splits off and runs alone."


class GetOutOpened(Event, frozen=True, tag="rnr.get_out_opened"):
    """The nuns in `seats` may try to follow the one who escaped."""

    seat: int
    group: int
    seats: tuple[int, ...]

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} holds the way open for {named(self.seats, names)}."


class GetOutAnswered(Event, frozen=True, tag="rnr.get_out_answered"):
    """A nun opted in to her group's Get Out, or out of it."""

    seat: int
    follow: bool
    timed_out: bool

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} {'goes for it' if self.follow else 'hangs back'}."


class GetOutClosed(Event, frozen=True, tag="rnr.get_out_closed"):
    """The nuns in `seats` rolled two dice each against their summed `heat`."""

    group: int
    seats: tuple[int, ...]
    dice: tuple[int, ...]
    total: int
    heat: int
    success: bool

    def narrate(self, names: SeatNames) -> str:
        if not self.seats:
            return "Nobody follows, and the way closes."
        verb = "rolls" if len(self.seats) == 1 else "roll"
        sequel = "It is enough!" if self.success else "The way closes, and the chase goes on."
        return (
            f"{named(self.seats, names)} {verb} {listed(self.dice)} for the Get Out: {self.total} against "
            f"HEAT {self.heat}. {sequel}"
        )


class Clue(Struct, frozen=True):
    """A fact of the crime, with the seat that remembered it."""

    seat: int
    kind: Kind
    text: str


class CrimeRevealed(Event, frozen=True, tag="rnr.crime_revealed"):
    """Nobody is running. These are all the facts in order, and each player may now confess."""

    facts: tuple[Clue, ...]

    def narrate(self, names: SeatNames) -> str:
        if not self.facts:
            return "The running is over. What have they done? Nobody remembers a thing."
        clues = " ".join(f"“{fact.text}” ({names[fact.seat]})" for fact in self.facts)
        return f"The running is over. What have they done? {clues}"


class Confessed(Event, frozen=True, tag="rnr.confessed"):
    """A player confessed or, with no `text`, kept silent."""

    seat: int
    text: str | None
    timed_out: bool

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} " + (f"confesses: “{self.text}”" if self.text else "keeps her silence.")


EVENTS: tuple[type[Event], ...] = (
    Began,
    RoundBegan,
    Remembered,
    Rolled,
    PactMade,
    Resolved,
    Graced,
    Passed,
    Damned,
    Caught,
    Stood,
    Escaped,
    Regrouped,
    GetOutOpened,
    GetOutAnswered,
    GetOutClosed,
    CrimeRevealed,
    Confessed,
)
