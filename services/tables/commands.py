"""Running a player's command at a table."""

from domain.kernel.messages import Command
from domain.kernel.refusal import Refused
from domain.table.commands import PassSeat, Sit, TakeSeat
from domain.table.decide import decide
from domain.table.state import Actor, Table
from infra.clock import now
from infra.errors import Unavailable
from infra.postgres.appends import Conflict, RequestKey
from services.access import Visitor, may_see, no_such_table
from services.app import App
from services.errors import NotFound
from services.streams.cache import Head
from services.streams.idempotency import original_entries
from services.tables.characters import with_character
from services.tables.deadlines import settle_deadlines
from services.tables.storing import Stored, store

# Each conflict means that someone else's command went through.
MAX_ATTEMPTS = 50


def too_contended() -> Unavailable:
    return Unavailable("Too many commands are competing for this table.")


async def run_command(
    app: App, table_id: str, visitor: Visitor, command: Command, request: RequestKey | None = None
) -> Stored:
    async with app.tables.lock(table_id):
        if head := app.tables.cached(table_id):
            try:
                if (stored := await _attempt(app, head, visitor, command, request)).entries:
                    return stored
            except (Conflict, Refused, NotFound):
                pass  # The cache may be stale, or this may be a repeat. Only the database can say.
        for _ in range(MAX_ATTEMPTS):
            head = await app.tables.fresh(table_id)
            # A key is the player's, so without this her token for another table would get its reply.
            if head is None or not visitor.reaches(head):
                raise no_such_table()
            if repeat := await repeated(app, table_id, visitor, request):
                return repeat
            try:
                return await _attempt(app, head, visitor, command, request)
            except Conflict:
                continue
    raise too_contended()


async def _attempt(
    app: App, head: Head[Table], visitor: Visitor, command: Command, request: RequestKey | None
) -> Stored:
    if not await may_see(app, head, visitor) and not _is_coming_back(head, visitor, command):
        raise no_such_table()
    head = await settle_deadlines(app, head)
    if type(command) is Sit and command.character is not None:
        command = await with_character(app, head.state, visitor.player or "", command, command.character)
    elif type(command) is PassSeat and (await app.players.names([command.to]))[command.to] is None:
        raise Refused("no-such-player", "`to` must be a player's id. She finds hers at GET /v1/me.")
    actor = Actor(visitor.player)
    decision = decide(head.state, actor, command, now())
    if not decision.facts:
        return Stored(head, ())
    return await store(app, head.id, head, decision, actor, command, request)


def _is_coming_back(head: Head[Table], visitor: Visitor, command: Command) -> bool:
    """Whoever left a private table is a stranger to it, except to take her seat again."""
    if visitor.player is None or not visitor.reaches(head):
        return False
    return isinstance(command, Sit | TakeSeat) and bool(head.state.roster.takeable(visitor.player))


async def repeated(app: App, table_id: str, visitor: Visitor, request: RequestKey | None) -> Stored | None:
    entries = await original_entries(app.database, table_id, visitor.player or "", request)
    head = entries and await app.tables.at_least(table_id, entries[-1].version)
    if not head:
        return None
    if await may_see(app, head, visitor):
        return Stored(head, entries)
    # She has lost her access since. Only the command by which she gave it up is answered again.
    then = await app.tables.as_of(table_id, entries[-1].version)
    if visitor.player in then.state.roster.members:
        raise no_such_table()
    return Stored(then, entries)
