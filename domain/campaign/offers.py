"""All that a member may do in a campaign now, with what a form needs to ask for the rest.

The library is no part of a view, so its commands are not among these.
"""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict, astuple

from domain.campaign import commands as c
from domain.campaign.careers import CAREERS, WORDINGS
from domain.campaign.characters import has_room
from domain.campaign.clocks import MAX_CLOCKS
from domain.campaign.members import heir, removable
from domain.campaign.state import Campaign, Countdown
from domain.kernel.actions import Action, labelled_choice, number_choice, offer, text_choice
from domain.kernel.messages import MAX_LINE, MAX_NAME, MAX_TEXT
from domain.kernel.wording import word_offers

_NAME = text_choice("Name", MAX_NAME)
_HIDDEN = {"title": "For game masters only", "type": "boolean"}
_TIMER = number_choice("Seconds between slashes (leave out for no timer)", 1, c.MAX_TIMER_SECONDS)
_ROLES = {"game_master": "Game master", "member": "Member", "owner": "Owner"}


def _slashes(title: str) -> dict[str, Any]:
    return number_choice(title, -c.MAX_CLOCK_LENGTH, c.MAX_CLOCK_LENGTH)


def campaign_actions(campaign: Campaign, player: str) -> list[Action]:
    if player not in campaign.members:
        return []
    masters = (_approvals, _clock_offers, _table_offers) if campaign.is_master(player) else ()
    running = [action for offers in masters for action in offers(campaign)]
    offers = [*_character_offers(campaign, player), *running, *_member_offers(campaign, player)]
    if (wording := campaign.wording) is None:
        return offers
    clocks = [clock for clock in campaign.clocks.values() if campaign.is_master(player) or not clock.hidden]
    typed = wording.typed_in(campaign.name, campaign.names, campaign.characters, campaign.tables, clocks)
    return [wording.offer(action, typed) for action in offers]


def _character_offers(campaign: Campaign, player: str) -> Iterator[Action]:
    at_home = [character for character in campaign.characters.values() if character.table is None]
    for character in at_home:
        if character.player == player:
            for offered in CAREERS.advance_offers(character.career):
                command = c.BuyAdvance(character.id, *astuple(offered.advance))
                yield offer(f"{character.name}: {offered.label}", command, offered.choices)
    if has_room(campaign, player):
        yield offer(
            f"Add {CAREERS.noun}", c.AddCharacter("Nameless"), {"name": _NAME, "sheet": CAREERS.sheet_form}
        )
    yield from _change_offers(campaign, player)
    held = [character for character in at_home if character.player == player or campaign.is_master(player)]
    if not held:
        return
    which = labelled_choice("Character", {character.id: character.name for character in held})
    others = (member for member in campaign.members if member != held[0].player)
    if receiver := next((member for member in others if has_room(campaign, member)), None):
        whom = labelled_choice("New player", {member: campaign.names[member] for member in campaign.members})
        yield offer(
            "Hand a character on", c.GiveCharacter(held[0].id, receiver), {"character": which, "player": whom}
        )
    yield offer(
        "Retire a character",
        c.RetireCharacter(held[0].id),
        {"character": which},
        warning="She leaves the roster for good.",
    )


def _change_offers(campaign: Campaign, player: str) -> Iterator[Action]:
    """A character at a hunt is offered her changes there. These commands reach her all the same."""
    at_home = [character for character in campaign.characters.values() if character.table is None]
    own = [character for character in at_home if character.player == player]
    is_master = campaign.is_master(player)
    reason = {"reason": text_choice("Why", MAX_LINE), "name": _NAME}
    for label, kind, among, given, asked in (
        ("Edit a character's sheet", c.EditCharacter, own, (), {"name": _NAME}),
        ("Buy gear", c.BuyGear, own, (), {}),
        ("Correct a character", c.CorrectCharacter, at_home * is_master, ("A slip in the books.",), reason),
    ):
        able = [(one, found) for one in among if (found := CAREERS.change_offer(c.CHANGES[kind], one.career))]
        if able:
            first, (change, choices) = able[0]
            which = labelled_choice("Character", {one.id: one.name for one, _ in able})
            yield offer(
                label, kind(first.id, *given, **asdict(change)), {"character": which, **asked, **choices}
            )
    if is_master and has_room(campaign, player):
        whose = labelled_choice("Her player", {member: campaign.names[member] for member in campaign.members})
        choices = {"name": _NAME, "player": whose, **CAREERS.veteran_choices()}
        yield offer("Admit a veteran", c.AdmitVeteran("Nameless", player), choices)


