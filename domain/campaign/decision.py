from domain.campaign.evolve import evolve
from domain.campaign.state import Campaign
from domain.kernel.audience import NOBODY, PUBLIC, Audience
from domain.kernel.feed import Fact
from domain.kernel.messages import Command, Event


class CampaignDecision:
    """The events of one command, and the campaign as they leave it."""

    __slots__ = ("campaign", "facts", "now", "orders")

    def __init__(self, campaign: Campaign, now: int) -> None:
        self.campaign = campaign
        self.now = now
        self.facts: list[Fact] = []
        # What the server must do at the campaign's tables in the same transaction, by their ids.
        self.orders: dict[str, Command] = {}

    def emit(self, event: Event, text: str, audience: Audience = PUBLIC, quoting: str = "") -> None:
        """`quoting` is a part of `text` that is a table's own."""
        # Rewording goes through all of an event's text, and an import's unread events hold megabytes.
        fact, wording = Fact(event, audience, text), None if audience == NOBODY else self.campaign.wording
        self.facts.append(wording.fact(fact, self.campaign.called, quoting) if wording else fact)
        self.campaign = evolve(self.campaign, event)

    def name_of(self, player: str) -> str:
        return self.campaign.names.get(player, "a guest")
