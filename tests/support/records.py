"""Records of games played in memory, and a forger who holds the server's key."""

import json
from collections import deque
from functools import cache

from click.testing import CliRunner

from api.cli import main
from domain.audit.canonical import canonical
from domain.audit.reading import read_feed, read_receipts, read_record
from domain.audit.verify import verify
from domain.games import GAMES
from domain.table import commands as c
from domain.testing.local_table import LocalTable
from domain.testing.playing import play_out, random_move, seatings
from domain.testing.records import unsigned_record
from infra.signing import is_signed, new_key_pair
from tests.support.shares import pledge, share_of

KEY = new_key_pair()
CLOSED = {"rules": ("unchecked", None), "secrets": ("unchecked", None)}


class LoggedTable(LocalTable):
    def file(self):
        return signed_again(json.loads(canonical(unsigned_record(self))))

    def record(self):
        return json.loads(self.file())


@cache
def played(game_id, seed=0, *, opened=True, shares=False):
    """A random, timed game with whispers, to its end. Fork it before acting.

    With `shares` all commit, the first seat reveals, and the others let theirs lapse.
    """
    game = GAMES[game_id]
    table = LoggedTable(game, seed=seed, turn_seconds=60)
    for seat, role in enumerate(seatings(game)["some"], 1):
        table.sit(role, entropy=f"salt of a {role}", **(pledge(seat) if shares else {}))
    table.start()
    if shares:
        table.send(1, c.Reveal(share_of(1)))
    table.send(1, c.Say("A word in your ear.", 2))
    deque(play_out(table, random_move, seed), 0)
    if game.keeper and opened:
        keeper = next(seat for seat, role in table.roster.roles.items() if role == game.keeper)
        table.send(keeper, c.OpenSecrets())
    return table


def signed_again(record, key=KEY):
    body = {name: value for name, value in record.items() if name != "signature"}
    signature = {
        "algorithm": "Ed25519",
        "public_key": key.public.hex(),
        "value": key.sign(canonical(body)).hex(),
    }
    return json.dumps({**body, "signature": signature}).encode()


def renumber(record):
    """What a careful forger does after dropping or moving events."""
    public_n = 0
    for n, event in enumerate(record["events"], 1):
        public_n += event["seen_by"] is None
        event.update(n=n, public_n=public_n if event["seen_by"] is None else None)


def checked(file, *feeds, keys=(), receipts=None):
    """The checks by name."""
    kept = [read_feed(feed) for feed in feeds], read_receipts(receipts) if receipts else ()
    checks = verify(read_record(file), is_signed, keys, *kept)
    return {check.name: check for check in checks}


def not_passed(checks):
    return {name: (check.status, check.event) for name, check in checks.items() if check.status != "passed"}


def verify_exit_code(record, folder):
    """That of `vespers verify`."""
    (folder / "record.json").write_text(json.dumps(record))
    return CliRunner().invoke(main, ["verify", str(folder / "record.json")]).exit_code
