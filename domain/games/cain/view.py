"""A hunt as one viewer sees it. Whatever is secret comes from `state.secrets`."""

from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta, Struct

from domain.games.cain import terms as t
from domain.games.cain.career import Ending
from domain.games.cain.pieces import (
    Declaration,
    Executioner,
    Finding,
    Judgement,
    Pledge,
    Pool,
    Result,
    Scene,
    Spotlight,
    Threat,
    Trauma,
)
from domain.games.cain.pool import chance, pool, proposal
from domain.games.cain.rules.anomaly import may_fill
from domain.games.cain.rules.rolling import agony_obstacle
from domain.games.cain.rules.scenes import endings
from domain.games.cain.rules.sheets import is_untried
from domain.games.cain.state import Attempt, Secret, State
from domain.games.cain.words import short
from domain.kernel.actions import Odds
from domain.kernel.clock import Clock, Timestamp
from domain.kernel.messages import MAX_LINE


class ClockView(Struct, frozen=True):
    """A tag, tension or pressure."""

    id: str
    name: str
    length: Annotated[int | None, Meta(description="Null while it is secret.")]
    slashes: int
    next_tick: Timestamp | None = None
    every_seconds: int | None = None
    timer: Annotated[
        Literal["running", "paused", "held"] | None,
        Meta(description="The rules hold a timer, as between sessions; the Admin pauses it."),
    ] = None
    hidden: bool = False


class RollView(Struct, frozen=True):
    """A declared roll. Until it is judged, `pool` and `odds` follow the proposal."""

    id: int
    seat: int
    stage: t.Stage
    declaration: Declaration
    team: tuple[int, ...]
    invited: tuple[int, ...]
    pledges: tuple[Pledge, ...]
    retry: bool
    proposal: Annotated[Judgement | None, Meta(description="From public facts alone. Null once judged.")]
    judgement: Judgement | None
    pool: Pool
    odds: Odds
    odds_in_agony: Annotated[Odds | None, Meta(description="If she may use Extreme Agony.")]
    odds_without_bargain: Odds | None


class AnomalyView(Struct, frozen=True):
    """What this viewer knows of the anomaly."""

    type: str
    cat: int | None
    cat_public: bool
    presence: t.Presence
    traumas: tuple[Trauma, ...]
    execution: ClockView


class WaitView(Struct, frozen=True):
    """A question that play is waiting on."""

    seat: int
    question: t.Question
    roll: int | None


class SecretView(Struct, frozen=True):
    """A secret, by the id that `cain.reveal` takes."""

    id: str
    kind: t.SecretKind
    text: str
    public: bool
    known_to: tuple[int, ...]


class InformedProposal(Struct, frozen=True):
    """What would be proposed if the table knew the anomaly's CAT."""

    roll: int
    judgement: Judgement


class SecretsView(Struct, frozen=True):
    """The Admin's side of the screen. Older notes are in her papers, and older secret rolls in her feed."""

    cat: Annotated[int, Meta(description="As prepared, before the 1 for a hunt out of control.")]
    execution_slashes: Annotated[int, Meta(description="The public count runs on past a secret length.")]
    execution_full: Annotated[bool, Meta(description="It is full, and the table has not been told.")]
    items: list[SecretView]
    proposals: list[InformedProposal]
    told: Annotated[
        dict[str, tuple[int, ...]], Meta(description="The seats that were told of `cat` or of a hidden tag.")
    ]


class View(Struct, frozen=True):
    """The state of a hunt in CAIN."""

    session: Annotated[int, Meta(description="0 in the lobby.")]
    in_session: bool
    scene: Scene
    fighting: Annotated[bool, Meta(description="Whether play goes in rounds.")]
    executioners: tuple[Executioner, ...]
    rolls: list[RollView]
    results: tuple[Result, ...]
    threats: tuple[Threat, ...]
    tags: list[ClockView]
    tension: ClockView
    pressure: ClockView
    out_of_control: bool
    anomaly: AnomalyView
    findings: Annotated[tuple[Finding, ...], Meta(description="The latest secrets revealed to all.")]
    my_findings: Annotated[tuple[Finding, ...], Meta(description="The latest revealed to this seat alone.")]
    waiting: list[WaitView]
    endings: Annotated[list[Ending], Meta(description="Those that the Admin could call now.")]
    ending: Ending | None
    secrets: Annotated[SecretsView | None, Meta(description="For the Admin, and for all once opened.")]
    door_open: Annotated[bool, Meta(description="The next newcomer may take a seat.")]
    fallen: Annotated[tuple[str, ...], Meta(description="The dead whose seats have been given up.")]
    untried: Annotated[bool, Meta(description="This seat has declared no roll, so its skills may change.")]
    spotlight: Spotlight | None


