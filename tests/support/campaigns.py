"""Campaigns over HTTP."""

import json

from tests.support.client import Client, ok


class Member(Client):
    """A client with a campaign in mind."""

    @classmethod
    def found(cls, url):
        owner = cls.register(url, "Owner")
        owner.campaign = ok(owner.post("/v1/campaigns", {"name": "Lent"}))["id"]
        return owner

    def invite(self, name="Ada"):
        member = Member.register(self.url, name)
        member.campaign = self.campaign
        ok(member.post(f"{self.path}/members", {"invite": self.look()["invite"], "name": name}))
        return member

    def at(self, url):
        member = Member(url, self.token, self.id)
        member.campaign = self.campaign
        return member

    @property
    def path(self):
        return f"/v1/campaigns/{self.campaign}"

    def look(self):
        return ok(self.get(self.path))

    def try_to(self, verb, key=None, **fields):
        return self.post(f"{self.path}/commands", {"type": f"campaign.{verb}", **fields}, key)

    def do(self, verb, key=None, **fields):
        return ok(self.try_to(verb, key, **fields))

    def try_import(self, file, key=None, **params):
        """`file` is bytes, or what to write as JSON."""
        content = file if isinstance(file, bytes) else json.dumps(file).encode()
        headers = {"Idempotency-Key": key} if key else None
        return self.request("POST", f"{self.path}/imports", content=content, params=params, headers=headers)

    def bring(self, file, key=None, **params):
        return ok(self.try_import(file, key, **params))

    def library(self, **params):
        return ok(self.get(f"{self.path}/library", **params))["items"]

    def lay(self, game="run-nun-run", **settings):
        return self.create(game, campaign=self.campaign, **settings)

    def try_seat(self, table, role="nun", key=None, **fields):
        """Without the table's invite."""
        return self.post(f"/v1/tables/{table['id']}/seats", {"role": role, **fields}, key)

    def seat(self, table, role="nun", **fields):
        return ok(self.try_seat(table, role, **fields))

    def page(self, after="0", **params):
        return ok(self.get(f"{self.path}/events", after=after, **params))

    def feed(self, after="0", limit=1000, **params):
        events = []
        while (page := self.page(after, limit=limit, **params))["events"]:
            events += page["events"]
            after = page["cursor"]
        return events

    def add_character(self, name="Vesna"):
        return self.do("add_character", name=name)["events"][0]["data"]["character"]

    def character(self, character_id):
        return next(character for character in self.look()["characters"] if character["id"] == character_id)


def at_table(events, table):
    """The events of one table, in the shape that its own feed gives."""
    shared = [event for event in events if event["table"] == table["id"]]
    return [{k: v for k, v in event.items() if k not in ("campaign", "feed")} for event in shared]


# The Admin's commands from the briefing to an executed anomaly.
EXECUTION = (
    {"type": "cain.scene", "kind": "execution", "palace": True},
    {"type": "cain.slash", "tag": "execution", "count": 20},
    {"type": "cain.fill_execution"},
    {"type": "cain.scene", "kind": "exfiltration"},
    {"type": "cain.end_hunt", "ending": "executed"},
)


def hunt_until_its_last_command(admin, player, character, **settings):
    """Returns the table, and the Admin's command that would end it in an execution."""
    table = admin.lay("cain", **settings)
    admin.seat(table, "admin")
    player.seat(table, "executioner", character=character)
    admin.send(table, "table.start")
    for command in EXECUTION[:-1]:
        admin.send(table, command)
    return table, EXECUTION[-1]
