"""The record of a table that was played in memory."""

from msgspec.structs import replace

from domain.audit.canonical import canonical
from domain.audit.findings import Check
from domain.audit.reading import read_record
from domain.audit.record import Record
from domain.audit.recording import LoggedCommand, heading, steps
from domain.audit.verify import verify
from domain.table.commands import OpenSecrets
from domain.testing.local_table import TABLE_ID, LocalTable, plain


def unsigned_record(table: LocalTable) -> Record:
    log = [
        LoggedCommand(s.version, s.last_version, s.at, s.actor.player, s.actor.bot_seat, plain(s.command))
        for s in table.sent
    ]
    made = list(steps(table.table, table.entries, log))
    return replace(
        heading(TABLE_ID, table.table, table.entries),
        commands=[command for command, _ in made],
        events=[event for _, events in made for event in events],
    )


def record_checks(table: LocalTable) -> list[Check]:
    """What `vespers verify` finds in its file, apart from the signature, which takes a server's key."""
    checks = verify(read_record(canonical(unsigned_record(table))), lambda *_: False)
    return [check for check in checks if check.name != "signature"]


def require_verified(ended: LocalTable) -> None:
    """With a game master, both while her secrets are closed and once she has opened them."""
    table = ended.fork()
    if keeper := table.game.keeper:
        failed = [check for check in record_checks(table) if check.status == "failed"]
        assert not failed, failed
        keepers = [seat for seat, role in table.roster.roles.items() if role == keeper]
        if not keepers:
            return
        table.send(keepers[0], OpenSecrets())
    unproven = [check for check in record_checks(table) if check.status != "passed"]
    assert not unproven, unproven
