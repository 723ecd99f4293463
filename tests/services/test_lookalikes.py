import pytest

from domain.campaign.commands import CAMPAIGN_COMMANDS, Rename
from domain.games import GAMES
from domain.kernel.actions import offer
from domain.kernel.refusal import Refused
from domain.table.commands import AddBot, Pause, Say
from domain.table.decide import decide
from domain.table.state import Actor
from domain.testing.local_table import HOST, LocalTable
from services.admission.blank_text import _text_fields, require_text
from services.admission.lookalikes import is_blank, look_alike
from services.admission.names import require_own_seat_name


def flag(region):
    return "🏴" + "".join(chr(0xE0000 + ord(letter)) for letter in region) + "\U000e007f"


BLANK = [" ", "\n\t", "\u200b", "\u00a0\u3000", "\u3164", "\u2800", "\u200d\ufe0f", "\u00ad", "\U000e0067"]
TWINS = {
    "a zero-width space": ("Zoë", "Zo\u200bë"),
    "a joiner that joins nothing": ("Zoë", "Zo\u200dë"),
    "a non-joiner in Latin": ("Zoë", "Z\u200coë"),
    "a soft hyphen before the accent": ("Zoë", "Zoe\u00ad\u0308"),
    "decomposed": ("Zoë", "Zoe\u0308"),
    "a variation selector": ("Zoë", "Zoë\ufe0f"),
    "tags without a flag": ("Zoë", "Zoë\U000e0067\U000e007f"),
    "a Hangul filler": ("Zoë", "Zoë\u3164"),
    "case": ("Zoë", "ZOË"),
    "full width": ("Zoe", "Ｚｏｅ"),
    "other spaces": ("Sister Mary", "Sister\u00a0 Mary\u2800"),
    "one Cyrillic letter": ("Zoë", "Z\u043eë"),
    "an accented Cyrillic letter": ("Zoë", "Zo\u0451"),
    "each with another Cyrillic letter": ("Z\u043ea", "Zo\u0430"),
    "all Greek": ("ANNA", "ΑΝΝΑ"),
    "Greek within Cyrillic": ("Гоша", "\u0393оша"),
    "Han within Katakana": ("カナ", "力ナ"),
    "a phonetic g": ("Meg", "Me\u0261"),
    "a second dot that replaces the first": ("Mia", "Mi\u0307a"),
    "a digit for a letter": ("ZOE", "Z0E"),
    "apostrophes": ("O'Neil", "O’Neil"),
    "a non-joiner where Persian does not join": ("دارا", "دا\u200cرا"),
}
DIFFERENT = {
    "an accent": ("Zoë", "Zoe"),
    "rn and m": ("Marnie", "Mamie"),
    "I and l": ("Iona", "Lona"),
    "Turkish i": ("Aylin", "Aylın"),
    "Turkish capitals": ("İlke", "Ilke"),
    "Ewe's open vowels": ("Sena", "Sɛna"),
    "numbers": ("Nun 1", "Nun 11"),
    "Cyrillic": ("Лиза", "Луиза"),
    "a translation": ("Нина", "Nina"),
    "Hebrew": ("דן", "דו"),
    "Arabic dots": ("حسن", "حسين"),
    "Persian's half space": ("علی\u200cرضا", "علیرضا"),
    "a half letter": ("क्\u200dष", "क्ष"),
    "a virama kept in sight": ("क्\u200cष", "क्ष"),
    "Tamil vowels": ("மலர்", "மாலர்"),
    "Han": ("士郎", "土郎"),
    "kana voicing": ("はな", "ばな"),
    "Hangul": ("민수", "민서"),
    "a family": ("👩\u200d👩\u200d👧", "👩👩👧"),
    "a rainbow flag": ("🏳\ufe0f\u200d🌈", "🏳\ufe0f🌈"),
    "skin tones": ("👋🏽", "👋🏿"),
    "countries": ("🇫🇷", "🇮🇹"),
    "regions": (flag("gbsct"), flag("gbwls")),
}


@pytest.mark.parametrize("text", BLANK, ids=ascii)
def test_spaces_and_invisible_characters_are_blank(text):
    assert is_blank(text)
    assert not is_blank(f"{text}.{text}")


@pytest.mark.parametrize(("one", "other"), TWINS.values(), ids=TWINS)
def test_names_that_look_the_same_are_twins(one, other):
    assert one != other
    assert look_alike(one, other) and look_alike(other, one)


@pytest.mark.parametrize(("one", "other"), DIFFERENT.values(), ids=DIFFERENT)
def test_names_that_a_reader_tells_apart_are_not(one, other):
    assert not (look_alike(one, other) or is_blank(one) or is_blank(other))


def test_every_command_that_takes_text_is_checked_and_no_other():
    commands = [*CAMPAIGN_COMMANDS, *(command for game in GAMES.values() for command in game.commands)]
    for command in commands:
        for name in {"text", "name", "reason", "intent", "attempt"} & set(command.__struct_fields__):
            assert name in _text_fields(command), command
    assert (_text_fields(Pause), _text_fields(Say)) == ((), ("text",))


def test_a_blank_that_was_stored_long_ago_is_accepted_where_it_is_offered():
    offers = [offer("Rename", Rename("\u200b")), offer("Say", Say("Hello"))]
    require_text(Rename("\u200b"), lambda: offers)
    for command in (Rename("\u200b\u200b"), Say("\u200b")):
        with pytest.raises(Refused, match="blank"):
            require_text(command, lambda: offers)


def test_a_twin_that_was_stored_long_ago_does_not_keep_a_bot_out():
    lobby = LocalTable("run-nun-run")
    lobby.sit("nun", name="Sister\u200b Agnes")
    facts = decide(lobby.table, Actor(HOST), AddBot("nun"), lobby.now).facts
    assert facts[0].event.name == "Sister Agnes"
    require_own_seat_name(lobby.table, facts)
