"""What the Admin writes and rolls in secret, and how she reveals it."""

from msgspec import UNSET

from domain.games.cain import admin_commands as a
from domain.games.cain import terms as t
from domain.games.cain.events import secrets as e
from domain.games.cain.events.anomaly import Discovered
from domain.games.cain.events.clocks import TagCleared, TimerSet
from domain.games.cain.events.corrections import AnswerCorrected
from domain.games.cain.rules import anomaly, checks, clocks
from domain.games.cain.rules.checks import Hunt
from domain.games.cain.state import Tag
from domain.kernel.audience import PUBLIC, only
from domain.kernel.refusal import Refused

ANSWERS = {f"answer-{number}": number for number in range(1, t.TRAUMAS + 1)}


def prepare(play: Hunt, seat: int, command: a.Prepare) -> None:
    state = play.state
    cat = state.secrets.cat if command.cat is None else command.cat
    if state.anomaly.cat not in (None, cat):
        raise Refused("cat-public", "The CAT is public now: change it with cain.correct_cat.")
    given: dict[t.SecretKind, tuple[str, ...] | None] = {
        "answer": command.answers,
        "palace": None if command.palace is None else (command.palace,),
        "power": command.powers,
        "point": command.points,
    }
    written = tuple(
        e.Written(kind if kind == "palace" else f"{kind}-{number}", kind, text)
        for kind, texts in given.items()
        for number, text in enumerate(texts or (), 1)
    )
    replaced = tuple(kind for kind, texts in given.items() if texts is not None)
    play.emit(e.Prepared(cat, replaced, written), only(seat))


def note(play: Hunt, seat: int, command: a.Note) -> None:
    play.emit(e.Noted(f"note-{play.state.secrets.last_id + 1}", command.text), only(seat))


def own_note(play: Hunt, seat: int, command: a.Note) -> None:
    play.emit(e.OwnNote(seat, command.text), only(seat))


def roll_chance(play: Hunt, seat: int, command: a.FateRoll | a.RollD3) -> None:
    secret = command.secret
    if isinstance(command, a.FateRoll):
        roll = play.dice.roll("fate", seat=seat, secret=secret)
    else:
        roll = play.dice.roll("d3", command.count, sides=3, seat=seat, secret=secret)
    result = t.chance_words(roll.sides, roll.dice)
    secret_id = f"roll-{play.state.secrets.last_id + 1}" if secret else None
    event = e.ChanceRolled(seat, command.question, roll.sides, roll.dice, result, secret_id)
    play.emit(event, only(seat) if secret else PUBLIC, roll)


def reveal(play: Hunt, seat: int, command: a.Reveal) -> None:
    state, wanted = play.state, command.secret
    to = tuple(sorted({checks.executioner(state, other).seat for other in command.to}))
    audience, secrets = only(seat, *to) if to else PUBLIC, state.secrets
    item = secrets.item(wanted)
    if wanted.startswith(t.HIDDEN) and (tag := state.tag(wanted)):
        if to:
            play.emit(e.Revealed("tag", f"“{tag.name}”, at {tag.slashes} of {tag.length}.", to), audience)
            if play.rules.tells_all:
                play.emit(e.Shared(wanted, to), only(seat))
        else:
            _unhide(play, tag)
    elif wanted == "cat":
        if state.anomaly.cat is not None:
            raise Refused("already-revealed", "Everyone knows the anomaly's CAT.")
        if to:
            play.emit(e.Revealed("cat", f"CAT {state.grown(secrets.cat)}.", to, secrets.cat), audience)
            play.emit(e.Shared(wanted, to), only(seat))
        else:
            anomaly.publish_cat(play, secrets.cat, secrets.slashes)
    elif wanted in ANSWERS and not to:
        trauma = state.anomaly.traumas[ANSWERS[wanted] - 1]
        if not trauma.discovered:
            play.emit(Discovered(trauma.number, trauma.question, item.text if item else None), PUBLIC)
        elif play.rules.corrections_clear and item and item.text != trauma.answer:
            play.emit(AnswerCorrected(trauma.number, trauma.question, item.text), PUBLIC)
        else:
            raise Refused("already-revealed", "That trauma has been discovered.")
    elif item:
        asked = f"“{state.anomaly.traumas[ANSWERS[wanted] - 1].question}” " if wanted in ANSWERS else ""
        replaces = (play.rules.corrections_clear and item.kind == "palace") or UNSET
        play.emit(e.Revealed(item.kind, asked + item.text, to, replaces=replaces), audience)
        play.emit(e.Shared(wanted, to), only(seat))
    else:
        raise Refused("no-such-secret", f"You hold no written secret “{wanted}”.")


def _unhide(play: Hunt, tag: Tag) -> None:
    checks.room_for_tag(play.state)
    timer = play.state.timer(tag.id)
    play.emit(TagCleared(tag.id, tag.name), only(play.state.admin))
    tag_id = clocks.lay_tag(play, tag.name, tag.length, tag.slashes, was_hidden=play.rules.tells_all)
    if timer:
        left = timer.left if timer.due is None else max(0, timer.due - play.now)
        event = TimerSet(tag_id, tag.name, timer.period // 1000, timer.between_sessions, left, timer.paused)
        play.emit(event, PUBLIC)


def open_secrets(play: Hunt) -> None:
    secrets = play.state.secrets
    items = [e.Written(item.id, item.kind, item.text) for item in secrets.items]
    items += [
        e.Written(tag.id, "tag", f"{tag.name}, at {tag.slashes} of {tag.length}") for tag in secrets.tags
    ]
    play.emit(e.Opened(play.state.grown(secrets.cat), tuple(items)), PUBLIC)
