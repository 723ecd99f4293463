"""A campaign in memory, on the real rules. `owner`, `master`, `ada` and `bea` belong to it."""

from domain.campaign import commands as c
from domain.campaign.clocks import next_due, tick
from domain.campaign.decide import create, decide
from domain.campaign.decision import CampaignDecision
from domain.campaign.evolve import replay
from domain.campaign.snapshot import packed_campaign, unpacked_campaign
from domain.campaign.tables import concerns_campaign, follow
from domain.campaign.view import campaign_view
from domain.kernel.feed import Position, number, visible
from domain.table.commands import Amend
from domain.table.decide import decide as decide_at_table
from domain.table.state import SERVER
from domain.testing.local_table import START, LocalTable, plain


class LocalCampaign:
    def __init__(self):
        self.now = START
        self.entries = []
        self.tables = {}
        self.store(create("owner", c.Create("Lent"), b"key", self.now))
        for player in ("master", "ada", "bea"):
            self.send(player, c.Join(player.capitalize()))
        self.send("owner", c.SetRole("master", "game_master"))

    def store(self, decision):
        self.state = decision.campaign
        self.entries += number(decision.facts, self.entries[-1] if self.entries else Position(), self.now)
        assert replay(None, self.entries) == self.state == unpacked_campaign(packed_campaign(self.state))
        return [fact.event for fact in decision.facts]

    def send(self, player, command):
        """What it makes is called after its name: `clk_Doom`, `chr_Vesna`."""
        reached = {table_id: table.table for table_id, table in self.tables.items()}
        decision = decide(self.state, player, command, self.now, getattr(command, "name", ""), reached)
        amending = {table_id: order for table_id, order in decision.orders.items() if type(order) is Amend}
        for table_id, order in amending.items():
            decide_at_table(reached[table_id], SERVER, order, self.now)  # Its refusal refuses the whole.
        events = self.store(decision)
        for table_id, order in amending.items():
            self.tables[table_id].serve(order)
        return events

    def tick_at(self, seconds):
        self.now = START + round(seconds * 1000)
        decision = CampaignDecision(self.state, self.now)
        tick(decision)
        return self.store(decision)

    @property
    def due_in_seconds(self):
        due = next_due(self.state)
        return due and (due - START) / 1000

    def view(self, player):
        return campaign_view("campaign", self.state, self.entries[-1], player, {})

    def all_seen_by(self, player):
        return plain([self.view(player), visible(self.entries, "campaign", self.state.feed_of(player))])

    def table(self, game="run-nun-run", host="master", **settings):
        table_id = f"table-{len(self.tables) + 1}"
        self.tables[table_id] = TableInCampaign(self, table_id, game, host=host, **settings)
        return self.tables[table_id]


class TableInCampaign(LocalTable):
    def __init__(self, campaign, table_id, game, **settings):
        self.campaign, self.id, self.table = campaign, table_id, None
        super().__init__(game, campaign="campaign", **settings)

    def _store(self, actor, command, decision):
        if concerns_campaign(self.table, decision.table):
            followed = CampaignDecision(self.campaign.state, self.campaign.now)
            follow(followed, self.id, self.table, decision.table)
            assert followed.facts, "An append needs an event."
            self.campaign.store(followed)
        return super()._store(actor, command, decision)
