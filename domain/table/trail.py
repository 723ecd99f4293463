"""The game's latest events with the state from before them, so that a move can be left out again.

Taking a move back folds the rest onto that state. So no event holds a state, and a move costs one append.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, Final, Literal, TypeAlias, Union

from msgspec import Struct, json
from msgspec.structs import replace

from domain.kernel.audience import PUBLIC, only
from domain.kernel.dice import Roll
from domain.kernel.feed import Fact, counted_for
from domain.kernel.game import AnyGame
from domain.kernel.messages import OWN_NOTE, Event, type_of
from domain.table.roster import Roster

# At least this many moves can be taken back in a row, and fewer than twice as many.
DEPTH: Final = 20
# Only a game whose bots or secret moves never end comes near this.
MOST_STEPS: Final = 1000
# Enough of an event's sentence to say which move an undo would take back.
TEXT_KEPT: Final = 120

# The first event of a step is stored with its cause. That of a player's move is the number of her seat.
FIXED: Final = "fixed"  # Neither it nor anything before it can be taken back.
SEQUEL: Final = "sequel"  # A bot's move or a default, which goes with the move before it.
TICK: Final = "tick:"  # The timer's name follows.
HEARD: Final = "heard:"  # What the game made of a chat message. The speaker's seat follows.

# Why no move is left, if none is. It follows from public events alone.
Stop: TypeAlias = Literal["fixed", "shown", "stands"]

_encode = json.Encoder().encode


class Told(Struct, frozen=True, array_like=True, gc=False):
    """An event of the game, with the trail's `public_n` and `secret_n` just after it."""

    data: bytes
    text: str
    audience: int
    rolls: tuple[Roll, ...]
    reveals: bool
    public_n: int
    secret_n: tuple[int, ...]


class Step(Struct, frozen=True, array_like=True):
    """What one rule did at the game time `now`. `audience` is everyone who saw any of it."""

    cause: str
    now: int
    names: Mapping[int, str]
    audience: int = 0
    told: tuple[Told, ...] = ()
    # Another seat's secret move must not push mine out of reach, so it does not count toward the depth.
    counts: bool = False
    dealt: bool = False

    @property
    def mover(self) -> int:
        return int(self.cause) if self.cause.isdigit() else 0

    @property
    def timer(self) -> str | None:
        return self.cause.removeprefix(TICK) if self.cause.startswith(TICK) else None

    @property
    def speaker(self) -> int:
        return int(self.cause.removeprefix(HEARD)) if self.cause.startswith(HEARD) else 0

    @property
    def is_play(self) -> bool:
        return self.cause == SEQUEL or self.cause.isdigit()

    def seen_by(self, seat: int) -> list[Told]:
        return [told for told in self.told if told.audience >> seat & 1]


class Stretch(Struct, frozen=True, array_like=True):
    base: Any
    steps: tuple[Step, ...] = ()
    moves: int = 0


class Request(Struct, frozen=True):
    """The player of `seat` asks to take back her last public move. `agreed` starts with her."""

    seat: int
    agreed: tuple[str, ...]


class Trail(Struct, frozen=True):
    stretches: tuple[Stretch, ...] = ()
    stop: Stop = "fixed"
    request: Request | None = None
    # All public events so far, and each seat's secret events of the game: the numbers that an undo names.
    public_n: int = 1
    secret_n: tuple[int, ...] = ()
    # By audience: how many undos it was told of.
    undos: Mapping[int, int] = {}

    @property
    def steps(self) -> Sequence[Step]:
        return [step for stretch in self.stretches for step in stretch.steps]

    def retake(self, seat: int) -> str:
        """Ends her `ask` values and seal phases, so that none comes twice. It counts only what she saw."""
        count = self.undos_seen_by(seat) if self.undos else 0
        return f"~{count}" if count else ""

    def undos_seen_by(self, seat: int) -> int:
        return self.undos.get(PUBLIC, 0) + self.undos.get(only(seat), 0)

    def stopped(self, stop: Stop) -> "Trail":
        return replace(self, stretches=(), stop=stop, request=None)

    def with_deal(self) -> "Trail":
        if not self.stretches:
            return self
        *earlier, last = self.stretches
        steps = (*last.steps[:-1], *(replace(step, dealt=True) for step in last.steps[-1:]))
        return replace(self, stretches=(*earlier, replace(last, steps=steps)))


@cache
def _decoder(game: AnyGame) -> json.Decoder[Event]:
    return json.Decoder(Union[game.events])  # noqa: UP007


