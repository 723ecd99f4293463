"""For every action on offer, each control of the untouched form shows what the server will take as sent."""

import re

import pytest
from msgspec import UNSET, Struct, json
from msgspec.structs import asdict

from domain.campaign import commands as campaign_commands
from domain.games import GAMES
from domain.table.replay import union
from domain.testing.local_table import HOST, command_decoder, plain
from domain.testing.playing import SIZES, playthrough, seats
from tests.support.local_campaign import LocalCampaign
from tests.web.test_cain_page import varied_views

pytestmark = pytest.mark.long

# Draws each action's form and submits it. Returns the command sent, and by choice what its controls show.
# A control that must be filled in before the form can be sent shows null.
LOOK = """async ([cases, own]) => {
  const load = (path) => import(new URL(`web/${path}.js`, location.href));
  const paths = ["lib/dom", "lib/actions", "lib/memory", "lib/games", "games/cain/hunt", "games/cain/forms"];
  const [{ mount, h }, { actionForm }, { forgetAll }, { tableOf }, { huntOf }, { draftOf }] =
    await Promise.all(paths.map(load));
  const root = document.body.appendChild(document.createElement("div"));
  const words = (control) => {
    if (control.type === "select-one") return [control.selectedOptions[0].text];
    if (["radio", "checkbox"].includes(control.type)) {
      return control.checked ? [control.labels[0].textContent] : [];
    }
    if (control.placeholder === "One on each line") return control.value.split("\\n").filter(Boolean);
    return [control.value || control.placeholder].filter((text) => text && text !== "Optional");
  };
  const controls = (field) => [...field.querySelectorAll("input, select, textarea")];
  const shown = (field) => (field.querySelector(":invalid") ? null : controls(field).flatMap(words));
  const found = [];
  for (const { action, view } of cases) {
    let sent;
    const send = async (command) => (sent = command) && false;
    forgetAll();
    root.replaceChildren();
    const draft = own && draftOf(huntOf(tableOf(view, [], send)), { action, fixed: {} });
    const names = own ? draft.names : Object.keys(action.choices);
    const fields = () => names.map((name) => draft.control(name));
    mount(root, () => (own ? h("form", fields()) : actionForm({ send }, action)));
    await new Promise((done) => setTimeout(done));
    const form = root.querySelector("form");
    const showing = Object.fromEntries(names.map((name, index) => [name, shown(form.children[index])]));
    own ? await draft.send() : form.dispatchEvent(new Event("submit"));
    found.push({ sent: JSON.stringify(sent), showing });
  }
  return found;
}"""


def in_words(value, schema):
    """What a truthful control shows for a value. A choice left unmade is not among these words."""
    value = asdict(value) if isinstance(value, Struct) else value
    if "oneOf" in schema:
        return [option["title"] for option in schema["oneOf"] if option["const"] == value]
    if value is None or value is UNSET or value is False:
        return []
    if schema.get("format") == "player":
        return ["Someone else"]
    if "enum" in schema or "const" in schema:
        return [str(value)[0].upper() + str(value)[1:].replace("_", " ")]
    if schema["type"] == "array":
        return [word for item in value for word in in_words(item, schema["items"])]
    if schema["type"] == "object":
        return [
            word for name, part in schema["properties"].items() for word in in_words(value.get(name), part)
        ]
    return [schema["title"] if value is True else str(value)]


def distinct(views):
    """One of each action that has a form, by its wording and by the fields that its command spells out."""
    cases = {}
    for view in views:
        for action in view["actions"]:
            if action["choices"]:
                key = (re.sub(r"\d", "", action["label"]), *action["command"], *action["choices"])
                cases.setdefault(key, {"action": action, "view": view})
    return list(cases.values())


def lies(page, cases, decoder, own=False):
    found = []
    asked = cases if own else [{"action": case["action"]} for case in cases]
    for case, seen in zip(cases, page.evaluate(LOOK, [asked, own]), strict=True):
        action, meant = case["action"], decoder.decode(seen["sent"])
        for name, shown in seen["showing"].items():
            wanted = in_words(getattr(meant, name), action["choices"][name])
            if shown is not None and [w for w in shown if w != "None" or w in wanted] != wanted:
                found.append(f"{action['label']}: {name} shows {shown} and sends {wanted}")
    return found


def views_of(game):
    labels = set()
    for moment in (moment for size in SIZES[:2] for moment in playthrough(game, size)):
        for actions in (moment.view(who).actions for who in (HOST, *seats(moment))):
            yield {"actions": plain([action for action in actions if action.label not in labels])}
            labels.update(action.label for action in actions)


@pytest.mark.parametrize("game", GAMES)
def test_the_shared_form_of_every_action_of_a_game(visit, game):
    views = [*views_of(GAMES[game]), *(varied_views() if game == "cain" else ())]
    assert (cases := distinct(views))
    assert lies(visit().page, cases, command_decoder(GAMES[game])) == []


def test_a_form_that_is_not_told_a_default_is_caught(visit):
    cases = [case for case in distinct(varied_views()) if case["action"]["type"] == "cain.use_power"]
    del cases[0]["action"]["choices"]["pay"]["default"]
    found = lies(visit().page, cases[:1], command_decoder(GAMES["cain"]))
    assert found == ["Use a power: pay shows ['None'] and sends ['A mental burst']"]


def test_cains_own_forms(visit):
    assert lies(visit().page, distinct(varied_views()), command_decoder(GAMES["cain"]), own=True) == []


def test_a_campaigns_forms(visit):
    campaign = LocalCampaign()
    campaign.send("owner", campaign_commands.AdmitVeteran("Vesna", xp=4, scrip=2))
    campaign.send("owner", campaign_commands.AddClock("Doom", 6, hidden=True))
    campaign.table()
    decoder = json.Decoder(union(campaign_commands.CAMPAIGN_COMMANDS))
    assert lies(visit().page, distinct([plain(campaign.view("owner"))]), decoder) == []