def _clock(state: State, clock: Clock, tag: str, name: str, length: int | None, slashes: int) -> ClockView:
    timer, hidden = state.timer(tag), tag.startswith(t.HIDDEN)
    if timer is None:
        return ClockView(tag, name, length, slashes, None, None, None, hidden)
    status: Literal["running", "paused", "held"]
    status = "paused" if timer.paused else "held" if timer.due is None else "running"
    return ClockView(tag, name, length, slashes, clock.shown(timer.due), timer.period // 1000, status, hidden)


def _roll(state: State, attempt: Attempt) -> RollView:
    ruling = attempt.judgement or proposal(state, attempt, state.anomaly.cat)
    made, leader = pool(state, attempt, ruling), state.at(attempt.seat)
    plain = pool(state, attempt, ruling, bargain=False) if made.bargain else None
    no_agony = agony_obstacle(leader, state.scene, made.difficulty)
    return RollView(
        attempt.id,
        attempt.seat,
        attempt.stage,
        attempt.declaration,
        attempt.team,
        attempt.invited,
        attempt.pledges,
        attempt.retry,
        None if attempt.judgement else ruling,
        attempt.judgement,
        made,
        chance(made.dice, made.difficulty),
        None if no_agony else chance(made.dice + leader.pathos, made.difficulty),
        chance(plain.dice, plain.difficulty) if plain else None,
    )


def secret_view(state: State, item: Secret) -> SecretView:
    seats = state.secrets.shared.get(item.id, ())
    public = 0 in seats
    if item.kind == "answer":
        # If she has rewritten it since, the table knows other words.
        public = state.anomaly.traumas[int(item.id[-1]) - 1].answer == item.text
    return SecretView(item.id, item.kind, item.text, public, () if public else seats)


@lru_cache(maxsize=256)
def _brief(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
    return tuple(Finding(one.kind, short(one.text, MAX_LINE)) for one in findings)


def _secrets(state: State) -> SecretsView:
    secrets = state.secrets
    items = [secret_view(state, item) for item in secrets.items]
    told = {tag.id: secrets.shared[tag.id] for tag in secrets.tags if tag.id in secrets.shared}
    if secrets.cat_told:
        told["cat"] = tuple(sorted(seat for seat, cat in secrets.cat_told.items() if cat == secrets.cat))
    informed = [
        InformedProposal(attempt.id, proposal(state, attempt, secrets.cat))
        for attempt in state.attempts
        if attempt.declaration.anomaly and state.anomaly.cat is None and not attempt.invited
    ]
    full = may_fill(state) and secrets.slashes >= state.execution_length(secrets.cat)
    return SecretsView(secrets.cat, secrets.slashes, full, items, informed, told)


def sees_all(state: State, seat: int) -> bool:
    return state.opened or (seat > 0 and seat == state.admin)


def view(state: State, seat: int, clock: Clock) -> View:
    anomaly = state.anomaly
    behind_screen = sees_all(state, seat)
    cat = anomaly.cat
    if cat is None:
        cat = state.secrets.cat if behind_screen else state.secrets.cat_told.get(seat)
    length = None if cat is None else state.execution_length(cat)
    tags = state.tags + state.secrets.tags if behind_screen else state.tags
    mine = state.secrets.findings.get(seat, ())
    return View(
        state.session,
        state.in_session,
        state.scene,
        state.fighting,
        state.executioners,
        [_roll(state, attempt) for attempt in state.attempts],
        state.results,
        state.threats,
        [_clock(state, clock, tag.id, tag.name, tag.length, tag.slashes) for tag in tags],
        _clock(state, clock, t.TENSION, "Tension", t.TENSION_LENGTH, state.tension),
        _clock(state, clock, t.PRESSURE, "Pressure", t.PRESSURE_LENGTH, state.pressure),
        state.out_of_control,
        AnomalyView(
            anomaly.type,
            None if cat is None else state.grown(cat),
            anomaly.cat is not None,
            anomaly.presence,
            anomaly.traumas,
            _clock(state, clock, t.EXECUTION, "Execution", length, anomaly.slashes),
        ),
        state.findings and _brief(state.findings[-t.SHOWN_FINDINGS :]),
        mine and _brief(mine[-t.SHOWN_FINDINGS :]),
        [WaitView(wait.seat, wait.question, wait.roll or None) for wait in state.waits],
        endings(state) if state.session and not (state.ending or state.over) else [],
        state.ending,
        _secrets(state) if behind_screen else None,
        state.door_open,
        state.fallen,
        is_untried(state, seat),
        state.spotlight,
    )
