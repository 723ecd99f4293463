"""Tables that each release's own server played and signed. Never remake the folder of an earlier release.

A release's folder holds:

- `records.jsonl.xz`: the record of each ended table, one to a line, in the bytes that the server sent.
- `backup.zip`: the database, with the tables still open and without a private key.
- `tables.json`: the throwaway players' tokens, who was at each table, and the practice tables' seeds.

`python -m tests.releases.corpus.make --help` tells how to make one.
"""

import json
import lzma
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
RECORDS, BACKUP, TABLES = "records.jsonl.xz", "backup.zip", "tables.json"
RELEASES = sorted(path.parent.name for path in HERE.glob(f"*/{RECORDS}"))


@cache
def record_files(release=None):
    """The signed records of one release, or of all, as bytes."""
    return tuple(
        line
        for folder in ([release] if release else RELEASES)
        for line in lzma.decompress((HERE / folder / RECORDS).read_bytes()).splitlines()
    )


def records(release=None):
    """The same, parsed afresh, so that a test may change them."""
    return [json.loads(file) for file in record_files(release)]


def tables(release):
    return json.loads((HERE / release / TABLES).read_text())
