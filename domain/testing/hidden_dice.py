"""A view may hold only what its viewer's feed has told her. This test needs nothing declared.

It goes back to moments at which hidden dice were rolled or cards dealt, makes them fall otherwise, and sends
the same commands. Whoever is told the same as before must then be shown the same as before.
"""

from collections.abc import Iterator, Sequence

from msgspec import json

from domain.kernel.audience import PUBLIC
from domain.kernel.dice import face
from domain.kernel.refusal import Refused
from domain.testing.local_table import LocalTable, Sent
from domain.testing.playing import spread, viewers
from domain.testing.twins import Leak, require_no_undo, require_same, unsealed
from domain.testing.variation import other_faces

_DRAWS = 24
_COMMANDS_AFTER = 12


def vary_hidden_dice(lobby: LocalTable, ended: LocalTable) -> int:
    """`ended` is the same table as `lobby`, later. Raises `Leak`, or returns how many views it compared."""
    draws = spread([*_hidden_draws(lobby, ended)], _DRAWS)
    return sum(
        _compare(before, counter, ended.sent[len(before.sent) :][:_COMMANDS_AFTER])
        for before, counter in draws
    )


def _send_again(table: LocalTable, sent: Sent) -> None:
    table.now = sent.at
    table.send_as(sent.actor, sent.command)


def _hidden_draws(lobby: LocalTable, ended: LocalTable) -> Iterator[tuple[LocalTable, str]]:
    """Each counter that a command drew from without showing everyone, with the table just before."""
    table, drawn = lobby.fork(), set()

    def noting(key: bytes, counter: str, index: int, sides: int) -> int:
        drawn.add(counter)
        return face(key, counter, index, sides)

    table.faces = noting
    for sent in ended.sent[len(lobby.sent) :]:
        before = table.fork()
        drawn.clear()
        _send_again(table, sent)
        news = table.entries[len(before.entries) :]
        shown = {roll.counter for entry in news if entry.audience == PUBLIC for roll in entry.rolls}
        yield from ((before, counter) for counter in sorted(drawn - shown))


def _compare(before: LocalTable, counter: str, commands: Sequence[Sent]) -> int:
    true, other = before.fork(), before.fork()
    true.faces, other.faces = face, other_faces({counter})
    unaware, compared = viewers(before), 0
    for sent in commands:
        position, seat = true.position, true.roster.viewer(sent.actor.player).seat
        _send_again(true, sent)
        try:
            _send_again(other, sent)
        except Refused as refusal:
            if seat and seat in unaware:
                raise Leak(f"Seat {seat} is refused if {counter} falls otherwise: {refusal.detail}") from None
            break
        for viewer in [*unaware]:
            a, b = (unsealed(json.encode(t.feed(viewer, position.n(viewer or 0)))) for t in (true, other))
            if a != b:
                if viewer == seat:
                    require_no_undo(true, seat)
                unaware.remove(viewer)
                continue
            what = f"No event tells this viewer how {counter} fell, yet the view"
            require_same(what, viewer, *(unsealed(json.encode(t.view(viewer))) for t in (true, other)))
            compared += 1
    return compared
