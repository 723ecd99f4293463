import base64
import codecs
from contextlib import suppress
from io import BytesIO
from itertools import pairwise

import msgspec
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple, replace
from PIL import Image

from api.cli import main
from api.games.nuns_on_the_run.universal_vtt.exporting import export_map
from api.games.nuns_on_the_run.universal_vtt.file import MAX_FILE
from api.games.nuns_on_the_run.universal_vtt.importing import import_map
from domain.games.nuns_on_the_run.maps.board import distances
from domain.games.nuns_on_the_run.maps.faults import faults
from domain.games.nuns_on_the_run.maps.format import MAX_WALLS, Feature, Map, Room, Segment, abbey
from domain.kernel.refusal import Refused
from services.errors import Failure
from tests.support.client import Client, ok, problem
from tests.support.floor_plans import vtt
from tests.support.servers import ROOT

REAL_FILES = ROOT.parent / "shared" / "maps"
LEFT_TO_THE_HOST = {"missing-cell", "missing-wish", "missing-patrol", "unreachable-space"}


def as_map(draft):
    return msgspec.convert({k: v for k, v in msgspec.to_builtins(draft).items() if k != "warnings"}, Map)


def assert_sound(draft):
    assert not draft.spaces or {fault.code for fault in faults(as_map(draft))} <= LEFT_TO_THE_HOST


def reachable(draft):
    return distances({space.id: space.steps for space in draft.spaces}, draft.guard_start)


def either_way(walls):
    """Chaining changes the order and the direction of walls."""
    return sorted(sorted([(wall["x1"], wall["y1"]), (wall["x2"], wall["y2"])]) for wall in walls)


def test_a_tables_export_imports_to_the_same_walls_and_doors(server):
    host = Client.register(server.url)
    table = host.create("nuns-on-the-run")
    path = f"/v1/tables/{table['id']}/map"
    response, map = host.get(f"{path}.dd2vtt"), ok(host.get(path))
    file = ok(response)
    assert response.headers["content-disposition"].endswith('.dd2vtt"')
    assert (file["format"], file["objects_line_of_sight"], file["lights"]) == (0.3, [], [])
    assert file["resolution"]["map_origin"] == {"x": 0, "y": 0}
    picture, grid = (
        Image.open(BytesIO(base64.b64decode(file["image"]))),
        file["resolution"]["pixels_per_grid"],
    )
    assert (picture.format, picture.size) == ("PNG", (map["width"] * grid, map["height"] * grid))
    for wall in map["walls"]:
        middle = ((wall["x1"] + wall["x2"]) / 2 * grid, (wall["y1"] + wall["y2"]) / 2 * grid)
        assert max(picture.getpixel(middle)) < 110, "walls are drawn where they are"
    draft = ok(host.request("POST", "/v1/maps/import", content=response.content))
    assert (either_way(draft["walls"]), draft["doors"]) == (either_way(map["walls"]), map["doors"])
    problem(Client(server.url).get(f"{path}.dd2vtt"), 404, "no-such-table")
    problem(host.get(f"/v1/tables/{host.create()['id']}/map.dd2vtt"), 404, "no-map")


def test_a_large_picture_is_taken_and_a_larger_one_refused(server):
    host = Client.register(server.url)
    ok(host.request("POST", "/v1/maps/import", content=vtt(image="A" * 40_000_000)))
    problem(host.request("POST", "/v1/maps/import", content=b" " * (MAX_FILE + 1)), 413)


def test_a_completed_draft_is_playable(server):
    host = Client.register(server.url)
    draft = ok(host.request("POST", "/v1/maps/import", content=vtt([[(5, 0), (5, 9)]], [[(5, 9), (5, 10)]])))
    assert draft.pop("warnings") == []
    draft["cells"] = [space["id"] for space in draft["spaces"] if space["x"] > 9][:6]
    draft["wishes"] = [{"name": f"Wish {n}", "key": 21, "item": 22} for n in range(6)]
    draft["patrols"] = [{"id": 1, "path": [1, 2, 3]}, {"id": 2, "path": [3, 2, 1]}]
    table = host.create("nuns-on-the-run", options={"map": draft})
    assert ok(host.get(f"/v1/tables/{table['id']}/map"))["spaces"] == draft["spaces"]


@pytest.mark.parametrize("spacing", [1, 2, 3, 4])
def test_every_door_leads_somewhere_whatever_the_spacing(spacing):
    draft = import_map(
        vtt([[(6, 0), (6, 2.2)], [(6, 2.4), (6, 12)]], [[(6, 2.2), (6, 2.4)]], (12, 12)), "A", spacing
    )
    assert_sound(draft)
    assert len(reachable(draft)) == len(draft.spaces)
    assert (
        len({(space.x < 6, space.room) for space in draft.spaces}) == len({s.room for s in draft.spaces}) == 2
    )


def test_the_grid_is_shifted_to_run_through_the_doors():
    walls = [[(4, 0), (4, 2.5)], [(4, 3.5), (4, 8)]]
    draft = import_map(vtt(walls, [[(4, 2.5), (4, 3.5)]], (8, 8)), "A", 2)
    assert {space.y for space in draft.spaces} == {1, 3, 5, 7} and len(reachable(draft)) == 16


