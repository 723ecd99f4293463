import base64
import json
from collections import Counter
from io import BytesIO
from itertools import pairwise

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from PIL import Image

from api.cli import main
from api.games.nuns_on_the_run.universal_vtt.exporting import export_map, file_name
from api.games.nuns_on_the_run.universal_vtt.file import VttPoint
from api.games.nuns_on_the_run.universal_vtt.polylines import polylines
from domain.games.nuns_on_the_run.maps.format import Segment, Space, abbey
from tests.support.client import Client, ok, seated_table

CORNERS = st.builds(VttPoint, st.integers(0, 3), st.integers(0, 3))


def empty_walls_in_foundry(lines):
    """Its importer joins each line's end to every other line that starts there, once from either side."""
    return 2 * sum(one[-1] == other[0] for one in lines for other in lines if one is not other)


def pieces(lines):
    return Counter(frozenset(pair) for line in lines for pair in pairwise(line))


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(CORNERS, CORNERS), max_size=14))
def test_any_walls_are_chained_whole_into_lines_that_share_no_end(walls):
    lines = polylines(walls)
    assert pieces(lines) == pieces(walls)
    ends = [end for line in lines for end in {line[0], line[-1]}]
    assert len(ends) == len(set(ends))


def test_the_centred_abbey_has_its_spaces_in_the_middle_of_squares_and_no_empty_wall(server):
    host, map = Client.register(server.url), abbey()
    response = host.get(f"/v1/tables/{host.create('nuns-on-the-run')['id']}/map.dd2vtt", centred="true")
    assert response.headers["content-disposition"] == 'attachment; filename="abbey_29x24.dd2vtt"'
    file = ok(response)
    assert file["resolution"]["map_size"] == {"x": 29, "y": 24}

    def unshifted(line):
        return [(point["x"] - 0.5, point["y"] - 0.5) for point in line]

    def ends(segments):
        return [[(one.x1, one.y1), (one.x2, one.y2)] for one in segments]

    lines = [unshifted(line) for line in file["line_of_sight"]]
    assert pieces(lines) == pieces(ends(map.walls))
    assert [unshifted(portal["bounds"]) for portal in file["portals"]] == ends(map.doors)
    assert (empty_walls_in_foundry(ends(map.walls)), empty_walls_in_foundry(lines)) == (26, 0)

    picture, grid = (
        Image.open(BytesIO(base64.b64decode(file["image"]))),
        file["resolution"]["pixels_per_grid"],
    )
    for space in map.spaces:
        below_its_number = picture.getpixel(((int(space.x) + 0.5) * grid, (int(space.y) + 0.75) * grid))
        assert min(below_its_number) > 160, space
    for (x1, y1), (x2, y2) in ends(map.walls):
        assert max(picture.getpixel((((x1 + x2) / 2 + 0.5) * grid, ((y1 + y2) / 2 + 0.5) * grid))) < 110


@pytest.mark.parametrize(
    ("space", "name", "wall_end"),
    [
        ((1, 1), "crypt_3x3", (2.5, 2.5)),
        ((0.5, 1.5), "crypt_2x2", (2, 2)),
        ((0.75, 0.5), "crypt_3x2", (2.75, 2)),
    ],
)
def test_a_map_moves_only_as_far_as_it_must_and_grows_to_fit(space, name, wall_end):
    parts = {"spaces": (Space(1, *space, "Vault", ()),), "walls": (Segment(0, 0, 2, 2),)}
    map = replace(abbey(), name="Crypt", width=2, height=2, doors=(), rooms=(), features=(), **parts)
    file = json.loads(export_map(map, centred=True))
    assert file_name(map, centred=True) == f"{name}.dd2vtt"
    assert name == "crypt_{x}x{y}".format(**file["resolution"]["map_size"])
    assert max((point["x"], point["y"]) for point in file["line_of_sight"][0]) == wall_end
    assert file_name(map, centred=False) == "crypt.dd2vtt"


@pytest.mark.long
def test_the_browser_and_the_command_line_give_the_same_centred_file(server, visit, tmp_path):
    table, _ = seated_table(server.url, ["novice", "guard"], "nuns-on-the-run")
    guest = visit(f"#/table/{table['id']}?invite={table['invite']}")
    with guest.page.expect_download() as saved:
        guest.click("Download the map for a tabletop")
    assert saved.value.suggested_filename == "abbey_29x24.dd2vtt"
    output = tmp_path / "abbey.dd2vtt"
    assert CliRunner().invoke(main, ["map", "export", "--centred", "-o", str(output)]).exit_code == 0
    assert (
        json.loads(output.read_bytes())["portals"] == json.loads(saved.value.path().read_bytes())["portals"]
    )
