"""The game's latest events with the state from before them, so that a move can be left out again.

Taking a move back folds the rest onto that state. So no event holds a state, and a move costs one append.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, Final, Literal, TypeAlias, Union

from msgspec import Struct, json
from msgspec.structs import replace

from domain.kernel.audience import PUBLIC, only, reaches
from domain.kernel.dice import Roll
from domain.kernel.feed import Fact, counted_for
from domain.kernel.game import AnyGame
from domain.kernel.messages import OWN_NOTE, Event, type_of
from domain.table.roster import Roster

# At least this many moves can be taken back in a row, and fewer than twice as many.
DEPTH: Final = 20
# Only a game whose bots or secret moves never end comes near this.
MOST_STEPS: Final = 1000

# The first event of a step is stored with its cause. That of a player's move is the number of her seat.
FIXED: Final = "fixed"  # Neither it nor anything before it can be taken back.
SEQUEL: Final = "sequel"  # A bot's move or a default, which goes with the move before it.
TICK: Final = "tick:"  # The timer's name follows.

# Why the trail begins where it does.
Stop: TypeAlias = Literal["fixed", "shown", "stands"]

_encode = json.Encoder().encode


class Told(Struct, frozen=True, array_like=True, gc=False):
    """An event of the game, with the trail's `public_n` and `secret_n` just after it."""

    data: bytes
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
    def is_play(self) -> bool:
        return self.cause == SEQUEL or self.cause.isdigit()

    def seen_by(self, seat: int) -> list[Told]:
        return [told for told in self.told if reaches(told.audience, seat)]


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
    trail: Trail, game: AnyGame, state: Any, roster: Roster, facts: Iterable[Fact], now: int
) -> Trail:
    """`state` is from before `facts`, of which only the first may have a cause."""
    stretches, stop, request = trail.stretches, trail.stop, trail.request
    public_n, secret_n = trail.public_n, trail.secret_n
    step = None
    for fact in facts:
        event, audience = fact.event, fact.audience
        if audience == PUBLIC:
            public_n += 1
        elif type_of(event).endswith(OWN_NOTE):
            # Nothing depends on a note, so it counts as written before all that could be taken back.
            stretches = tuple(replace(one, base=game.evolve(one.base, event, now)) for one in stretches)
            continue
        else:
            secret_n = counted_for(secret_n, audience)
        if fact.cause == FIXED:
            stretches, stop, request = (), "fixed", None
        elif fact.cause.isdigit() or (fact.cause and stretches):
            if not stretches or stretches[-1].moves >= DEPTH:
                stretches += (Stretch(state),)
            step = Step(fact.cause, now, roster.names)
        elif stretches and step is None:  # Folded one at a time, a step's later events come alone.
            *earlier, last = stretches
            step = last.steps[-1]
            stretches = (*earlier, Stretch(last.base, last.steps[:-1], last.moves - step.counts))
        if step is None:
            continue
        reveals = type(event) in game.revealing
        if audience == PUBLIC and step.is_play:
            request = None
            if game.keeper is None and (reveals or fact.rolls):
                stretches, stop, step = (), "shown", None
                continue
        told = Told(_encode(event), audience, fact.rolls, reveals, public_n, secret_n)
        step = replace(step, audience=step.audience | audience, told=(*step.told, told))
    if step is not None:
        stretches = _with_step(stretches, step, game, roster)
        request = request if stretches else None
    return Trail(stretches, stop, request, public_n, secret_n, trail.undos)


def _with_step(
    stretches: tuple[Stretch, ...], step: Step, game: AnyGame, roster: Roster
) -> tuple[Stretch, ...]:
    if (seat := step.mover) and (step.audience == PUBLIC or roster.roles[seat] == game.keeper):
        step = replace(step, counts=True)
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
