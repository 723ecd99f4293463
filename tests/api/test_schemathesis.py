"""schemathesis, with all its checks, against the live server."""

import subprocess
import sys

import pytest

from tests.releases.contracts import CONTRACTS
from tests.support.client import Client, ok
from tests.support.servers import ROOT

# 422 is the contract's answer to a valid request whose Idempotency-Key the fuzzer has used before.
CONFIG = """
[checks.positive_data_acceptance]
expected-statuses = ["2xx", "304", "401", "403", "404", "409", "422"]
"""
# A release whose document is still the served one needs no run of its own.
CURRENT = (ROOT / "openapi/vespers.json").read_bytes()
EARLIER = [release for release, path in CONTRACTS.items() if path.read_bytes() != CURRENT]


@pytest.mark.long
@pytest.mark.parametrize("contract", ["served", *EARLIER])
def test_schemathesis_finds_nothing(deploy, tmp_path, contract):
    # No worker, so nothing is ever sent to the webhook URLs that the fuzzer invents.
    server = deploy(workers=0)
    player = Client.register(server.url, "Fuzzer")
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    document = f"{server.url}/openapi.json" if contract == "served" else CONTRACTS[contract]
    statuses = tmp_path / "statuses"
    result = subprocess.run(
        [
            *(sys.executable, "-m", "schemathesis.cli", "run", document, "--url", server.url),
            *("--checks", "all", "--max-examples", "12", "--seed", "1", "--no-color"),
            *("--header", f"Authorization: Bearer {player.token}"),
        ],
        cwd=tmp_path,
        # Nothing is inherited, as each request searches the whole environment for a proxy.
        env={
            "PYTHONPATH": str(ROOT),
            "SCHEMATHESIS_HOOKS": "tests.api.fuzz_hooks",
            "FUZZ_URL": server.url,
            "FUZZ_TOKEN": player.token,
            "FUZZ_STATUSES": str(statuses),
        },
        capture_output=True,
        text=True,
        timeout=420,
    )
    assert result.returncode == 0, result.stdout[-12000:] + result.stderr[-3000:]
    assert '"level":"error"' not in server.logs()
    assert ok(player.get("/v1/me/account"))["login"] is None, "the fuzzer's own account must be spared"
    commands = set(map(int, statuses.read_text().split()))
    assert {200, 400, 409} <= commands, "the fuzzer must get past 401 and 404"
