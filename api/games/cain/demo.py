"""The Lost Property Office: a short hunt, told as a spectator sees it. The dice are real."""

from itertools import cycle

from api.cli.demo.client import Client, Json
from api.cli.demo.stage import Stage
from api.cli.terminal import heading, say

_COLOURS = {
    "cain.rolled": "cyan",
    "cain.tag_filled": "yellow",
    "cain.trauma_discovered": "magenta",
    "cain.countered": "magenta",
    "cain.injured": "red",
    "cain.anomaly_defeated": "green",
    "table.finished": "green",
}
_UNTOLD = {"table.seated", "table.started", "cain.admin_seated", "cain.closed"}

_QUESTIONS = ["Who ran the office?", "What did nobody come back for?", "Why does it keep the last train?"]
_ANSWERS = [
    "Edith Rook, for thirty-one years.",
    "Edith herself. She was left on platform 4 at the age of six.",
    "Her mother said that she would be on it.",
]
# For each executioner: her best skill, and how she fights.
_FIGHTERS = {
    "Wren": ("force", "Wade in with skin like iron"),
    "Marlow": ("investigation", "Read each lost thing's past back into it"),
    "Ash": ("covert", "Step out of its own shadow"),
}
_BLOWS = ("A thousand umbrellas open at once.", "Suitcases snap like jaws.", "Odd gloves find a throat.")


class _Hunt:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.admin = stage.add_player("admin")
        self.team = {name: stage.add_player("executioner", name=name) for name in _FIGHTERS}

    def do(self, player: Client, command: str, **fields: object) -> Json:
        """Returns the state as the sender then sees it."""
        state: Json = self.stage.send(player, {"type": f"cain.{command}", **fields})["view"]["state"]
        for event in self.stage.news():
            self.tell(event)
        return state

    def tell(self, event: Json) -> None:
        if event["type"] == "cain.scene_began":
            heading(event["text"])
        elif event["type"] not in _UNTOLD:
            self.stage.narrate(event, _COLOURS.get(event["type"]))

    def roll(self, player: Client, **judgement: object) -> Json:
        (roll,) = self.do(self.admin, "judge", **judgement)["rolls"]
        sources = ", ".join(f"{source['dice']} from {source['kind']}" for source in roll["pool"]["sources"])
        say(f"(The pool: {sources}. The odds: {roll['odds']['fraction']}.)")
        result: Json = self.do(player, "roll")["results"][-1]
        return result

    def answer_what_is_due(self) -> None:
        """Such as an overflow, after too many powers paid with strain."""
        for player in self.team.values():
            for action in self.stage.view(player)["actions"][:1]:
                if action["type"] == "cain.face_overflow":
                    self.do(player, "face_overflow", resist=True)


def play(stage: Stage) -> None:
    stage.lay_table(name="The Lost Property Office")
    hunt = _Hunt(stage)
    hunt.do(hunt.admin, "describe_anomaly", anomaly_type="Hoarder", questions=_QUESTIONS)
    hunt.do(hunt.admin, "prepare", cat=1, answers=_ANSWERS, palace="Endless shelves, behind the hatch.")
    stage.start()
    hunt.do(hunt.admin, "scene", title="Halden Street station, where commuters keep going missing")
    _search(hunt)
    hunt.do(hunt.admin, "scene", kind="execution", palace=True, title="The shelves go up for ever")
    hunt.do(hunt.admin, "reveal", secret="cat")
    _fight(hunt)
    hunt.do(hunt.admin, "scene", kind="exfiltration", title="Out along the tracks, before the first train")
    hunt.answer_what_is_due()
    hunt.do(hunt.admin, "end_hunt", ending="executed", agenda=[2, 3])
    hunt.answer_what_is_due()


def _search(hunt: _Hunt) -> None:
    admin, team = hunt.admin, hunt.team
    hunt.do(team["Marlow"], "declare", intent="Go through the ledgers", skill="investigation", team=[2, 4])
    hunt.do(team["Wren"], "join")
    hunt.do(team["Ash"], "join")
    if not hunt.roll(team["Marlow"], bonus=1)["successes"]:
        hunt.do(admin, "consequence", kind="time", text="They find the page, but it takes until midnight.")
    hunt.do(admin, "reveal", secret="answer-2")
    hunt.do(admin, "set_tag", name="The shutters come down", length=2, every_seconds=1)
    for event in hunt.stage.follow():
        hunt.tell(event)
        if event["type"] == "cain.tag_filled":
            break
    hunt.do(admin, "reveal", secret="palace")


def _fight(hunt: _Hunt) -> None:
    blows = cycle(_BLOWS)
    for name, player in cycle(hunt.team.items()):
        skill, intent = _FIGHTERS[name]
        state = hunt.stage.view()["state"]
        sheet = next(one for one in state["executioners"] if one["name"] == name)
        power = "burst" if sheet["bursts"] else "strain"
        hunt.do(player, "declare", intent=intent, skill=skill, tag="execution", power=power)
        hunt.roll(player, bonus=2)
        if hunt.stage.view()["state"]["anomaly"]["presence"] == "defeated":
            return
        if not state["anomaly"]["traumas"][1]["used"]:
            hunt.do(player, "counter", trauma=2)
        hunt.do(hunt.admin, "react", kind="attack", text=next(blows), nonlethal=sheet["injuries"] >= 2)
