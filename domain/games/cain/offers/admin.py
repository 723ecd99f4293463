"""The Admin's actions. The first answers what is waiting or, with nothing waiting, moves the hunt along."""

from domain.games.cain import admin_commands as a
from domain.games.cain import commands as c
from domain.games.cain import terms as t
from domain.games.cain.career import Ending
from domain.games.cain.offers.admin_rolls import roll_actions, threat_actions
from domain.games.cain.offers.forms import Labels, form, only_values, remembered
from domain.games.cain.rules.secrets import ANSWERS
from domain.games.cain.versions import Rules
from domain.games.cain.view import SecretsView, View
from domain.games.cain.words import listed, short
from domain.kernel.actions import Action

# After this many declarations, the next scene is offered first even while rolls are waiting.
LONG_SCENE = 60

_NOTE = form("Write a note", a.Note("Remember this."), "secrets", private=True)
_BEGIN_SESSION = form("Begin the next session", a.BeginSession(), "hunt")
_TENSION_MOVE = form("Make a tension move", a.TensionMove(), "hunt", due=True)
_TELL_FULL = form("The execution tag is full: tell the table", a.FillExecution(), "anomaly", due=True)
_RULE_FULL = form("Rule the execution tag full", a.FillExecution(), "anomaly", warning="It is not full yet.")
_DICE = [
    form("Make a fate roll", a.FateRoll(), "dice", "secret"),
    form("Make a secret fate roll", a.FateRoll(secret=True), "dice", "secret", private=True),
    form("Roll d3s", a.RollD3(), "dice"),
]
_SET_TAG = form("Set out a tag", a.SetTag("Trouble", 4), "clocks", "hidden")
_HIDE_TAG = form(
    "Set out a hidden tag", a.SetTag("Trouble", 4, hidden=True), "clocks", "hidden", private=True
)
_MISTAKE = "A slip in the books."
_ANSWERS = {number: key for key, number in ANSWERS.items()}
_DOOR = {
    False: form("Open the door to a latecomer", a.OpenDoor(), "hunt", "open"),
    True: form("Close the door", a.OpenDoor(False), "hunt", "open"),
}


def actions(view: View, secrets: SecretsView, seat: int, rules: Rules) -> list[Action]:
    anomaly = view.anomaly
    questions = tuple([trauma.question for trauma in anomaly.traumas])
    writing = _writing(anomaly.type, questions, secrets.cat, anomaly.cat_public)
    names = {one.seat: one.name for one in view.executioners}
    everyone = tuple(names.items())
    if not view.session:
        return writing + _correct_sheet(everyone) * rules.living_table
    slow = _move_on(tuple({w.seat: names[w.seat] for w in view.waiting if w.seat != seat}.items()))
    if view.ending:
        return [*slow, _NOTE]
    living = tuple([(one.seat, one.name) for one in view.executioners if one.fate == "alive" and not one.out])
    due, later = roll_actions(view, names, living)
    if secrets.execution_full:
        due.insert(0, _TELL_FULL)
    elif anomaly.presence == "confronted":
        later.append(_RULE_FULL)
    due += [_TENSION_MOVE for wait in view.waiting if wait.question == "tension_move"]
    onward = _onward(view, names, living, rules)
    return [
        *(onward + due if view.scene.declarations > LONG_SCENE else due + onward),
        *later,
        *threat_actions(view),
        *slow,
        *_DICE,
        *_clocks(view),
        *_reveal(view, secrets, everyone, rules),
        *writing,
        *_sheets(everyone, living),
        *_burdens(view),
        *(_living_table(view, secrets, everyone, living) if rules.living_table else ()),
    ]


def _onward(view: View, names: dict[int, str], living: Labels, rules: Rules) -> list[Action]:
    unfinished = bool(view.rolls) or any(wait.question == "consequences" for wait in view.waiting)
    dropped = _dropped(unfinished, tuple([names[one.seat] for one in view.results if one.may_react]))
    found = []
    if view.endings:
        dead = len(view.fallen) + sum([one.fate == "dead" for one in view.executioners])
        agenda, bold = [
            living if view.in_session else _unrewarded(view, why) * rules.late_xp
            for why in (t.FOR_AGENDA, t.FOR_BOLD_ITEM)
        ]
        found.append(_end_hunt(tuple(view.endings), dead, agenda, bold, dropped))
    if not view.in_session:
        return [*found, _BEGIN_SESSION]
    return found + _scenes(view.scene.kind, view.anomaly.presence, dropped, living)


def _unrewarded(view: View, reason: str) -> Labels:
    """Those who played the last session, and were not given this XP for it."""
    played = [one for one in view.executioners if one.fate == "alive" and one.earned]
    return tuple((one.seat, one.name) for one in played if reason not in one.earned)


@remembered
def _dropped(unfinished: bool, owed: tuple[str, ...]) -> str:
    reaction = [f"The reaction owed to {listed(dict.fromkeys(owed))} is dropped."] if owed else []
    return " ".join(["Rolls under way are dropped."] * unfinished + reaction)


