"""Four novices and the guards, all bots. The spectator learns the secrets when everyone does: at the end."""

from api.cli.demo.client import Json
from api.cli.demo.stage import Stage
from api.cli.terminal import heading, say

_COLOURS = {"notr.noise": "yellow", "notr.seen": "magenta", "notr.caught": "red", "notr.came_home": "green"}
_UNTOLD = {
    "table.seated",
    "table.started",
    "table.finished",
    "notr.submitted",
    "notr.tokens_removed",
    "notr.revealed",
}


def play(stage: Stage) -> None:
    stage.lay_table()
    stage.add_bots("novice", 4)
    stage.add_bots("guard", 1)
    stage.start()
    for event in stage.follow():
        data = event["data"]
        if event["type"] == "notr.phase_began":
            if data["phase"] == "novices":
                heading(f"Turn {data['turn']}{', second move' if data['part'] > 1 else ''}")
        elif event["type"] not in _UNTOLD and data.get("heard") != []:
            stage.narrate(event, _COLOURS.get(event["type"]))
    _tell_ending(stage.view())


def _tell_ending(view: Json) -> None:
    names = {seat["seat"]: seat["name"] for seat in view["seats"]}
    heading("The log sheets")
    for story in view["state"]["revealed"]:
        wish, used = story["wish"], [line["turn"] for line in story["log"] if "blessing" in line]
        blessing = story["blessing"].capitalize()
        say(
            f"{names[story['seat']]} wished for {wish['name']} on {wish['item']}, with its key on "
            f"{wish['key']}, and {f'used {blessing} in turn {used[0]}' if used else f'kept {blessing}'}.",
            colour="cyan",
        )
        say(" / ".join([str(story["cell"]), *map(_line, story["log"])]))
    heading(view["outcome"]["text"])


def _line(line: Json) -> str:
    way = " ".join(map(str, line["path"])) or ("still" if line["pace"] else "back to her cell")
    notes = [*line.get("took", ()), *(["caught"] if line.get("caught") else [])]
    return f"{way} ({', '.join(notes)})" if notes else way