def event_of(game: AnyGame, told: Told) -> Event:
    return _decoder(game).decode(told.data)


def extended(
    trail: Trail, game: AnyGame, state: Any, roster: Roster, facts: Sequence[Fact], now: int
) -> Trail:
    """`state` is from before `facts`. They begin a step if the first has a cause, or else go on with one."""
    first, stretches = facts[0], trail.stretches
    if first.audience != PUBLIC and type_of(first.event).endswith(OWN_NOTE):
        # Nothing depends on a note, so it counts as written before all that could be taken back.
        noted = tuple(replace(one, base=game.evolve(one.base, first.event, now)) for one in stretches)
        return replace(trail, stretches=noted)
    cause = first.cause or (stretches[-1].steps[-1].cause if stretches else "")
    is_move = cause.isdigit()
    is_play, kept = is_move or cause == SEQUEL, is_move or (bool(stretches) and cause != FIXED)
    stop, request = "fixed" if cause == FIXED else trail.stop, trail.request
    public_n, secret_n, seen_by, told = trail.public_n, trail.secret_n, 0, []
    for fact in facts:
        event, audience, rolls = fact.event, fact.audience, fact.rolls
        reveals = game.reveals(event)
        if audience != PUBLIC:
            secret_n = counted_for(secret_n, audience)
        else:
            public_n += 1
            request = None if is_play else request
            if (reveals or rolls) and not game.keeper:
                stop, kept = "shown", kept and not is_play
        if kept:
            seen_by |= audience
            told.append(
                Told(_encode(event), fact.text[:TEXT_KEPT], audience, rolls, reveals, public_n, secret_n)
            )
    if kept:
        stretches, step = _opened(stretches, state, first.cause, now, roster)
        seen_by |= step.audience
        counts = is_move and (seen_by == PUBLIC or roster.roles[int(cause)] == game.keeper)
        step = Step(cause, step.now, step.names, seen_by, (*step.told, *told), counts, step.dealt)
        stretches = _with_step(stretches, step)
    if not (kept and stretches):
        stretches, request = (), None
    return Trail(stretches, stop, request, public_n, secret_n, trail.undos)


def _opened(
    stretches: tuple[Stretch, ...], state: Any, cause: str, now: int, roster: Roster
) -> tuple[tuple[Stretch, ...], Step]:
    """The step that new events belong to, and the stretches without it."""
    if not cause:  # Folded one at a time, a step's later events come alone.
        *earlier, last = stretches
        step = last.steps[-1]
        return (*earlier, Stretch(last.base, last.steps[:-1], last.moves - step.counts)), step
    if not stretches or stretches[-1].moves >= DEPTH:
        stretches += (Stretch(state),)
    return stretches, Step(cause, now, roster.names)


def _with_step(stretches: tuple[Stretch, ...], step: Step) -> tuple[Stretch, ...]:
    last = stretches[-1]
    last = Stretch(last.base, (*last.steps, step), last.moves + step.counts)
    if len(last.steps) > MOST_STEPS:
        return ()
    return (last,) if last.moves >= DEPTH else (*stretches[:-1], last)


def folded(game: AnyGame, state: Any, steps: Iterable[Step]) -> Any:
    for step in steps:
        for told in step.told:
            state = game.evolve(state, event_of(game, told), step.now)
    return state


def _from_stretch_of(trail: Trail, back: int) -> tuple[int, list[Step]]:
    """The stretch that holds the step so far back, where 1 is the last, and every step from its start on."""
    place, steps = len(trail.stretches), list[Step]()
    while len(steps) < back:
        place -= 1
        steps[:0] = trail.stretches[place].steps
    return place, steps


def counted_back(steps: Sequence[Step]) -> Iterator[tuple[int, Step]]:
    """In their own order, each with how far back it is."""
    return zip(range(len(steps), 0, -1), steps, strict=True)


def state_before(trail: Trail, game: AnyGame, back: int) -> Any:
    place, steps = _from_stretch_of(trail, back)
    return folded(game, trail.stretches[place].base, steps[:-back])


def without(trail: Trail, game: AnyGame, struck: Collection[int]) -> tuple[Trail, Any]:
    """The trail and the state as if the steps so far back had not happened."""
    place, steps = _from_stretch_of(trail, max(struck))
    kept = [step for back, step in counted_back(steps) if back not in struck]
    base = trail.stretches[place].base
    last = [Stretch(base, tuple(kept), sum(step.counts for step in kept))] if kept else []
    trail = replace(trail, stretches=(*trail.stretches[:place], *last))
    return trail, folded(game, base, kept)
