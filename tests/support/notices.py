"""A notice lasts a minute at least, which no test should wait."""

from unittest.mock import patch

from msgspec import convert

from domain.table.commands import TABLE_COMMANDS
from domain.table.replay import union
from infra.clock import now
from services.access import Visitor
from services.tables.commands import run_command
from tests.support.in_process import within


def given_long_ago(server, table, player, command, seconds=60):
    """Stores her command as if she had sent it so long ago. The server itself runs out what it began."""

    async def send(app):
        visitor = Visitor(await app.players.grant(player.token))
        await run_command(app, table["id"], visitor, convert(command, union(TABLE_COMMANDS)))

    with patch("services.tables.commands.now", lambda: now() - seconds * 1000):
        within(server, send)
