import json
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from api.games.nuns_on_the_run.drawing.picture import bare_picture
from domain.games.nuns_on_the_run.maps.board import board_of
from domain.games.nuns_on_the_run.maps.faults import faults
from domain.games.nuns_on_the_run.maps.format import MAX_MAP_BYTES, Segment, abbey
from domain.games.nuns_on_the_run.maps.geometry import Barriers, spot
from domain.games.nuns_on_the_run.maps.reading import UnreadableMap, read_map
from tests.support.drawn_map import PATROLS, PRIORY, as_map, drawn


@pytest.mark.parametrize(
    ("wall", "blocked"),
    [
        ((0, 0.3, 0.3, 0), True),
        ((0.1, 0.2, 5, 0.2), True),  # Its end touches the line, which floats would miss.
        ((0.101, 0.2, 5, 0.2), False),
        ((0.1, 0.2, 0.2, 0.4), True),
        ((0.4, 0.8, 0.5, 1), False),
        ((0.2, 0.4, 0.2, 0.4), True),
    ],
)
def test_touching_a_wall_blocks_a_line(wall, blocked):
    assert (Barriers([Segment(*wall)]).hit(spot(0, 0), spot(0.3, 0.6)) is not None) == blocked


def test_sight_stops_at_its_range_at_walls_and_at_doors():
    assert board_of(as_map(drawn())).sight(16, 100) == {14, 15, 16, 17, 18}


def test_the_abbey_is_as_the_rules_ask():
    map, board = abbey(), board_of(abbey())
    assert faults(map) == []
    assert 70 <= len(map.spaces) <= 110
    assert (map.cells, map.guard_start, len(map.wishes), len(map.patrols)) == ((1, 2, 3, 4, 5, 6), 26, 8, 16)
    assert all(24 <= board.round_trip(cell, wish) <= 32 for cell in map.cells for wish in map.wishes)
    patrolled = {seen for card in map.patrols for space in card.path for seen in board.sight(space, 100)}
    assert all({wish.key, wish.item} <= patrolled for wish in map.wishes)
    assert not board.sight(26, 100) & {door for cell in map.cells for door in (cell, *board.steps[cell])}
    assert all(
        (a in board.sight(b, 100)) == (b in board.sight(a, 100)) for a, b in combinations(board.spaces, 2)
    )


def with_space(number, **changes):
    return drawn(spaces=[space | changes if space["id"] == number else space for space in drawn()["spaces"]])


FAULTY = [
    ("step-through-wall", "from 12 to 13", drawn(walls=[{"x1": 2, "y1": 1, "x2": 2, "y2": 2}])),
    ("unreachable-key", "space 32", drawn(PRIORY.replace("-32 -33", " 32  33"))),
    ("unreachable-item", "space 33", drawn(PRIORY.replace("-33 -34", " 33  34"))),
    ("unreachable-space", "space 33", drawn(PRIORY.replace("-33 -34", " 33  34"))),
    ("unreachable-cell", "Cell 1", drawn(PRIORY.replace("+", " ", 1))),
    ("broken-patrol", "card 5 goes from 16 to 18", drawn(patrols=[*PATROLS, [16, 18, 17, 16]])),
    ("broken-patrol", "card 5 enters cell 6", drawn(patrols=[*PATROLS, [16, 6, 16]])),
    ("broken-patrol", "card 5 has no steps", drawn(patrols=[*PATROLS, []])),
    ("dead-end-patrol", "ends on 17", drawn(patrols=[*PATROLS, [16, 17]])),
    ("missing-patrol", "begins on 26", drawn(patrols=PATROLS[2:])),
    ("missing-cell", "has 5", drawn(cells=[1, 2, 3, 4, 5])),
    ("missing-cell", "Cell 7", drawn(cells=[1, 2, 3, 4, 5, 7])),
    ("missing-wish", "has 0", drawn(wishes=[])),
    ("wish-in-cell", "space 1", drawn(key=1)),
    ("key-on-item", "both on 33", drawn(key=33)),
    ("guards-in-cell", "start on 1", drawn(guard_start=1)),
    ("unknown-space", "99", drawn(item=99)),
    ("one-way-step", "11 lists a step to 1", with_space(1, steps=[])),
    ("step-to-itself", "Space 1", with_space(1, steps=[1, 11])),
    ("duplicate-space", "numbered 2", with_space(1, id=2)),
    ("crowded-spaces", "1 and 2", with_space(1, x=1.4)),
    ("space-on-wall", "Space 1", with_space(1, y=1)),
    ("too-intricate", "Too many walls", drawn(walls=[{"x1": 0, "y1": 200, "x2": 200, "y2": 0}] * 1500)),
    ("off-the-map", "Space 26", drawn(width=10)),
]


@pytest.mark.parametrize(("code", "words", "plain"), FAULTY, ids=[row[0] for row in FAULTY])
def test_each_fault_is_named(code, words, plain):
    assert any(fault.code == code and words in fault.detail for fault in faults(as_map(plain)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_map_reads_the_same_however_an_editor_saved_it(encoding):
    text = json.dumps(drawn(name="Prieuré", width=12.0), indent="\t", ensure_ascii=False).replace(
        "\n", "\r\n"
    )
    assert read_map(text.encode(encoding)) == as_map(drawn(name="Prieuré"))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "not valid JSON"),
        (b"\xff\x00\xfe", "not valid JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b" " * (MAX_MAP_BYTES + 1), "larger than the limit"),
        (b'{"name": "a", "name": "b"}', "'name' is given twice"),
        (b'{"name": "\\ud800"}', "not valid JSON"),
        (b'{"sight_range": NaN}', r"\$.sight_range"),
        (b'{"width": 1e400}', r"\$.width"),
        (b'{"wals": []}', "unknown field `wals`"),
        (json.dumps(drawn(walls=drawn()["walls"] * 200)).encode(), r"length <= 1500 - at `\$.walls`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_told_why(data, words):
    with pytest.raises(UnreadableMap, match=words):
        read_map(data)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.tuples(st.integers(0, 10**6), st.sampled_from(b'0123456789,"[]-')), min_size=1, max_size=3)
)
def test_a_damaged_map_is_unreadable_or_faulty_or_can_be_drawn(damage):
    data = bytearray(json.dumps(drawn()).encode())
    digits = [place for place, byte in enumerate(data) if chr(byte).isdigit()]
    for place, byte in damage:
        data[digits[place % len(digits)]] = byte
    try:
        map = read_map(bytes(data))
    except UnreadableMap as error:
        assert str(error).startswith("The map is")
    else:
        assert faults(map) or bare_picture(board_of(map)).startswith("<svg")
