"""Running a player's command at a table."""

from functools import partial

from msgspec.structs import replace

from domain.kernel.messages import Command
from domain.kernel.refusal import Refused
from domain.table.commands import PassSeat, Sit, TakeSeat
from domain.table.decide import decide
from domain.table.events import Seated
from domain.table.notices import answer_implied
from domain.table.state import Actor, Table
from domain.table.view import table_view
from infra.clock import now
from infra.postgres.appends import Conflict, RequestKey
from services.access import Visitor, may_see, no_such_table
from services.admission.blank_text import require_text
from services.admission.names import require_own_seat_name
from services.app import App
from services.errors import NotFound
from services.streams import idempotency
from services.streams.cache import Head
from services.streams.retrying import retry_on_conflict
from services.streams.storing import Stored
from services.tables.deadlines import settle_deadlines
from services.tables.in_campaign import with_authority, with_character
from services.tables.storing import store


async def run_command(
    app: App, table_id: str, visitor: Visitor, command: Command, request: RequestKey | None = None
) -> Stored[Table]:
    async with app.tables.lock(table_id):
        if head := app.tables.cached(table_id):
            try:
                if (stored := await _attempt(app, head, visitor, command, request)).entries:
                    return stored
            except (Conflict, Refused, NotFound):
                pass  # The cache may be stale, or this may be a repeat. Only the database can say.
        return await retry_on_conflict(partial(_afresh, app, table_id, visitor, command, request), "table")


async def _afresh(
    app: App, table_id: str, visitor: Visitor, command: Command, request: RequestKey | None
) -> Stored[Table]:
    head = await app.tables.fresh(table_id)
    # A key is the player's, so without this her token for another table would get its reply.
    if head is None or not visitor.reaches(head):
        raise no_such_table()
    repeat = await repeated(app, table_id, visitor, request)
    return repeat or await _attempt(app, head, visitor, command, request)


async def _attempt(
    app: App, head: Head[Table], visitor: Visitor, command: Command, request: RequestKey | None
) -> Stored[Table]:
    if not await may_see(app, head, visitor) and not _is_coming_back(head, visitor, command):
        raise no_such_table()
    head, actor = await settle_deadlines(app, head), Actor(visitor.player)
    if head.state.roster.doubted and (answer := answer_implied(head.state, actor.player, command)):
        head = (await store(app, head.id, head, decide(head.state, actor, answer, now()), actor, answer)).head
    require_text(command, lambda: table_view(head.id, head.state, head.position, visitor.player, {}).actions)
    if type(command) is Sit:
        if head.state.started_at is not None and visitor.is_invited(head.state):
            command = replace(command, invited=True)
        if command.character is not None:
            command = await with_character(app, head.state, visitor.player or "", command, command.character)
    elif type(command) is PassSeat:
        if (await app.players.names([command.to]))[command.to] is None:
            raise Refused("no-such-player", "`to` must be a player's id. She finds hers at GET /v1/me.")
        command = await with_authority(app, head.state, visitor.player or "", command)
    decision = decide(head.state, actor, command, now())
    if not decision.facts:
        return Stored(head, ())
    if decision.table.roster is not head.state.roster:
        require_own_seat_name(head.state, decision.facts)
        if type(command) is Sit and not any(type(fact.event) is Seated for fact in decision.facts):
            # No game has checked this sheet, and a huge number in it would spoil a browser's signature check.
            command = replace(command, sheet=None)
    return await store(app, head.id, head, decision, actor, command, request)


def _is_coming_back(head: Head[Table], visitor: Visitor, command: Command) -> bool:
    """Whoever left a private table is a stranger to it, except to take her seat again."""
    if visitor.player is None or not visitor.reaches(head):
        return False
    return isinstance(command, Sit | TakeSeat) and bool(head.state.roster.takeable(visitor.player))


async def repeated(
    app: App, table_id: str, visitor: Visitor, request: RequestKey | None
) -> Stored[Table] | None:
    return await idempotency.repeated(
        app.tables,
        table_id,
        visitor.player or "",
        request,
        may_see=lambda head: may_see(app, head, visitor),
        members=lambda table: table.roster.admitted,
        not_found=no_such_table,
    )
