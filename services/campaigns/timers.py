from contextlib import suppress

from domain.campaign.clocks import next_due, tick
from domain.campaign.commands import Tick
from domain.campaign.decision import CampaignDecision
from domain.campaign.state import Campaign
from infra import metrics
from infra.clock import now
from infra.postgres.appends import Conflict
from services.app import App
from services.streams.cache import Head
from services.streams.changes import campaign_change


async def settle_timers(app: App, head: Head[Campaign]) -> Head[Campaign]:
    due, decision = next_due(head.state), CampaignDecision(head.state, now())
    if due is None or due > decision.now:
        return head
    tick(decision)
    stored = await app.store.commit(campaign_change(app.campaigns, head.id, head, decision, None, Tick()))
    metrics.timer_lateness.observe((decision.now - due) / 1000)
    return stored.head


async def run_timers(app: App, campaign_id: str) -> None:
    async with app.campaigns.lock(campaign_id):
        if head := await app.campaigns.fresh(campaign_id):
            # The append that won has ended the lease, so a timer that is still due comes round again.
            with suppress(Conflict):
                await settle_timers(app, head)
