"""Vespers as users get it: installed into a new virtual environment, far from the checkout."""

import os
import pwd
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.client import play_out, seated_table
from tests.support.installing import build_wheel, install, run, users_env
from tests.support.servers import ROOT
from tests.support.up import Up

pytestmark = pytest.mark.long


def ordinary_user():
    """A Python, and the Popen options that run it unprivileged."""
    if os.geteuid() != 0:
        return sys.executable, {}
    nobody = pwd.getpwnam("nobody")
    options = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    # Root's own Python may be inside root's home.
    for python in (sys.executable, "/usr/bin/python3"):
        check = ["sh", "-c", '"$0" -c "import sys; sys.exit(sys.version_info < (3, 11))"', python]
        if subprocess.run(check, cwd="/", capture_output=True, **options).returncode == 0:
            return python, options
    return pytest.skip("no Python 3.11 that an ordinary user can run")


@pytest.fixture
def home():
    """Not under tmp_path, which other users cannot enter."""
    with tempfile.TemporaryDirectory(prefix="vespers-home-") as path:
        yield Path(path)


def finish_a_game(url):
    table, players = seated_table(url, roles=["nun"] * 3, seed="installed")
    ended = play_out(table, players)
    assert ended["outcome"]["text"]
    assert "running" not in [nun["fate"] for nun in ended["state"]["nuns"]]


def test_from_a_wheel_an_ordinary_user_with_an_empty_home_hosts_a_game(tmp_path, home):
    python, unprivileged = ordinary_user()
    program = install(home / "venv", build_wheel(tmp_path), python=python)
    if unprivileged:
        # Only folders: the user needs them to write bytecode, and the interpreter is a link to the system's.
        for folder, _, _ in os.walk(home):
            os.chown(folder, unprivileged["user"], unprivileged["group"])
    env = users_env(HOME=str(home), VESPERS_CACHE_DIR="")
    with Up(tmp_path / "log", "--port", 0, program=program, env=env, cwd=home, **unprivileged) as running:
        finish_a_game(running.url)
        assert running.stop() == 0
    assert "Fetching Postgres and Redis" in running.output
    assert [path.stat().st_uid != 0 for path in home.glob("[.L]*/**/vespers/postgres/PG_VERSION")] == [True]


def test_from_a_git_url_it_hosts_a_game_beside_a_folder_named_like_its_packages(tmp_path, home):
    # A repository of the files as they are now, committed or not.
    repository = tmp_path / "vespers.git"
    git = ["git", "--git-dir", repository, "--work-tree", ROOT, "-C", ROOT]
    run("git", "init", "--bare", repository)
    run(*git, "add", "--all")
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    run(*git, *author, "commit", "--no-verify", "--no-gpg-sign", "-m", "Snapshot")
    program = install(home / "venv", f"git+{repository.as_uri()}")
    (home / "api").mkdir()
    (home / "api/__init__.py").write_text("raise SystemExit('the wrong api')")
    arguments = ["--port", 0, "--data-dir", "games"]
    with Up(tmp_path / "log", *arguments, program=program, env=users_env(), cwd=home) as running:
        finish_a_game(running.url)
    assert (home / "games/postgres/PG_VERSION").exists()
