"""A hunt. What players may not know is in `Secrets`, and no public event is decided from it but a reveal."""

from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from domain.games.cain import terms as t
from domain.games.cain.career import Career, Ending
from domain.games.cain.pieces import (
    Declaration,
    Executioner,
    Finding,
    Judgement,
    Pledge,
    Result,
    Scene,
    Spotlight,
    Threat,
    Trauma,
    career_fields,
)
from domain.games.cain.words import short


class Tag(Struct, frozen=True):
    id: str
    name: str
    length: int
    slashes: int = 0


class Timer(Struct, frozen=True):
    """It runs toward `due`, or stands still with `left` to go."""

    tag: str
    period: int
    between_sessions: bool
    left: int
    due: int | None = None
    paused: bool = False


class Attempt(Struct, frozen=True):
    """A roll that has been declared and not yet made."""

    id: int
    seat: int
    declaration: Declaration
    team: tuple[int, ...]
    invited: tuple[int, ...]
    # The dice that each member's abilities would give, by seat.
    offered: dict[int, int]
    pledges: tuple[Pledge, ...]
    retry: bool
    judgement: Judgement | None = None

    @property
    def abilities(self) -> int:
        return max(self.offered[seat] for seat in self.team)

    @property
    def stage(self) -> t.Stage:
        return "gathering" if self.invited else "ready" if self.judgement else "judging"


class Anomaly(Struct, frozen=True):
    type: str = "Unclassified"
    traumas: tuple[Trauma, ...] = (
        Trauma(1, "Who was it?"),
        Trauma(2, "What was done to it?"),
        Trauma(3, "What does it still want?"),
    )
    # Once revealed to all. Every stored CAT leaves out the 1 for being out of control.
    cat: int | None = None
    presence: t.Presence = "at_large"
    slashes: int = 0
    scene_slashes: int = 0
    healing_dice: int = 0


class Secret(Struct, frozen=True):
    id: str
    kind: t.SecretKind
    text: str


class Secrets(Struct, frozen=True):
    cat: int = 1
    # The execution tag's true count. The public one cannot stop at a length that nobody may know.
    slashes: int = 0
    items: tuple[Secret, ...] = ()
    # By id, those to whom a secret was revealed: seat 0 stands for everyone.
    shared: dict[str, tuple[int, ...]] = {}
    tags: tuple[Tag, ...] = ()
    timers: tuple[Timer, ...] = ()
    last_id: int = 0
    findings: dict[int, tuple[Finding, ...]] = {}
    cat_told: dict[int, int] = {}
    # The Admin's notes that are too old for `items`, and each player's own.
    filed: tuple[Secret, ...] = ()
    notes: dict[int, tuple[str, ...]] = {}
    spent_timers: tuple[Timer, ...] = ()

    def item(self, secret_id: str) -> Secret | None:
        return next((item for item in self.items + self.filed if item.id == secret_id), None)


class Wait(Struct, frozen=True):
    """A question that play is waiting on. `since` is its key in `State.since`."""

    question: t.Question
    seat: int
    since: str
    roll: int = 0


