import subprocess
import sys

import pytest

from tests.support.servers import ROOT, clean_env


@pytest.mark.long
def test_a_client_generated_from_the_released_document_plays_all_three_games(server, tmp_path):
    (tmp_path / "config.yaml").write_text("post_hooks: []")  # They only reformat the output.
    generate = [sys.executable, "-m", "openapi_python_client", "generate", "--meta", "none"]
    generate += ["--path", ROOT / "openapi/released.json", "--output-path", "vespers_client"]
    subprocess.run([*generate, "--config", "config.yaml"], cwd=tmp_path, check=True)
    env = clean_env(PYTHONPATH=str(tmp_path), NO_PROXY="127.0.0.1")
    for game in ("run-nun-run", "nuns-on-the-run", "cain"):
        play = [sys.executable, ROOT / "tests/clients/released_player.py", server.url, game]
        assert subprocess.check_output(play, env=env, text=True).endswith("The table has finished.\n")