@remembered
def _end_hunt(endings: tuple[Ending, ...], dead: int, agenda: Labels, bold: Labels, dropped: str) -> Action:
    return form(
        "End the hunt",
        a.EndHunt(endings[0]),
        "hunt",
        warning=f"The survivors are paid, and the table ends. {dropped}".strip(),
        ending=only_values(a.EndHunt, "ending", *endings),
        bodies=tuple((count, str(count)) for count in range(dead + 1)) if dead else (),
        agenda=agenda,
        bold=bold,
    )


@remembered
def _scenes(kind: t.SceneKind, presence: t.Presence, dropped: str, living: Labels) -> list[Action]:
    if kind == "briefing":
        label, command = "Arrive at the hunt", a.NextScene()
    elif kind == "exfiltration" or presence == "retreated":
        label, command = "Next scene: back to the hunt", a.NextScene()
    elif kind == "execution" or presence == "defeated":
        label, command = "Next scene: exfiltration", a.NextScene("exfiltration")
    else:
        label, command = "Next scene: the execution", a.NextScene("execution", palace=True)
    ways = [(label, command)]
    if kind in ("investigation", "conflict"):
        ways.append(("Next scene: investigation", a.NextScene()))
    if kind == "investigation":
        ways.append(("Next scene: conflict", a.NextScene("conflict")))
    possible = ("investigation", "conflict", "exfiltration", *["execution"] * (presence != "defeated"))
    kinds = only_values(a.NextScene, "kind", *possible)
    warning = dropped or None
    return [
        *(form(label, command, "hunt", warning=warning, kind=kinds) for label, command in ways),
        form("End the session", a.EndSession(), "hunt", warning=warning, agenda=living, bold=living),
    ]


@remembered
def _move_on(slow: Labels) -> list[Action]:
    return [form("Stop waiting for someone", a.MoveOn(slow[0][0]), "hunt", seat=slow)] if slow else []


@remembered
def _writing(kind: str, questions: tuple[str, ...], cat: int, cat_public: bool) -> list[Action]:
    found = [
        form("Describe the anomaly", a.Describe(kind, questions), "anomaly"),
        form("Prepare its secrets", a.Prepare(cat), "anomaly", "cat" * cat_public, private=True),
        _NOTE,
    ]
    return found + [form("Correct its CAT", a.CorrectCat(cat, _MISTAKE), "anomaly")] * cat_public


def _clocks(view: View) -> list[Action]:
    clocks = [*view.tags, view.pressure, view.tension, view.anomaly.execution]
    facts = tuple([(one.id, one.name, one.slashes == one.length, one.timer) for one in clocks])
    return _clock_actions(facts, view.scene.builds_tension, view.anomaly.presence)


@remembered
def _clock_actions(
    facts: tuple[tuple[str, str, bool, str | None], ...], builds_tension: bool, presence: t.Presence
) -> list[Action]:
    hidden = sum(tag.startswith(t.HIDDEN) for tag, *_ in facts)
    found = [_SET_TAG] * (len(facts) - 3 - hidden < t.MOST_TAGS) + [_HIDE_TAG] * (hidden < t.MOST_TAGS)
    every = tuple((tag, f"{name} (hidden)" if tag.startswith(t.HIDDEN) else name) for tag, name, *_ in facts)
    done = {tag for tag, _, full, _ in facts if (presence == "defeated" if tag == t.EXECUTION else full)}
    still = {*[t.TENSION] * (not builds_tension), *[t.EXECUTION] * (presence != "confronted")}
    unfilled = tuple(one for one in every if one[0] not in done)
    timers = {tag: timer for tag, _, _, timer in facts if timer}
    running = tuple(one for one in every if timers.get(one[0]) in ("running", "held"))
    paused = tuple(one for one in every if timers.get(one[0]) == "paused")
    for label, among, make in (
        ("Slash a clock", tuple(one for one in unfilled if one[0] not in still), a.Slash),
        ("Put a clock on a timer", unfilled, lambda tag: a.SetTimer(tag, 60)),
        ("Pause a timer", running, lambda tag: a.ControlTimer(tag, "pause")),
        ("Resume a timer", paused, lambda tag: a.ControlTimer(tag, "resume")),
        ("Stop a timer", running + paused, lambda tag: a.ControlTimer(tag, "stop")),
        ("Clear a tag", every[:-3], a.ClearTag),
        ("Correct a clock", every, lambda tag: a.CorrectClock(tag, 0, _MISTAKE)),
    ):
        if among:
            first = among[0][0]
            found.append(
                form(label, make(first), "clocks", "do", private=first.startswith(t.HIDDEN), tag=among)
            )
    return found


