"""Moving an unfinished table off a withdrawn version of its rules, which is how a fix reaches it."""

from domain.kernel.audience import PUBLIC
from domain.kernel.refusal import Refused
from domain.table.commands import Upgrade
from domain.table.decision import Decision
from domain.table.events import RulesChanged
from domain.table.evolve import under_rules
from domain.table.state import Table


def due_upgrade(table: Table) -> Upgrade | None:
    game, rules = table.game, table.rules
    if not (game.replaced_by or rules.replaced_by) or table.roster.ended:
        return None
    return Upgrade(game.replaced_by or game.rules_version, rules.replaced_by or rules.version)


def as_upgraded(table: Table) -> Table:
    """The table under the rules that will judge its next command."""
    while due := due_upgrade(table):
        table = under_rules(table, due.rules_version, due.table_rules_version)
    return table


def upgrade(decision: Decision, command: Upgrade) -> None:
    """Only a step that a release declared is taken, so no record can pick the rules that suit it.

    One of the two may stay behind: its version may not have been withdrawn yet when the table moved.
    """
    table = decision.table
    game, rules = table.game, table.rules
    wanted = (command.rules_version, command.table_rules_version)
    if (
        table.roster.ended
        or wanted == (game.rules_version, rules.version)
        or command.rules_version not in (game.rules_version, game.replaced_by)
        or command.table_rules_version not in (rules.version, rules.replaced_by)
    ):
        raise Refused("no-upgrade", "No release replaces this table's rules with those.")
    decision.emit(RulesChanged(*wanted), PUBLIC)
