from domain.audit import findings
from domain.games.cain.events.clocks import counted as in_an_event
from domain.kernel.numbers import counted, read_number


def test_only_the_audit_separates_thousands():
    assert in_an_event(3600, "second") == "3600 seconds"
    assert findings.counted(3600, "event") == "3,600 events"


def test_one_thing_is_singular_and_none_are_plural():
    assert [counted(count, "die", "dice") for count in (0, 1, 2)] == ["0 dice", "1 die", "2 dice"]


def test_a_whole_number_is_an_integer_however_it_is_written():
    assert [repr(read_number(text)) for text in ("2.0", "2e1", "2.5", "1e999")] == ["2", "20", "2.5", "inf"]
