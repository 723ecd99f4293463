import json
from random import Random

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from api.cli import main
from api.games.nuns_on_the_run.furnishing import trials
from api.games.nuns_on_the_run.furnishing.tasks import furnish, laid_out, try_out, tune
from api.games.nuns_on_the_run.opening import open_map
from api.games.nuns_on_the_run.universal_vtt.exporting import export_map
from domain.games.nuns_on_the_run.maps.faults import faults
from domain.games.nuns_on_the_run.maps.format import abbey
from domain.games.nuns_on_the_run.maps.reading import read_map
from domain.kernel.refusal import Refused
from tests.support.floor_plans import manor, vtt


def unheard(stage, progress):
    pass


def bare(data):
    return open_map(data, "Plan").map


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def comb(teeth=14):
    """One corridor, with a closet at each square."""
    closets = [[(x, 1), (x, 3)] for x in range(1, teeth * 3)]
    return vtt([*closets, box(0, 0, teeth * 3, 3)], size=(teeth * 3, 3))


def test_a_building_is_furnished_indoors_and_its_grounds_are_left_out():
    map = laid_out(bare(manor()), None, Random(0))
    assert faults(map) == [] and map.cells == (1, 2, 3, 4, 5, 6)
    assert len(map.spaces) == 12 * 9 and all(3 < s.x < 15 and 3 < s.y < 12 for s in map.spaces)
    assert len({space.room for space in map.spaces}) >= 6 + 11


def test_a_small_house_gets_some_grounds_but_its_cells_stay_indoors():
    map = laid_out(bare(manor(columns=2, rows=2)), None, Random(0))
    indoors = {space.id for space in map.spaces if 3 < space.x < 9 and 3 < space.y < 9}
    assert set(map.cells) <= indoors and len(indoors) == 36 < len(map.spaces)
    assert {space.room for space in map.spaces if space.id not in indoors} == {"Grounds"}


def test_a_sealed_building_is_chosen_over_the_wider_field_around_it():
    map = laid_out(bare(vtt([box(10, 10, 19, 19)], size=(30, 30))), None, Random(0))
    assert len(map.spaces) == 81


def test_a_huge_plan_gets_a_coarser_grid():
    map = laid_out(bare(vtt([box(1, 1, 199, 199)], size=(200, 200))), None, Random(0))
    assert faults(map) == [] and 100 <= len(map.spaces) <= 240


def test_our_own_export_and_a_finished_map_can_be_furnished_afresh():
    assert faults(laid_out(bare(export_map(abbey())), None, Random(0))) == []
    again = laid_out(abbey(), None, Random(0))
    assert faults(again) == []
    assert [(s.id, s.x, s.y, s.steps) for s in again.spaces] == [
        (s.id, s.x, s.y, s.steps) for s in abbey().spaces
    ]


@pytest.mark.parametrize(
    ("data", "warning"),
    [
        (vtt(size=(6, 6)), "is small"),
        (vtt(size=(10, 10)), "very open"),
        (comb(), "is narrow"),
        (manor(), None),
    ],
    ids=["small", "open", "narrow", "good"],
)
def test_a_map_that_will_not_be_fun_is_warned_of(data, warning):
    warnings = try_out(laid_out(bare(data), None, Random(0)), unheard, 0, 1, 4).warnings
    of_shape = [text for text in warnings if text.startswith("This map is")]
    assert any(warning in text for text in of_shape) if warning else not of_shape


@pytest.mark.parametrize(
    ("data", "cause"),
    [(vtt(size=(4, 4)), "room for 16 spaces"), (vtt(size=(60, 1)), "too narrow")],
    ids=["tiny", "corridor"],
)
def test_a_map_that_cannot_be_furnished_says_why(data, cause):
    with pytest.raises(Refused, match=cause):
        furnish(bare(data), unheard)


near = st.integers(0, 18).map(lambda n: n / 2)
lines = st.lists(st.lists(st.tuples(near, near), min_size=2, max_size=4), max_size=7)


@settings(max_examples=15, derandomize=True, database=None, deadline=None)
@given(lines, lines, st.tuples(st.integers(4, 9), st.integers(4, 9)))
def test_any_plan_is_made_playable_or_refused_for_its_shape(walls, doors, size):
    try:
        assert faults(furnish(bare(vtt(walls, doors, size)), unheard, games=1).map) == []
    except Refused as refusal:
        assert "room for" in refusal.detail or "too narrow" in refusal.detail


@pytest.mark.long
def test_furnishing_evens_the_odds_on_games_that_it_has_not_seen(monkeypatch):
    monkeypatch.setattr(trials, "CPU_SECONDS", 10_000)  # Only the count of games ends it, on any machine.
    heard = []
    made = furnish(bare(manor()), lambda _, progress: heard.append(progress), games=1000)
    fresh = try_out(made.map, unheard, 99, 300, 4).balance
    assert 0.35 <= fresh.guard_wins <= 0.65 and min(wish.wins for wish in fresh.wishes) > 0.05
    assert heard == sorted(heard) and len(set(heard)) > 100


def test_tuning_keeps_her_wishes_and_gives_blind_guards_their_sight():
    blind = replace(laid_out(bare(manor()), None, Random(0)), sight_range=0)
    tuned = tune(blind, unheard, games=5).map
    assert tuned.sight_range > 1 and replace(tuned, sight_range=0) == blind


def test_the_command_line_furnishes_a_file(tmp_path, monkeypatch):
    monkeypatch.setattr(trials, "CPU_SECONDS", 0.2)
    source, made = tmp_path / "Manor.dd2vtt", tmp_path / "manor.json"
    source.write_bytes(manor())
    result = CliRunner().invoke(main, ["map", "import", str(source), "--furnish", "-o", str(made)])
    assert result.exit_code == 0 and "the guards won" in result.stderr
    assert faults(read_map(made.read_bytes())) == [] and json.loads(made.read_text())["name"] == "Manor"
    source.write_bytes(vtt(size=(3, 3)))
    refused = CliRunner().invoke(main, ["map", "import", str(source), "--furnish", "-o", str(made)])
    assert refused.exit_code == 2 and "cannot be furnished" in refused.stderr
    assert faults(read_map(made.read_bytes())) == []
