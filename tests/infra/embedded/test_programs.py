import os
import signal
import socket
import subprocess
import sys

import pytest

from tests.support.servers import ROOT, clean_env, eventually, vespers

FETCH = "from infra.embedded.programs import fetch_programs; print(fetch_programs().prefix)"


@pytest.fixture
def offline():
    """Settings that send every download to a proxy which refuses it."""
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        yield {"HTTPS_PROXY": proxy, "https_proxy": proxy, "NO_PROXY": "", "no_proxy": ""}


def fetch(cache, **env):
    return subprocess.Popen(
        [sys.executable, "-c", FETCH],
        env=clean_env(VESPERS_CACHE_DIR=str(cache), **env),
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        umask=0o077,
    )


@pytest.mark.long
def test_a_killed_fetch_is_redone_once_by_two_racers_and_then_needs_no_network(tmp_path, offline):
    cache = tmp_path / "cache"
    with fetch(cache) as killed:
        eventually(lambda: any(cache.glob("postgresql-*/*")) or killed.poll() is not None, seconds=240)
        os.killpg(killed.pid, signal.SIGKILL)
    assert not any(cache.glob("*/.complete"))

    results = [racer.communicate(timeout=240) for racer in [fetch(cache), fetch(cache)]]
    assert sum(errors.count("Downloading") for _, errors in results) == 1, results
    assert fetch(cache, **offline).communicate(timeout=60) == (results[0][0], "")

    (prefix,) = cache.glob("postgresql-*")
    assert [output.strip() for output, _ in results] == [str(prefix)] * 2
    for name in ("postgres", "pg_dump", "redis-server"):
        subprocess.run([prefix / "bin" / name, "--version"], check=True, capture_output=True)
        assert (prefix / "bin" / name).stat().st_mode & 0o005 == 0o005
    assert all(folder.stat().st_mode & 0o005 == 0o005 for folder in (cache, prefix, prefix / "bin"))


def test_a_failed_download_gets_a_one_line_cause(tmp_path, offline):
    env = clean_env(VESPERS_CACHE_DIR=str(tmp_path / "cache"), **offline)
    result = vespers("up", "--port", 0, "--data-dir", tmp_path / "data", env=env)
    assert result.returncode == 1
    announcement, cause = result.stderr.splitlines()
    assert announcement.startswith("Fetching Postgres and Redis")
    assert cause.startswith("Error: Could not download Postgres and Redis from conda-forge: ")
