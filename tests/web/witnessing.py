"""For the tests of a browser's evidence: a player who sat down in it, and what it has stored."""

import json

from click.testing import CliRunner

from api.cli import main
from tests.support.client import Client, ok
from tests.support.servers import eventually

AGREES = "The record agrees with all"


class Game:
    """A lobby of Run, Nun, Run! whose host is at a browser."""

    def __init__(self, visit, url, player=None, **settings):
        self.player = player or Client.register(url)
        self.table = self.player.create(name="The Friday job", **settings)
        self.id = self.table["id"]
        self.path, self.place = f"/v1/tables/{self.id}", f"#/table/{self.id}"
        self.visitor = visit(self.place, player=self.player)
        self.page = self.visitor.page

    def sit(self):
        self.visitor.click("Sit down")
        return self

    def start(self):
        self.visitor.click("Start the game")
        return self

    def begin(self):
        self.sit().start().visitor.sees("Your share is in the dice")
        return self

    def move(self):
        self.page.get_by_role("region", name="Your decision").locator("button.primary").first.click()
        self.visitor.settle()

    def finish(self):
        while (view := self.player.view(self.table))["status"] == "playing":
            self.visitor.catch_up(view)
            self.move()

    def abandon(self):
        """A quick end, with one roll before it."""
        self.player.send(self.table, "rnr.roll", attempt="Run")
        self.player.send(self.table, "table.abandon")

    def reload(self):
        self.page.reload()
        self.page.locator("[data-status]").wait_for()

    def types(self):
        return [event["type"] for event in self.player.events(self.table)]

    def share(self):
        return self.player.view(self.table)["seats"][0]["share"]

    def notes(self):
        """As they are on disk."""
        script = "import('./web/evidence/storage.js').then(storage => storage.savedTables())"
        return next((notes for notes in self.page.evaluate(script) if notes["table"] == self.id), None)

    def saved_all(self):
        public = sum(event["public_n"] is not None for event in self.player.events(self.table))
        eventually(lambda: self.notes()["count"] == public)

    def evidence(self):
        return json.loads(self.visitor.download("Download my evidence"))

    def record(self):
        return ok(self.player.get(f"{self.path}/record"))

    def rewrite_replies(self, route, change):
        """Stands for a dishonest server: `change` edits each JSON reply of a route in place."""

        def rewrite(request):
            response = request.fetch()
            change(body := response.json())
            request.fulfill(response=response, json=body)

        self.page.route(f"**{self.path}/{route}*", rewrite)


def verify(folder, record, evidence=None, *options):
    """What `vespers verify --json` finds."""
    (folder / "record.json").write_text(json.dumps(record))
    (folder / "evidence.json").write_text(json.dumps(evidence))
    given = ["--evidence", str(folder / "evidence.json")] if evidence else []
    result = CliRunner().invoke(main, ["verify", "--json", str(folder / "record.json"), *given, *options])
    assert result.exit_code != 2, result.output
    return json.loads(result.output)