def _approvals(campaign: Campaign) -> Iterator[Action]:
    if waiting := {one.id: one.name for one in campaign.characters.values() if one.pending}:
        which = {"character": labelled_choice("Character", waiting)}
        yield offer("Approve a veteran", c.ApproveCharacter(next(iter(waiting))), which)


def _which_clock(clocks: list[Countdown]) -> dict[str, Any]:
    return {"clock": labelled_choice("Clock", {clock.id: clock.name for clock in clocks})}


def _clock_offers(campaign: Campaign) -> Iterator[Action]:
    clocks = list(campaign.clocks.values())
    if len(clocks) < MAX_CLOCKS:
        choices = {
            "name": _NAME,
            "length": number_choice("Length", 1, c.MAX_CLOCK_LENGTH),
            "hidden": _HIDDEN,
            "every_seconds": _TIMER,
            "on_executed": _slashes("Slashes when a hunt ends in an execution"),
            "on_spared": _slashes("Slashes when a hunt spares its anomaly"),
            "on_failed": _slashes("Slashes when a hunt fails"),
        }
        yield offer("Start a clock", c.AddClock("A new clock", 6), choices)
    if not clocks:
        return
    first = min(clocks, key=lambda clock: clock.slashes == clock.length)
    yield offer(
        "Slash a clock",
        c.SlashClock(first.id, 1 if first.slashes < first.length else -1),
        {**_which_clock(clocks), "slashes": _slashes("Slashes (negative to take some back)")},
    )
    timer = c.SetTimer(first.id, first.every_seconds)
    yield offer("Set a clock's timer", timer, {**_which_clock(clocks), "every_seconds": _TIMER})
    if hidden := [clock for clock in clocks if clock.hidden]:
        warning = "All members will see it from now on."
        yield offer("Reveal a clock", c.RevealClock(hidden[0].id), _which_clock(hidden), warning=warning)
    yield offer("Remove a clock", c.RemoveClock(clocks[0].id), _which_clock(clocks))


def _table_offers(campaign: Campaign) -> Iterator[Action]:
    if names := {table_id: table.name for table_id, table in campaign.tables.items()}:
        yield offer(
            "Abandon a table",
            c.AbandonTable(next(iter(names))),
            {"table": labelled_choice("Table", names)},
            warning="It ends for everyone at it, with no outcome and no pay.",
        )


def _member_offers(campaign: Campaign, player: str) -> Iterator[Action]:
    names, is_master, is_owner = campaign.names, campaign.is_master(player), campaign.owner == player
    message = {"text": text_choice("Message", MAX_TEXT), **({"hidden": _HIDDEN} if is_master else {})}
    yield offer("Say something", c.Say("Hello."), message)
    yield offer("Change my name here", c.SetMyName(names[player]), {"name": _NAME})
    if is_master:
        yield offer("Replace the invite", c.NewInvite(), warning="The old invite stops working.")
        yield from word_offers(WORDINGS, campaign.words, c.SetWords)
    if is_owner:
        yield offer("Rename the campaign", c.Rename(campaign.name), {"name": _NAME})
    if below := removable(campaign, player):
        whom = {"player": labelled_choice("Member", {member: names[member] for member in below})}
        if is_owner:
            choices = {**whom, "role": labelled_choice("Role", _ROLES)}
            yield offer("Change a member's role", c.SetRole(below[0], "game_master"), choices)
        warning = "She loses her seats at the campaign's open tables, and the invite is replaced."
        yield offer("Remove a member", c.RemoveMember(below[0]), whom, warning=warning)
    warning = "You lose your seats at its open tables."
    if is_owner:
        successor = heir(campaign, player)
        warning += f" {names[successor]} becomes the owner." if successor else " It closes for good."
    yield offer("Leave the campaign", c.Leave(), warning=warning)
