"""One whole game as each viewer saw it. `VESPERS_REWRITE_GOLDEN=1` rewrites the files: read the diff."""

import os
from pathlib import Path

from msgspec import json

from domain.kernel.feed import feed_name
from domain.testing.playing import playthrough, viewers

GOLDEN = Path(__file__).parent / "golden"
# Any change to the offers sends a random game another way, and a hunt can end at any moment.
FEWEST_KINDS = {"cain": 59}


def varied_game(game):
    """The first random game in which the first seat sees enough kinds of event."""
    for seed in range(30):
        moments = playthrough(game, "some", seed)
        if len({event.type for event in moments[-1].feed(1)}) >= FEWEST_KINDS.get(game.id, 0):
            return moments
    raise AssertionError("No random game is varied enough.")


def told(event):
    rolls = "".join(f" [{roll.label}: {' '.join(map(str, roll.dice))}]" for roll in event.rolls)
    return f"{event.n:4} {'*' if event.public_n is None else ' '} {event.type}: {event.text}{rolls}"


def offered(action):
    odds = f" ({action.odds.fraction})" if action.odds else ""
    return f"{action.label}{odds}{' (!)' if action.warning else ''}"


def transcript(moments, viewer):
    lines = ["# * marks a private event, ? what is on offer, and (!) a warning.", ""]
    feed, cursor, offers = moments[-1].feed(viewer), 0, ""
    for moment in moments:
        seen, cursor = cursor, moment.position.n(viewer or 0)
        if cursor > seen:
            lines += map(told, feed[seen:cursor])
            before, offers = offers, " | ".join(map(offered, moment.actions(viewer)))
            if offers and offers != before:
                lines.append(f"     ? {offers}")
    state = json.format(json.encode(moments[-1].view(viewer).state), indent=1).decode()
    return "\n".join([*lines, "", state, ""])


def test_each_viewer_sees_the_golden_playthrough(game):
    moments, folder = varied_game(game), GOLDEN / game.id
    seen = {f"{feed_name(viewer or 0)}.txt": transcript(moments, viewer) for viewer in viewers(moments[-1])}
    if os.environ.get("VESPERS_REWRITE_GOLDEN"):
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in seen.items():
            (folder / name).write_text(text, encoding="utf-8")
    kept = {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.txt")}
    assert kept.keys() == seen.keys(), "Write the files with VESPERS_REWRITE_GOLDEN=1."
    for name, text in seen.items():
        assert text.splitlines() == kept[name].splitlines(), name
