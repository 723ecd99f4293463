"""The OpenAPI document of each release, by version."""

from tests.support.servers import ROOT

CONTRACTS = {"0.1.0": ROOT / "openapi/released.json"} | {
    path.stem.removeprefix("released-"): path for path in sorted(ROOT.glob("openapi/released-*.json"))
}
