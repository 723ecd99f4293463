import tomllib
from importlib.metadata import version

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from tests.support.servers import ROOT


@pytest.mark.parametrize("name", ["asyncpg", "httptools", "litestar", "rq", "swagger-ui-py", "uvicorn"])
def test_a_library_whose_internals_are_used_is_held_to_the_tested_minor_version(name):
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    [allowed] = [one.specifier for one in map(Requirement, listed) if one.name == name]
    tested = Version(version(name))
    assert tested in allowed
    assert f"{tested.major}.{tested.minor + 1}" not in allowed
