"""The versions of the table's own rules: votes, seats and deadlines. Each game has versions of its own."""

from msgspec import Struct


class TableRules(Struct, frozen=True):
    """The first version's numbers and switches are the defaults, so a new version names what it changes."""

    version: int = 1
    # Withdraws this version, as for a security fix: its unfinished tables move on to that one, by an event.
    replaced_by: int | None = None
    misses_before_pause: int = 3
    most_spectators: int = 100


TABLE_RULES = {rules.version: rules for rules in (TableRules(),)}
