import re
from collections import defaultdict

from tests.support.packages import EXAMPLE
from tests.support.servers import ROOT

GUIDE = (ROOT / "docs/adding-a-game.md").read_text()


def lines(text):
    return [line for line in text.splitlines() if line]


def test_the_guides_code_is_the_whole_package():
    shown = defaultdict(list)
    for name, code in re.findall(r"^`(\S+)`\n\n```\w+\n(.*?)^```$", GUIDE, re.MULTILINE | re.DOTALL):
        shown[name] += lines(code)
    files = [path for path in EXAMPLE.rglob("*") if path.suffix in (".py", ".toml", ".js", ".css")]
    assert shown == {path.relative_to(EXAMPLE).as_posix(): lines(path.read_text()) for path in files}
