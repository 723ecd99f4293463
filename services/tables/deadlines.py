from domain.table.commands import Expire, Extend
from domain.table.decide import decide
from domain.table.state import SERVER, Table
from domain.table.timing import next_due
from domain.table.upgrades import due_upgrade
from infra import metrics
from infra.clock import now
from services.app import App
from services.streams.cache import Head
from services.tables.storing import store

# Added to an outage, so that clients have time to reconnect.
RECONNECT_MS = 3000


async def settle_deadlines(app: App, head: Head[Table]) -> Head[Table]:
    """Applies every deadline that has passed, or extends it if no API node was up to take a move.

    First the table leaves any rules that have been withdrawn, so that nothing more is decided under them.
    """
    while upgrade := due_upgrade(head.state):
        decision = decide(head.state, SERVER, upgrade, now())
        head = (await store(app, head.id, head, decision, SERVER, upgrade)).head
    began = now()
    while (due := next_due(head.state)) is not None and due <= began and await app.uptime.is_served():
        commands: list[Expire | Extend] = [Expire()]
        if outage := app.uptime.outage_at(due):
            commands.insert(0, Extend(outage.ended_at, outage.ended_at - outage.began_at + RECONNECT_MS))
        for command in commands:
            decision = decide(head.state, SERVER, command, now())
            if decision.facts:
                head = (await store(app, head.id, head, decision, SERVER, command)).head
                if isinstance(command, Expire):
                    metrics.timer_lateness.observe((now() - due) / 1000)
                break
        else:
            raise RuntimeError(f"A deadline of {head.id} passed without effect.")
    return head