class State(Struct, frozen=True, dict=True):
    turn_ms: int | None
    auto_judge: bool
    execution_base: int
    admin: int = 0
    executioners: tuple[Executioner, ...] = ()
    # Of each seat's abilities, powers and gear.
    descriptions: dict[int, dict[str, str]] = {}
    session: int = 0
    in_session: bool = False
    scene: Scene = Scene(0, "briefing")
    attempts: tuple[Attempt, ...] = ()
    results: tuple[Result, ...] = ()
    failures: tuple[str, ...] = ()
    threats: tuple[Threat, ...] = ()
    tags: tuple[Tag, ...] = ()
    timers: tuple[Timer, ...] = ()
    # Those that stopped because their clocks filled, for a correction to start again.
    spent_timers: tuple[Timer, ...] = ()
    # This session's, by seat, so that a correction can tell whether any harm is left to earn XP.
    new_injuries: dict[int, int] = {}
    newly_afflicted: tuple[int, ...] = ()
    # The last session's, of those whom it paid XP for injuries alone.
    paid_injuries: dict[int, int] = {}
    door_open: bool = False
    spotlight: Spotlight | None = None
    # Those who joined between sessions and have yet to take part in one.
    newcomers: tuple[int, ...] = ()
    # By their last seats, those who left, since any of them may come back.
    departed: dict[int, Executioner] = {}
    tension: int = 0
    tension_moves: int = 0
    pressure: int = 0
    out_of_control: bool = False
    anomaly: Anomaly = Anomaly()
    findings: tuple[Finding, ...] = ()
    last_roll: int = 0
    last_tag: int = 0
    last_threat: int = 0
    # When each wait began, and how many decisions each seat has been through.
    since: dict[str, int] = {}
    steps: dict[int, int] = {}
    ending: Ending | None = None
    bodies: int = 0
    over: bool = False
    opened: bool = False
    secrets: Secrets = Secrets()

    def at(self, seat: int) -> Executioner:
        for one in self.executioners:
            if one.seat == seat:
                return one
        raise KeyError(seat)

    def career_of(self, seat: int) -> Career | None:
        return self.career(seat) if any(one.seat == seat for one in self.executioners) else None

    def career(self, seat: int) -> Career:
        career = self.at(seat).career()
        return replace(career, sheet=replace(career.sheet, descriptions=self.descriptions.get(seat, {})))

    @property
    def living(self) -> list[Executioner]:
        return [one for one in self.executioners if one.fate == "alive"]

    @property
    def present(self) -> list[Executioner]:
        return [one for one in self.executioners if one.fate == "alive" and not one.out]

    @property
    def fallen(self) -> tuple[str, ...]:
        """The names of the dead whose seats are given up."""
        return tuple([one.name for one in self.departed.values() if one.fate == "dead"])

    @property
    def fighting(self) -> bool:
        """Whether play goes in rounds."""
        return self.in_session and (self.scene.kind == "conflict" or self.anomaly.presence == "confronted")

    def attempt_with(self, seat: int) -> Attempt | None:
        for attempt in self.attempts:
            if seat in attempt.team or seat in attempt.invited:
                return attempt
        return None

    def grown(self, cat: int) -> int:
        return min(t.HIGHEST_CAT, cat + self.out_of_control)

    def execution_length(self, cat: int) -> int:
        return self.execution_base + self.pressure + self.grown(cat)

    def tag(self, tag_id: str) -> Tag | None:
        """Any clock but the execution tag, hidden ones included."""
        if tag_id == t.TENSION:
            return Tag(tag_id, "Tension", t.TENSION_LENGTH, self.tension)
        if tag_id == t.PRESSURE:
            return Tag(tag_id, "Pressure", t.PRESSURE_LENGTH, self.pressure)
        tags = self.secrets.tags if tag_id.startswith(t.HIDDEN) else self.tags
        return next((tag for tag in tags if tag.id == tag_id), None)

    def timer(self, tag_id: str) -> Timer | None:
        for timer in self.secrets.timers if tag_id.startswith(t.HIDDEN) else self.timers:
            if timer.tag == tag_id:
                return timer
        return None

    @cached_property
    def moment(self) -> str:
        return f"{self.session}.{self.scene.number}"

    @cached_property
    def waits(self) -> list[Wait]:
        """Each seat's most pressing first."""
        if self.over:
            return []
        waits, living = [], self.living
        for one in living:
            if one.dying or one.overflowing or one.rest_dice:
                question: t.Question = "death" if one.dying else "overflow" if one.overflowing else "recover"
                waits.append(Wait(question, one.seat, f"sheet:{one.seat}"))
        for attempt in self.attempts:
            key = f"roll:{attempt.seat}"
            if attempt.invited:
                waits += [Wait("join", seat, key, attempt.id) for seat in attempt.invited]
            elif attempt.judgement:
                waits.append(Wait("roll", attempt.seat, key, attempt.id))
            else:
                waits.append(Wait("judge", self.admin, key, attempt.id))
        for result in self.results:
            if not result.settled:
                waits.append(Wait("consequences", self.admin, f"result:{result.seat}", result.id))
        if self.fighting:
            ready = [one.seat for one in living if not (one.acted or one.fled or one.out)]
            idle = [seat for seat in ready if not self.attempt_with(seat)]
            waits += [Wait("turn", seat, f"roll:{seat}") for seat in idle]
        elif any(one.wants_rest for one in living):
            waits += [Wait("rest", one.seat, "rest") for one in living if not (one.wants_rest or one.out)]
        if self.spotlight:
            waits += [Wait("spotlight", seat, "spotlight") for seat in self.spotlight.seats]
        if self.tension_moves and not self.ending:
            waits.append(Wait("tension_move", self.admin, "tension"))
        return waits

    # Copies with one part changed.

    def with_sheet(self, seat: int, **changes: Any) -> "State":
        sheets = [replace(one, **changes) if one.seat == seat else one for one in self.executioners]
        return replace(self, executioners=tuple(sheets))

    def with_career(self, seat: int, career: Career) -> "State":
        state = self.with_sheet(seat, **career_fields(career))
        return replace(state, descriptions={**self.descriptions, seat: career.sheet.descriptions})

    def with_sheets(self, **changes: Any) -> "State":
        return replace(self, executioners=tuple([replace(one, **changes) for one in self.executioners]))

    def with_result(self, roll: int, **changes: Any) -> "State":
        results = [replace(one, **changes) if one.id == roll else one for one in self.results]
        return replace(self, results=tuple(results))

    def with_imposed(self, roll: int, words: str) -> "State":
        earlier = next((one.imposed for one in self.results if one.id == roll), None) or ()
        return self.with_result(roll, imposed=(*earlier, short(words, 200))[-t.KEPT_IMPOSITIONS :])

    def with_anomaly(self, **changes: Any) -> "State":
        return replace(self, anomaly=replace(self.anomaly, **changes))

    def with_trauma(self, number: int, **changes: Any) -> "State":
        traumas = [replace(one, **changes) if one.number == number else one for one in self.anomaly.traumas]
        return self.with_anomaly(traumas=tuple(traumas))

    def with_scene(self, **changes: Any) -> "State":
        return replace(self, scene=replace(self.scene, **changes))

    def with_secrets(self, **changes: Any) -> "State":
        return replace(self, secrets=replace(self.secrets, **changes))

    def unlit(self, seat: int) -> "State":
        lit = self.spotlight
        others = tuple(other for other in lit.seats if other != seat) if lit else ()
        return replace(self, spotlight=replace(lit, seats=others) if lit and others else None)

    def waiting(self, now: int, *keys: str) -> "State":
        return replace(self, since=self.since | dict.fromkeys(keys, now))

    def with_newcomers_counted(self) -> "State":
        """Whoever is present in a session has taken part in the hunt."""
        present = {one.seat for one in self.present} if self.in_session else ()
        return replace(self, newcomers=tuple(seat for seat in self.newcomers if seat not in present))

    def stepped(self, seat: int) -> "State":
        return replace(self, steps={**self.steps, seat: self.steps.get(seat, 0) + 1})
