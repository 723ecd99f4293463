"""Playing again: the same table laid anew, with a place for each who played."""

from collections.abc import Container, Sequence

from msgspec.structs import replace

from domain.kernel.audience import PUBLIC
from domain.kernel.game import AnyGame
from domain.kernel.refusal import Forbidden, Refused
from domain.table.creation import Setup
from domain.table.decision import Decision
from domain.table.events import Place, Rematched
from domain.table.lifecycle import wrong_status
from domain.table.state import Table


def require_may_ask(table: Table, player: str) -> None:
    if not table.roster.ended:
        raise wrong_status(table, "play again yet")
    if player != table.roster.host and all(player != seat.holder for seat in table.roster.seats):
        raise Forbidden("not-seated", "Only the host and the players can ask to play again.")


def note_rematch(decision: Decision, player: str, table_id: str) -> None:
    table = decision.table
    require_may_ask(table, player)
    if table.rematch is not None:
        raise Refused("already-laid", "This table has been laid again already.")
    decision.emit(Rematched(table.roster.viewer(player).seat or None, player, table_id), PUBLIC)


def rematch_setup(
    table: Table, table_id: str, fresh: Setup, *, rotate: bool, barred: Container[str] = ()
) -> Setup:
    """`fresh` has what is not carried over: the host, the server's limits, and a seed in case of practice."""
    old, game = table.setup, table.game
    while game.replaced_by:
        game = game.versions[game.replaced_by]
    places = [place for place in _places(table) if place.player not in barred]
    return replace(
        fresh,
        name=old.name,
        visibility=old.visibility,
        turn_seconds=table.roster.turn_seconds,
        notice_seconds=old.notice_seconds or None,
        practice_seed=fresh.practice_seed if old.seeded else None,
        campaign=old.campaign,
        options=table.options,
        rules_version=game.rules_version,
        rematch_of=table_id,
        words=table.words,
        places=tuple(_rotated(game, places) if rotate else places),
    )


def _places(table: Table) -> list[Place]:
    """In the order of the last rematch, so that rotating again and again gives everyone her turn."""
    order = {place.player or place.name: index for index, place in enumerate(table.setup.places or ())}
    places = [
        Place(seat.holder, seat.role, seat.name, seat.character)
        for seat in table.roster.seats
        if seat.holder or seat.bot
    ]
    if (host := table.roster.host) and all(place.player != host for place in places):
        places.append(Place(host, None, None, None))
    return sorted(places, key=lambda place: order.get(place.player or place.name, len(order)))


def _rotated(game: AnyGame, places: Sequence[Place]) -> Sequence[Place]:
    """Each takes the role of the one before her. Bots join in only if the people all have one role."""
    playing = [place for place in places if place.role]
    people = [place for place in playing if place.player]
    circle = people if len({place.role for place in people}) > 1 else playing
    has_bot = {role.id for role in game.roles if role.has_bot}
    for step in range(1, len(circle)):
        roles = {place: circle[index - step].role for index, place in enumerate(circle)}
        bots_fit = all(place.player or role in has_bot for place, role in roles.items())
        if bots_fit and any(roles[place] != place.role for place in people):
            return [_in_role(game, place, roles.get(place, place.role)) for place in places]
    return places


def _in_role(game: AnyGame, place: Place, role: str | None) -> Place:
    """A character, and a name that the game gave her, belong to the old role."""
    if role == place.role:
        return place
    given = any(place.name in old.names for old in game.roles if old.id == place.role)
    return Place(place.player, role, None if given or place.character else place.name, None)
