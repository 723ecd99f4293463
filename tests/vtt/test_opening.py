import base64
import codecs
import json
import random
import struct
import zlib
from io import BytesIO

import pytest
from PIL import Image, ImageFile

from api.games.nuns_on_the_run import heavy_work
from domain.kernel.refusal import Refused
from services.errors import Failure
from services.maps import reencoding
from tests.support.drawn_map import drawn
from tests.support.floor_plans import manor, picture, vtt


@pytest.fixture
def opened(tmp_path):
    def open_file(data):
        (path := tmp_path / "file").write_bytes(data)
        reply, content = heavy_work.opened(path, "Plan")
        return json.loads(reply), content and Image.open(BytesIO(content))

    return open_file


def claiming(width, height):
    """A small PNG whose header says that it is that large."""
    png, header = picture(), b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


def blank(kind, **options):
    Image.new("L", (4000, 3001)).save(file := BytesIO(), kind, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "sentence"),
    [
        (b"", "This file is empty"),
        (codecs.BOM_UTF8 + b"\r\n", "This file is empty"),
        *((picture(format=kind), "only a picture") for kind in ("PNG", "JPEG", "WEBP", "GIF")),
        (b"PK\x03\x04 a zip", "cannot read this kind of file"),
        (b"%PDF-1.7", "cannot read this kind of file"),
        (b'{"header": {}, "world": {}}', "cannot read this kind of file"),
        (manor(picture())[:-200], "damaged or was cut short"),
        (manor().decode().encode("utf-16"), "UTF-8"),
        (vtt([[(n / 200, 0), (n / 200, 9)] for n in range(1600)]), "Export a smaller part"),
        (json.dumps(drawn(width="wide")).encode(), "width"),
    ],
    ids=range(13),
)
def test_a_wrong_file_gets_a_sentence_for_the_host(opened, data, sentence):
    with pytest.raises((Failure, Refused), match=sentence):
        opened(data)


@pytest.mark.parametrize(
    ("kind", "mode"), [("PNG", "RGB"), ("PNG", "P"), ("PNG", "L"), ("WEBP", "RGB"), ("JPEG", "RGB")]
)
def test_a_picture_keeps_its_pixels_and_nothing_else(opened, kind, mode):
    exif = Image.Exif()
    exif[0x010E] = "her home address"
    reply, stored = opened(manor(picture("white", format=kind, mode=mode, exif=exif) + b"<script>"))
    assert reply["warnings"] == [] and reply["map"]["picture"].startswith("pic_")
    assert (stored.format, stored.size, dict(stored.getexif())) == ("WEBP", (180, 150), {})
    assert min(stored.getpixel((90, 75))) > 250


def test_a_picture_of_part_squares_is_padded_to_whole_ones(opened):
    reply, stored = opened(vtt(size=(4.5, 3), image=base64.b64encode(picture(size=(90, 60))).decode()))
    assert (reply["map"]["width"], stored.size) == (5, (100, 60))
    assert (stored.getpixel((85, 30))[3], stored.getpixel((95, 30))[3]) == (255, 0)


def test_a_picture_is_shrunk_until_it_fits(monkeypatch):
    monkeypatch.setattr(reencoding, "MAX_STORED_BYTES", 20_000)
    Image.frombytes("RGB", (400, 300), random.Random(0).randbytes(360_000)).save(noise := BytesIO(), "PNG")
    assert 5000 < len(reencoding.reencoded(noise.getvalue())) <= 20_000
    assert Image.open(BytesIO(reencoding.reencoded(picture(size=(5120, 20))))).size == (2560, 10)


@pytest.mark.parametrize(
    ("given", "limit"),
    [
        (lambda: claiming(7100, 7100), "50 million pixels"),
        (lambda: claiming(60_000, 60_000), "50 million pixels"),
        (lambda: claiming(1, 40_000_000), "16,384 pixels"),
        (lambda: claiming(16_385, 100), "16,384 pixels"),
        (lambda: blank("WEBP", method=0), "12 million pixels"),
        (lambda: blank("JPEG", progressive=True), "12 million pixels"),
    ],
    ids=range(6),
)
def test_too_many_pixels_are_never_decoded(opened, monkeypatch, given, limit):
    data = manor(given())
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("It was decoded."))
    reply, stored = opened(data)
    assert stored is None and f"more than {limit}" in reply["warnings"][0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (manor(picture()[:-200]), "damaged"),
        (manor(b"<svg onload='alert(1)'/>"), "damaged"),
        (manor(picture(format="TIFF")), "unknown kind"),
        (vtt(image="AAAAA"), "damaged"),
        (vtt(image=[1, 2, 3]), "damaged"),
        (manor(picture() + bytes(2000)), "larger than"),
    ],
    ids=range(6),
)
def test_a_bad_picture_costs_only_the_picture(opened, monkeypatch, data, cause):
    monkeypatch.setattr(reencoding, "MAX_GIVEN_BYTES", 2000 if cause == "larger than" else 10**6)
    reply, stored = opened(data)
    assert stored is None and "picture" not in reply["map"]
    assert cause in reply["warnings"][0] and "drawn without it" in reply["warnings"][0]


def test_a_file_reads_the_same_however_it_was_saved(opened):
    plain = manor(picture())
    for variant in (
        codecs.BOM_UTF8 + json.dumps(json.loads(plain), indent="\t").replace("\n", "\r\n").encode(),
        plain.replace(b"/", b"\\/"),
        plain.replace(b'"image": "', b'"image": "data:image/png;base64,'),
    ):
        assert opened(variant)[0] == opened(plain)[0]
    assert opened(json.dumps(drawn()).encode("utf-16"))[0]["map"]["spaces"] == drawn()["spaces"]
