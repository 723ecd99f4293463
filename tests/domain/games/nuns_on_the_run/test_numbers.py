import pytest
from msgspec.structs import replace

from domain.games.nuns_on_the_run.maps.first_abbey import first_abbey
from domain.games.nuns_on_the_run.numbers import DEFAULTS
from domain.kernel.refusal import Refused
from domain.testing.local_table import LocalTable, plain
from tests.domain.games.nuns_on_the_run.given import LOUD, NUMBERS, Night, placed
from tests.releases import corpus
from tests.support.drawn_map import drawn

GAME = "nuns-on-the-run"


def played_by(novices, **settings):
    return LocalTable.started(GAME, *["novice"] * novices, "guard", **settings).view().state.numbers


def test_the_defaults_follow_the_count_of_novices_at_the_start_as_the_lobby_foretells():
    assert LocalTable(GAME, "novice").view().state.numbers_by_novices == DEFAULTS
    assert tuple(played_by(count) for count in range(1, 7)) == DEFAULTS


def test_the_host_comes_before_the_maps_row_for_the_count_and_that_before_its_row_for_all():
    rows = [
        {"novices": 2, "walk_noise": 2, "sneak_noise": 2},
        {"walk_noise": 3, "sneak_noise": 3, "run_noise": 3},
    ]
    options = {"map": drawn(numbers=rows), "numbers": {"sneak_noise": 1}}
    assert played_by(2, options=options) == replace(DEFAULTS[1], sneak_noise=1, walk_noise=2, run_noise=3)
    assert played_by(5, options=options) == replace(DEFAULTS[4], sneak_noise=1, walk_noise=3, run_noise=3)


def test_version_1_keeps_its_numbers_at_every_count_and_the_abbey_of_its_records():
    options = {"numbers": {"walk_noise": 4}}
    for count in (1, 6):
        numbers = played_by(count, options=options, rules_version=1)
        assert list(plain(numbers).values()) == [6, 4, 1, 2, 3, 1, 80, 100, 0]
    assert LocalTable(GAME, rules_version=1).state.board.map == first_abbey()
    assert plain(first_abbey()) in [record["map"] for record in corpus.records("0.1.0")]


@pytest.mark.parametrize(
    "options", [{"numbers": {"run_carry": 0}}, {"bots": "gentle"}, {"map": drawn(numbers=[{"run_noise": 2}])}]
)
def test_version_1_refuses_what_came_later(options):
    with pytest.raises(Refused, match="needs rules version 2"):
        LocalTable(GAME, options=options, rules_version=1)


def night_with(**numbers):
    return Night(options={"numbers": NUMBERS | numbers}).given_abbess(20)


@pytest.mark.parametrize(
    ("path", "numbers", "alerts"),
    [
        ((12, 13, 14), {"run_carry": 3}, (14,)),
        ((12, 13, 14), {"run_carry": 2}, ()),
        ((13, 14), {"run_carry": 3}, ()),
    ],
)
def test_only_a_runners_noise_carries_further(path, numbers, alerts):
    night = night_with(**numbers).given_novice(1, path[0] - 1)
    night.move(1, *path, dice=[LOUD])
    night.abbess_goes(19, listen=2)
    assert night.abbess.alerts == alerts


@pytest.mark.parametrize(("percent", "caught"), [(100, [("caught", 17)]), (99, [])])
def test_she_has_only_the_tables_share_of_the_maps_sight(percent, caught):
    night = night_with(sight_percent=percent).given_novice(1, 17).all_stand()
    assert placed(night.abbess_goes(19)) == caught
