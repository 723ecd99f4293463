"""The versions of the table's own rules: votes, seats and deadlines. Each game has versions of its own."""

from msgspec import Struct


class TableRules(Struct, frozen=True):
    """The first version's numbers and switches are the defaults, so a new version names what it changes."""

    version: int = 1
    # Withdraws this version, as for a security fix: its unfinished tables move on to that one, by an event.
    replaced_by: int | None = None
    misses_before_pause: int = 3
    most_spectators: int = 100
    # A held seat passes against its holder only after notice. The commands about notices come with this.
    gives_notice: bool = False
    # The notice to a player at a table that has no `notice_seconds`.
    usual_notice_seconds: int = 24 * 3600
    # Moves can be taken back.
    has_undo: bool = False


TABLE_RULES = {
    rules.version: rules
    for rules in (TableRules(replaced_by=2), TableRules(version=2, gives_notice=True, has_undo=True))
}