def _reveal(view: View, secrets: SecretsView, everyone: Labels, rules: Rules) -> list[Action]:
    # An answer that she has rewritten can be revealed again.
    untold = [item.id for item in secrets.items if not item.public] if rules.corrections_clear else ()
    held = [
        (_ANSWERS[one.number], one.question)
        for one in view.anomaly.traumas
        if not one.discovered or _ANSWERS[one.number] in untold
    ]
    held += [(item.id, item.text) for item in secrets.items if not item.public and item.kind != "answer"]
    hidden = [(tag.id, tag.name) for tag in view.tags if tag.hidden]
    held += hidden if len(view.tags) - len(hidden) < t.MOST_TAGS else []
    held += [] if view.anomaly.cat_public else [("cat", "")]
    return _reveal_actions(tuple(held), everyone)


@remembered
def _reveal_actions(held: Labels, everyone: Labels) -> list[Action]:
    def label(key: str, text: str) -> str:
        kind = key.partition("-")[0].replace("hidden", "hidden tag").replace("answer", "the answer to")
        return "The anomaly's CAT" if key == "cat" else f"{kind.capitalize()}: {short(text, 60)}"

    labels = tuple((key, label(key, text)) for key, text in held)
    return (
        [form("Reveal a secret", a.Reveal(held[0][0]), "secrets", to=everyone, secret=labels)] if held else []
    )


@remembered
def _sheets(everyone: Labels, living: Labels) -> list[Action]:
    if not everyone:
        return []
    first = everyone[0][0]
    found = [
        form("Correct a sheet", a.Correct(first, "stress", 0, _MISTAKE), "sheets", seat=everyone),
        form(
            "Rule someone alive, dead or lost",
            a.CorrectFate(first, "alive", _MISTAKE),
            "sheets",
            seat=everyone,
        ),
    ]
    if living:
        command = a.Impose(living[0][0], "stress", "A danger that was plain to see.")
        found.insert(0, form("Give harm or trouble", command, "sheets", seat=living))
    return found


def _burdens(view: View) -> list[Action]:
    found = []
    for one in view.executioners:
        if one.fate == "alive" and (one.hooks or one.afflictions or one.conditions):
            full = tuple([hook.name for hook in one.hooks if hook.slashes >= t.HOOK_LENGTH])
            burdens = (*[hook.name for hook in one.hooks], *one.afflictions, *one.conditions)
            found += _burden_actions(one.seat, one.name, burdens, full)
    return found


@remembered
def _burden_actions(seat: int, name: str, burdens: tuple[str, ...], full: tuple[str, ...]) -> list[Action]:
    lift = a.Lift(seat, burdens[0], "The situation has changed.")
    found = [form(f"Lift something from {name}", lift, "sheets", "seat", name=tuple((b, b) for b in burdens))]
    if full:
        hooks = tuple((hook, hook) for hook in full)
        found.insert(
            0, form(f"Cash in {name}'s hook", a.CashHook(seat, full[0]), "sheets", "seat", hook=hooks)
        )
    return found


def _living_table(view: View, secrets: SecretsView, everyone: Labels, living: Labels) -> list[Action]:
    out = tuple([(one.seat, one.name) for one in view.executioners if one.out and one.fate == "alive"])
    if undecided := [one.seat for one in view.executioners if one.dying or one.overflowing]:
        living = tuple(one for one in living if one[0] not in undecided)
    fled = [one.seat for one in view.executioners if one.fled] if view.fighting else ()
    able = tuple(one for one in living if one[0] not in fled) if fled else living
    names = [(tag.id, tag.name) for tag in view.tags]
    names += [
        (item.id, item.text)
        for item in secrets.items
        if item.kind != "roll" and (item.public or item.known_to)
    ]
    return [
        *_correct_sheet(everyone),
        _correct_name(view.scene.title or view.scene.kind.capitalize(), tuple(names)),
        *_attendance(living, out),
        _DOOR[view.door_open],
        *(_spotlight(able, view.spotlight is not None) if view.in_session else ()),
    ]


@remembered
def _spotlight(able: Labels, lit: bool) -> list[Action]:
    given = [form("Give the spotlight", a.GiveSpotlight((able[0][0],)), "hunt", seats=able)] if able else []
    return given + [form("Take the scene back", a.GiveSpotlight(()), "hunt", "seats text")] * lit


@remembered
def _correct_sheet(everyone: Labels) -> list[Action]:
    if not everyone:
        return []
    command = a.CorrectSheet(seat=everyone[0][0], reason=_MISTAKE)
    # The rest are offered by `correct` and `correct_fate`.
    fixed = "xp scrip strain strain_cap marks fate"
    return [form("Correct her name, skills or words", command, "sheets", fixed, seat=everyone)]


@remembered
def _correct_name(title: str, names: Labels) -> Action:
    labels = (("scene", "This scene's title"), *((key, short(text, 60)) for key, text in names))
    return form("Correct a wording", a.CorrectName("scene", title), "hunt", of=labels)


@remembered
def _attendance(here: Labels, out: Labels) -> list[Action]:
    ways = (("Let someone sit the session out", here, True), ("Bring someone back", out, False))
    return [
        form(label, c.SitOut(among[0][0], goes), "sheets", "out", seat=among)
        for label, among, goes in ways
        if among
    ]
