"""A notice lasts a minute at least, which no test should wait."""

from unittest.mock import patch

from msgspec import convert

from domain.table.commands import TABLE_COMMANDS
from domain.table.replay import union
from domain.table.timing import next_due
from infra.clock import now
from services.access import Visitor
from services.tables.commands import run_command
from services.tables.deadlines import settle_deadlines
from tests.support.in_process import within


def given_long_ago(server, table, player, command, seconds=60):
    """Stores her command as if she had sent it so long ago. The server itself runs out what it began."""

    async def send(app):
        visitor = Visitor(await app.players.grant(player.token))
        await run_command(app, table["id"], visitor, convert(command, union(TABLE_COMMANDS)))

    with patch("services.tables.commands.now", lambda: now() - seconds * 1000):
        within(server, send)


def run_out(server, table):
    """Ends the next notice at the table, as a worker will when its time comes."""

    async def settle(app):
        head = await app.tables.fresh(table["id"])
        with patch("services.tables.deadlines.now", lambda: next_due(head.state)):
            await settle_deadlines(app, head)

    within(server, settle)
