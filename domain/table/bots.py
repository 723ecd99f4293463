import hmac

from domain.kernel.feed import Position
from domain.kernel.game import Chance, Viewer
from domain.kernel.messages import Command
from domain.table.state import Table
from domain.table.view import awaited


def awaited_bot(table: Table) -> int | None:
    bots = table.roster.bots
    return min(bots.intersection(awaited(table)), default=None) if bots else None


def bot_seed(table: Table, position: Position, seat: int) -> bytes:
    """Unguessable by the other players, yet the same in every run of a practice table."""
    return hmac.digest(table.seeds.keys.rolls, f"bot:{seat}:{position.n(seat)}".encode(), "sha256")


def bot_command(table: Table, seat: int, chance: Chance) -> Command:
    """A bot is handed its seat's view and nothing more."""
    viewer = Viewer(seat, table.roster.roles[seat])
    return table.game.bot(table.game.view(table.state, viewer, table.clock), viewer, table.options, chance)
