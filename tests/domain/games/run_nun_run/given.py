from msgspec.structs import replace

from domain.games.run_nun_run.commands import Accept, Attempt, Memory
from domain.testing.local_table import LocalTable

ROLL = Attempt("Run")
PRAY = Attempt("Run", prayer=True)
MEMORY = Memory("object", "A bent crowbar")


def given(*nuns, **settings):
    """A started game with a nun for each dict of stats: `given({"heat": 9}, {})`."""
    table = LocalTable.started("run-nun-run", *["nun"] * len(nuns), **settings)
    changed = tuple(replace(nun, **stats) for nun, stats in zip(table.state.nuns, nuns, strict=True))
    table.table = replace(table.table, state=replace(table.state, nuns=changed))
    return table


def nun(table, seat=1):
    return next(nun for nun in table.view().state.nuns if nun.seat == seat)


def fates(table):
    return [nun.fate for nun in table.view().state.nuns]


def rolled(table, seat, dice, attempt=ROLL):
    """Rolls, and accepts if the roll stays open."""
    events = table.send(seat, attempt, dice)
    return events if attempt.prayer else events + table.send(seat, Accept())


def offer(table, seat, label):
    (found,) = (action for action in table.actions(seat) if action.label == label)
    return found
