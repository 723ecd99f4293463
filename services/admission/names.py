"""No two seats at a table, and no two members of a campaign, have names that look the same.

Each check takes what the rules have just decided, so it sees the state that the events will be stored on.
"""

from collections.abc import Iterable, Sequence

from domain.campaign.events import CharacterAdded, MemberJoined, MemberRenamed, Renamed
from domain.campaign.state import Campaign
from domain.kernel.audience import HIGHEST_SEAT
from domain.kernel.feed import Fact
from domain.kernel.refusal import Refused
from domain.table.events import Seated, SeatRenamed
from domain.table.state import Table
from services.admission.blank_text import blank_text
from services.admission.lookalikes import is_blank, look_alike, reverses_text


def _require_forwards(name: str, field: str) -> None:
    if reverses_text(name):
        raise Refused("hidden-characters", "This name holds a hidden character that reverses text.", field)


def require_readable(name: str | None, field: str = "name") -> None:
    """For a name that need not be unique, such as an account's or a table's."""
    if name is not None:
        if is_blank(name):
            raise blank_text(field)
        _require_forwards(name, field)


def _twin(name: str, others: Iterable[str]) -> str | None:
    return next((other for other in others if look_alike(name, other)), None)


def _kept(table: Table) -> list[str]:
    """The names that a rematch has from the table before."""
    return [place.name for place in table.setup.places or () if place.name]


def _given_out(table: Table) -> list[str]:
    """The names for bots, and for players who choose none."""
    roles, numbers = table.game.roles, range(1, HIGHEST_SEAT + 1)
    numbered = [f"{role.id.capitalize()} {number}" for role in roles for number in numbers]
    return [*_kept(table), *(name for role in roles for name in role.names), *numbered]


def require_own_seat_name(table: Table, facts: Iterable[Fact]) -> None:
    for seated in (fact.event for fact in facts if isinstance(fact.event, Seated | SeatRenamed)):
        # Nobody chose a bot's name, and nobody could choose another.
        if (name := seated.name) in _kept(table) or (isinstance(seated, Seated) and seated.player is None):
            continue
        _require_forwards(name, "name")
        if twin := _twin(name, (held for seat, held in table.roster.names.items() if seat != seated.seat)):
            raise Refused("name-taken", f"Someone at this table is already called “{twin}”.", "name")
        # The rules skip a name that is taken, but cannot tell one that only looks so.
        others = (given for given in _given_out(table) if given.casefold() != name.casefold())
        if twin := _twin(name, others):
            detail = (
                f"That looks like “{twin}”, which this table gives out. Write it just so, or choose another."
            )
            raise Refused("name-taken", detail, "name")


def require_own_member_name(campaign: Campaign, facts: Sequence[Fact]) -> None:
    """It also refuses reversed text in the name of the campaign or of a character."""
    for added in (fact.event for fact in facts if isinstance(fact.event, CharacterAdded | Renamed)):
        if added.name != campaign.name:
            _require_forwards(added.name, "name")
    for named in (fact.event for fact in facts if isinstance(fact.event, MemberJoined | MemberRenamed)):
        if named.player in campaign.members and named.name == campaign.names[named.player]:
            continue
        _require_forwards(named.name, "name")
        others = (campaign.names[member] for member in campaign.members if member != named.player)
        if twin := _twin(named.name, others):
            raise Refused("name-taken", f"A member of this campaign is already called “{twin}”.", "name")
