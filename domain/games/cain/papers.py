"""The long texts of a hunt. A view goes with every command, so it leaves them out or cuts them short."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from domain.games.cain.pieces import Finding
from domain.games.cain.state import State
from domain.games.cain.view import SecretView, secret_view, sees_all


class Descriptions(Struct, frozen=True):
    """What an executioner's abilities, powers and gear do, by their names."""

    seat: int
    descriptions: dict[str, str]


class Papers(Struct, frozen=True):
    """The long texts of a hunt that this viewer may read, whole and oldest first."""

    sheets: list[Descriptions]
    findings: Annotated[tuple[Finding, ...], Meta(description="The secrets revealed to all.")]
    my_findings: Annotated[tuple[Finding, ...], Meta(description="Those revealed to this seat alone.")]
    my_notes: Annotated[tuple[str, ...], Meta(description="An executioner's own notes.")]
    older_notes: Annotated[
        list[SecretView], Meta(description="Those that a view omits: for the Admin, or for all once opened.")
    ]


def papers(state: State, seat: int, former: Iterable[int] = ()) -> Papers:
    """`former` are the seats that this viewer has given up. Her notes there are still hers."""
    secrets = state.secrets
    return Papers(
        [Descriptions(one.seat, state.descriptions.get(one.seat, {})) for one in state.executioners],
        state.findings,
        secrets.findings.get(seat, ()),
        tuple(note for held in (*former, seat) for note in secrets.notes.get(held, ())),
        [secret_view(state, note) for note in secrets.filed] if sees_all(state, seat) else [],
    )
