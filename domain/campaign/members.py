"""Who belongs to a campaign, and in what role."""

import hmac

from domain.campaign import events as e
from domain.campaign.decision import CampaignDecision
from domain.campaign.state import Campaign, MemberRole
from domain.kernel.refusal import Forbidden, Refused

MAX_MEMBERS = 1000

ROLE_IN_WORDS: dict[MemberRole, str] = {
    "owner": "the owner",
    "game_master": "a game master",
    "member": "a member",
}


def invite(campaign: Campaign) -> str:
    return hmac.digest(campaign.invite_key, str(campaign.invites_replaced).encode(), "sha256")[:12].hex()


def admits(campaign: Campaign, shown: str) -> bool:
    """A campaign that everyone has left is closed for good."""
    return bool(campaign.members) and hmac.compare_digest(shown.encode(), invite(campaign).encode())


def require_master(campaign: Campaign, player: str, wanted: str) -> None:
    if not campaign.is_master(player):
        raise Forbidden("not-a-game-master", f"Only a game master of the campaign can {wanted}.")


def require_owner(campaign: Campaign, player: str, wanted: str) -> None:
    if campaign.members.get(player) != "owner":
        raise Forbidden("not-the-owner", f"Only the owner of the campaign can {wanted}.")


def require_member(campaign: Campaign, player: str) -> None:
    if player not in campaign.members:
        raise Refused("no-such-member", "That player is not a member of this campaign.")


def _free_name(campaign: Campaign, player: str, wanted: str | None) -> str:
    taken = {campaign.names[other].casefold() for other in campaign.members if other != player}
    if name := (wanted or "").strip():
        if name.casefold() in taken:
            raise Refused("name-taken", f"A member of this campaign is already called “{name}”.", "name")
        return name
    first = len(campaign.names) + 1
    defaults = (
        campaign.names.get(player),
        *(f"Member {first + skipped}" for skipped in range(len(taken) + 1)),
    )
    return next(name for name in defaults if name and name.casefold() not in taken)


def join(decision: CampaignDecision, player: str, wanted_name: str | None) -> None:
    campaign = decision.campaign
    if player in campaign.members:
        raise Refused("already-a-member", "You are already a member of this campaign.")
    if len(campaign.members) >= MAX_MEMBERS:
        raise Refused("campaign-full", f"A campaign has at most {MAX_MEMBERS} members.")
    name = _free_name(campaign, player, wanted_name)
    role: MemberRole = "member" if campaign.members else "owner"
    decision.emit(e.MemberJoined(player, name, role), f"{name} joins as {ROLE_IN_WORDS[role]}.")


def rename(decision: CampaignDecision, player: str, wanted: str) -> None:
    name = _free_name(decision.campaign, player, wanted)
    decision.emit(e.MemberRenamed(player, name), f"{decision.name_of(player)} is now called {name}.")


def new_invite(decision: CampaignDecision, by: str) -> None:
    require_master(decision.campaign, by, "replace the invite")
    decision.emit(e.InviteReplaced(by), "The invite is replaced.")


def set_role(decision: CampaignDecision, by: str, player: str, role: MemberRole) -> None:
    campaign = decision.campaign
    require_owner(campaign, by, "change a role")
    require_member(campaign, player)
    if player == by:
        raise Refused("owner-needed", "A campaign needs an owner. Make another member the owner instead.")
    _appoint(decision, by, player, role)
    if role == "owner":
        _appoint(decision, by, by, "game_master")


def _appoint(decision: CampaignDecision, by: str, player: str, role: MemberRole) -> None:
    decision.emit(e.RoleSet(player, role, by), f"{decision.name_of(player)} is now {ROLE_IN_WORDS[role]}.")


def removable(campaign: Campaign, by: str) -> list[str]:
    """The members that `by` outranks."""
    outranked = {"owner": ("game_master", "member"), "game_master": ("member",), "member": ()}
    return [player for player, role in campaign.members.items() if role in outranked[campaign.members[by]]]


def remove(decision: CampaignDecision, by: str, player: str) -> None:
    campaign = decision.campaign
    require_master(campaign, by, "remove a member")
    if player == by:
        raise Refused("not-yourself", "To go yourself, send campaign.leave.")
    if player in campaign.members and player not in removable(campaign, by):
        raise Forbidden("not-the-owner", "Only the owner can remove a game master, and nobody the owner.")
    # Someone who left first, or a guest at an open table, can be shut out as well.
    if player in campaign.removed or not (player in campaign.names or campaign.tables_attended(player)):
        require_member(campaign, player)
    decision.emit(e.MemberRemoved(player, by), f"{decision.name_of(by)} removes {decision.name_of(player)}.")
    # She knows the invite.
    new_invite(decision, by)


def heir(campaign: Campaign, owner: str) -> str | None:
    """The game master, or else the member, who joined first."""
    others = [player for player in campaign.members if player != owner]
    return next(filter(campaign.is_master, others), None) or next(iter(others), None)


def leave(decision: CampaignDecision, player: str) -> None:
    campaign = decision.campaign
    if campaign.members[player] == "owner" and (successor := heir(campaign, player)):
        _appoint(decision, player, successor, "owner")
    decision.emit(e.MemberLeft(player), f"{decision.name_of(player)} leaves the campaign.")
