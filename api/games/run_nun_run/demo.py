"""Three bots run for it. The crime is kept for the very end."""

from api.cli.demo.client import Json
from api.cli.demo.stage import Stage
from api.cli.terminal import heading, say

_COLOURS = {"rnr.remembered": "cyan", "rnr.escaped": "green", "rnr.caught": "red", "rnr.damned": "red"}
_TOLD_ELSEWHERE = {"table.seated", "table.started", "table.finished", "rnr.crime_revealed", "rnr.confessed"}


def play(stage: Stage) -> None:
    stage.lay_table()
    stage.add_bots("nun", 3)
    stage.start()
    for event in stage.follow():
        if event["type"] == "rnr.round_began":
            heading(f"Round {event['data']['round']}")
        elif event["type"] not in _TOLD_ELSEWHERE:
            stage.narrate(event, _COLOURS.get(event["type"]))
    _tell_ending(stage.view())


def _tell_ending(view: Json) -> None:
    names = {seat["seat"]: seat["name"] for seat in view["seats"]}
    nuns, facts = view["state"]["nuns"], view["state"]["facts"]
    heading("How it ended")
    for nun in nuns:
        soul = f"DAMNATION {nun['damnation']} of {nun['max_damnation']}"
        say(f"{names[nun['seat']]}: {nun['fate']}, with HEAT {nun['heat']} and {soul}.")
    heading("The crime: what have they done?")
    for number, fact in enumerate(facts, 1):
        say(f"{number}. {fact['text']} ({names[fact['seat']]})", colour="cyan")
    for nun in nuns:
        if nun["confession"]:
            say(f"{names[nun['seat']]} confesses: “{nun['confession']}”")
