import hashlib
import hmac
from typing import Any

from msgspec import UNSET, Struct, json
from msgspec.structs import asdict

from domain.kernel.audience import NOBODY, PUBLIC
from domain.kernel.dice import commitment
from domain.kernel.feed import Fact
from domain.kernel.game import AnyGame
from domain.kernel.refusal import Refused
from domain.kernel.wording import DEFAULT_WORDS, title_of, unless_default
from domain.table.decision import Decision
from domain.table.events import Created, Place, SeedsDrawn, Visibility
from domain.table.evolve import laid
from domain.table.rules import TABLE_RULES
from domain.table.seating import seat_kept_bots
from domain.table.state import Table


class Setup(Struct, frozen=True, kw_only=True):
    host: str
    name: str | None = None
    visibility: Visibility = "private"
    turn_seconds: int | None = None
    notice_seconds: int | None = None
    lobby_seconds: int = 7 * 24 * 3600
    chat_limit: int | None = None
    practice_seed: str | None = None
    campaign: str | None = None
    options: Any = None
    rules_version: int | None = None
    rematch_of: str | None = None
    places: tuple[Place, ...] = ()
    words: str | None = None


def pinned_options(game: AnyGame, options: Any) -> dict[str, Any]:
    """Defaults are written out, so that a later release may change them."""
    written = {name: value for name, value in asdict(game.pin(options)).items() if value is not UNSET}
    pinned: dict[str, Any] = json.decode(json.encode(written))
    return pinned


def _chosen_version(game: AnyGame, version: int | None) -> AnyGame:
    if version is None:
        return game
    offered = [number for number, rules in game.versions.items() if not rules.replaced_by]
    if version not in offered:
        why = "was withdrawn" if version in game.versions else "does not exist"
        raise Refused(
            "no-such-version",
            f"Rules version {version} of {game.title} {why}. Choose from: {', '.join(map(str, offered))}.",
        )
    return game.versions[version]


def pinned_for(game: AnyGame, setup: Setup) -> dict[str, Any]:
    game = _chosen_version(game, setup.rules_version)
    return pinned_options(game, game.options_type() if setup.options is None else setup.options)


def create(
    game: AnyGame, setup: Setup, randomness: bytes, now: int, pinned: dict[str, Any] | None = None
) -> Decision:
    """`pinned` is what `pinned_for` gave, if the caller has done that slow part elsewhere."""
    game = _chosen_version(game, setup.rules_version)
    title_of(game.wordings, setup.words or DEFAULT_WORDS)
    table_rules = max(TABLE_RULES)
    seeded = setup.practice_seed is not None
    source = randomness if setup.practice_seed is None else setup.practice_seed.encode()
    seed, secret_seed = _derived("seed", source), _derived("secret seed", source)
    created = Created(
        game=game.id,
        rules_version=game.rules_version,
        name=setup.name or game.title,
        host=setup.host,
        visibility=setup.visibility,
        turn_seconds=setup.turn_seconds,
        lobby_seconds=setup.lobby_seconds,
        chat_limit=setup.chat_limit,
        seeded=seeded,
        campaign=setup.campaign,
        commitment=commitment(seed),
        secret_commitment=commitment(secret_seed),
        options=pinned_for(game, setup) if pinned is None else pinned,
        table_rules_version=table_rules if table_rules > 1 else UNSET,
        notice_seconds=setup.notice_seconds or UNSET,
        rematch_of=setup.rematch_of or UNSET,
        places=setup.places or UNSET,
        words=unless_default(setup.words) or UNSET,
    )
    decision = Decision(laid(game, created, now), now)
    decision.facts.append(Fact(created, PUBLIC, created.narrate({})))
    decision.emit(SeedsDrawn(seed.hex(), secret_seed.hex(), _derived("invite", randomness).hex()), NOBODY)
    seat_kept_bots(decision)
    return decision


def _derived(purpose: str, source: bytes) -> bytes:
    return hashlib.sha256(f"vespers {purpose}:".encode() + source).digest()


def invite(table: Table) -> str:
    generation = str(table.roster.invites_replaced).encode()
    return hmac.digest(table.seeds.invite_key, generation, "sha256")[:12].hex()
