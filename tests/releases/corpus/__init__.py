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

from domain.audit.reading import read_record
from domain.audit.verdict import HOLDS, INCOMPLETE, verdict_on
from domain.audit.verify import verify
from infra.signing import is_signed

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


def require_verified(files):
    """Every open record must exit 0, and every closed one 3."""
    for file in files:
        signed = read_record(file)
        verdict = verdict_on(signed.record, verify(signed, is_signed))
        assert verdict.exit_code == (HOLDS if signed.record.secrets_open else INCOMPLETE), (
            f"The released record of {verdict.table} no longer verifies: "
            f"{[check for check in verdict.checks if check.status != 'passed']}. "
            "A changed rule, a new event field or a new option needs a new rules version, and a corrected "
            "sentence needs its `former_wordings`. docs/rules-versions.md says how."
        )