def test_a_cropped_picture_keeps_what_is_in_it_and_says_what_was_not():
    walls = [[(0, 25), (40, 25)], [(10, 20), (20, 20), (20, 20)], [(0, 0), (10, 20)], [(5, 26), (16, 37)]]
    draft = import_map(vtt(walls, [[(11, 21), (12, 21)], [(1, 1), (2, 1)], [(12, 22)]], origin=(10, 20)))
    assert [astuple(s) for s in draft.walls + draft.doors] == [(0, 5, 10, 5), (0, 0, 10, 0), (1, 1, 2, 1)]
    assert draft.warnings[:4] == [
        "Walls outside the picture were dropped: 2.",
        "Walls that cross the picture's edge were cut there: 1.",
        "Doors outside the picture were dropped: 1.",
        "Doors without two different ends were dropped: 1.",
    ]


def test_a_cave_of_tiny_pieces_is_joined_into_an_unbroken_wall():
    draft = import_map(vtt([[(n / 400, 5 + n % 7 / 200) for n in range(4001)]]))
    assert len(draft.walls) <= MAX_WALLS and "joined" in draft.warnings[0]
    assert all((a.x2, a.y2) == (b.x1, b.y1) for a, b in pairwise(draft.walls))
    assert (draft.walls[0].x1, draft.walls[-1].x2) == (0, 10)


@pytest.mark.parametrize(
    ("name", "size", "walls", "doors", "warning"),
    [
        ("red-tower", (10, 12), 87, 4, "Doors outside the picture were dropped: 37."),
        ("headmasters-quarters", (10, 10), 14, 6, ""),
        ("azheim-meeting", (8, 8), 0, 0, "no walls"),
        ("oganm-test", (20, 20), 247, 3, ""),
    ],
)
def test_real_exports_of_dungeondraft(name, size, walls, doors, warning):
    path = REAL_FILES / f"{name}.dd2vtt"
    if not path.exists():
        pytest.skip("the real files are not beside the repository")
    draft = import_map(path.read_bytes())
    assert ((draft.width, draft.height), len(draft.walls), len(draft.doors)) == (size, walls, doors)
    assert warning in " ".join(draft.warnings) and len(draft.spaces) > 50
    assert_sound(draft)
    assert import_map(codecs.BOM_UTF8 + path.read_bytes()) == draft


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "JSON"),
        (b"\x89PNG\r\n", "JSON"),
        (b"{}", "`resolution`"),
        (b'{"a":' + b"[" * 100_000, "nested"),
        (vtt([[(0, 0), ("1", 1)]]), r"line_of_sight\[0\]\[1\].x"),
        (vtt([[(0, 0), (1e300, 1)]]), r"line_of_sight\[0\]\[1\].x"),
        (vtt(size=(0, 500)), "0 by 500"),
        (vtt([[(0, 0)] * 50_001]), "50000 points"),
        (vtt(line_of_sight=[[]] * 1_100_000), "4 MB"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises((Failure, Refused), match=cause):
        import_map(data)


near = st.floats(-3, 9) | st.integers(-2, 14).map(lambda n: n / 2)
lines = st.lists(st.lists(st.tuples(near, near), max_size=5), max_size=8)
seeded = settings(max_examples=120, derandomize=True, database=None, deadline=None)


@seeded
@given(lines, lines, st.tuples(st.floats(1, 7), st.floats(1, 7)), st.tuples(near, near), st.integers(1, 3))
def test_any_plan_gives_a_sound_draft(walls, doors, size, origin, spacing):
    draft = import_map(vtt(walls, doors, size, origin), "A", spacing)
    assert_sound(draft)
    assert all(0 <= end <= 7 for segment in draft.walls + draft.doors for end in astuple(segment))


@seeded
@given(
    st.integers(0, 200),
    st.integers(0, 6),
    st.binary(max_size=4) | st.sampled_from([b"null", b"[", b"-", b"e9"]),
)
def test_a_damaged_file_is_read_soundly_or_refused(at, cut, junk):
    data = vtt([[(1, 0), (1, 2)]], [[(1, 2), (1, 3)]], (3, 3))
    with suppress(Failure, Refused):
        assert_sound(import_map(data[:at] + junk + data[at + cut :]))


def test_a_map_with_odd_parts_is_exported_whole():
    odd = replace(
        abbey(),
        width=2,
        height=2,
        walls=(Segment(1 / 3, 0, 3.5, 1),),
        doors=(Segment(0, 1, 0, 2),),
        rooms=(Room("聖堂", (), label=abbey().rooms[0].outline[0]),),
        features=tuple(Feature(f.kind, 0, 0, 0, 0.01) for f in abbey().features),
    )
    draft = import_map(export_map(odd))
    assert (*draft.walls, *draft.doors) == odd.walls + odd.doors


def test_the_command_line_makes_a_draft_and_exports_it_again(tmp_path):
    source, draft, exported = (tmp_path / name for name in ("Crypt.dd2vtt", "draft.json", "out.dd2vtt"))
    source.write_bytes(vtt([[(2, 0), (2, 9)]], size=(4, 3)))
    result = CliRunner().invoke(main, ["map", "import", str(source), "-o", str(draft)])
    assert result.exit_code == 0 and "were cut there: 1." in result.stderr
    assert msgspec.json.decode(draft.read_bytes(), type=Map).name == "Crypt"
    assert CliRunner().invoke(main, ["map", "export", str(draft), "-o", str(exported)]).exit_code == 0
    assert import_map(exported.read_bytes()).walls == [Segment(2, 0, 2, 3)]
    before = draft.read_bytes()
    refused = CliRunner().invoke(main, ["map", "import", str(draft), "-o", str(draft)])
    assert refused.exit_code == 2 and "not a Universal VTT file" in refused.stderr
    assert draft.read_bytes() == before
