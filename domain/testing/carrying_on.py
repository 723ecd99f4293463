"""What those who stay at a table can do to finish its game, by the actions that they are offered alone."""

from collections import Counter
from collections.abc import Collection

from msgspec.structs import replace

from domain.table.bots import awaited_bot
from domain.table.commands import GiveNotice
from domain.testing.local_table import LocalTable
from domain.testing.playing import MOST_STEPS

# Once play has waited so often for an absent player, the others ask for a bot.
PATIENCE = 12


def carry_on(table: LocalTable, present: Collection[str]) -> None:
    """Plays to an outcome, with no command from anyone but `present`. They bring in nobody new."""
    waits = Counter[int]()
    for _ in range(MOST_STEPS):
        if table.status == "finished":
            return
        assert not table.roster.ended, "The table was abandoned."
        if not _step(table, [player for player in table.roster.players if player in present], waits):
            break
    raise AssertionError(f"{', '.join(present)} cannot finish a game that waits for seats {table.awaited}.")


def _step(table: LocalTable, stayers: list[str], waits: Counter[int]) -> bool:
    def anyone(type: str, **fields: object) -> bool:
        for player in stayers:
            for action in table.actions(player, type):
                if all(getattr(action.command, name) == value for name, value in fields.items()):
                    return bool(table.send(player, action.command))
        return False

    roster = table.roster
    if any(player in roster.doubted for player in stayers):
        return anyone("table.stay")
    for player, viewer in roster.players.items():
        if player not in stayers and player not in roster.doubted:
            return bool(table.send(stayers[0], GiveNotice(viewer.seat)))
    if table.status != "playing":
        return anyone("table.start") or anyone("table.resume") or _wait(table)
    if awaited_bot(table.table):
        return bool(table.move_bot())
    waits.update(table.awaited)
    tired = [seat for seat in table.awaited if waits[seat] > PATIENCE]
    # A game master can move the story on without being awaited.
    keepers = [seat for seat, role in roster.roles.items() if role == table.game.keeper and tired]
    for seat in (*(table.awaited or roster.by_number), *keepers):
        if roster.by_number[seat].player in stayers and (actions := table.actions(seat)):
            return bool(table.send(seat, actions[0].command))
    return (
        any(anyone("table.hand_to_bot", seat=seat) for seat in tired)
        or _step_up(table, stayers)
        or anyone("table.play_default")
        or _wait(table)
    )


def _step_up(table: LocalTable, stayers: list[str]) -> bool:
    """One of them takes over from a game master who has gone."""
    heir, roles = stayers[0], table.roster.roles
    for action in table.actions(heir, "table.take_seat"):
        if roles[action.command.seat] == table.game.keeper:
            return bool(table.send(heir, action.command))
    for player in stayers:
        for action in table.actions(player, "table.pass_seat"):
            if heir in action.choices["to"]["examples"]:
                return bool(table.send(player, replace(action.command, to=heir)))
    return False


def _wait(table: LocalTable) -> bool:
    return table.due is not None and bool(table.expire())
