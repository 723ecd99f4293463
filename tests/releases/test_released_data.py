"""What each release stored must open whole in every later one.

`VESPERS_RECORD_RELEASE=1` writes this version's fixture; never rewrite that of an earlier one.
"""

import gzip
import json
import os
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from api.cli import main
from tests.releases import corpus
from tests.releases.contracts import CONTRACTS
from tests.releases.recording import record_release
from tests.support.accounts import recover, sign_in
from tests.support.client import Client, ok, play_out
from tests.support.servers import ROOT

HERE = Path(__file__).parent
RELEASES = sorted(path.stem for path in HERE.glob("*.zip"))


def still_holds(old, new):
    """Replies may gain fields."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(key in new and still_holds(old[key], new[key]) for key in old)
    if isinstance(old, list):
        return isinstance(new, list) and len(old) == len(new) and all(map(still_holds, old, new))
    return old == new


def test_this_version_has_its_fixtures(deploy):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    if os.environ.get("VESPERS_RECORD_RELEASE"):
        record_release(deploy(workers=0), HERE / f"{version}.zip", HERE / f"{version}.json.gz")
    assert version in {path.stem for path in HERE.glob("*.zip")}
    assert version in corpus.RELEASES
    assert version in CONTRACTS


@pytest.mark.parametrize("release", RELEASES)
def test_a_releases_data_opens_whole_and_plays_on(deploy, release, tmp_path):
    expected = json.loads(gzip.decompress((HERE / f"{release}.json.gz").read_bytes()))
    server = deploy(apis=0, workers=0, migrated=False)
    assert server.run("restore", HERE / f"{release}.zip").returncode == 0
    url = server.add_api().url
    for token, path, then in expected["shown"]:
        assert still_holds(then, ok(Client(url, token).get(path))), path
    for record in expected["records"]:
        (tmp_path / "record.json").write_text(json.dumps(record))
        verified = CliRunner().invoke(main, ["verify", str(tmp_path / "record.json")])
        assert verified.exit_code == (0 if record["secrets_open"] else 3), verified.output
    for table_id, tokens in expected["unfinished"]:
        assert play_out({"id": table_id}, [Client(url, token) for token in tokens])["status"] == "finished"
    # The first release had no pictures or recovery codes.
    for token, path, content in expected.get("files", ()):
        assert Client(url, token).get(path).content.hex() == content, path
    for player, login, password, recovery_code in expected.get("logins", ()):
        assert sign_in(url, login, password).id == ok(recover(url, recovery_code))["id"] == player
