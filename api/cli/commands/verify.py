import gc
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click
from msgspec import json

from domain.audit.findings import Check, Unreadable
from domain.audit.reading import (
    MAX_FILE_BYTES,
    read_evidence,
    read_feed,
    read_keys,
    read_receipts,
    read_record,
)
from domain.audit.verdict import UNREADABLE, verdict_on
from domain.audit.verify import verify
from infra.signing import is_signed

T = TypeVar("T")

_MARKS = {"passed": ("ok", "green"), "failed": ("FAILED", "red"), "unchecked": ("not checked", "yellow")}
_FILE = click.Path(path_type=Path, allow_dash=True, readable=False)


class _CannotRead(click.ClickException):
    exit_code = UNREADABLE


def _printable(text: str) -> str:
    """A file's own text must not move the cursor, or begin a line that looks like a verdict."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _read(path: Path, reader: Callable[[bytes], T]) -> T:
    try:
        with click.open_file(str(path), "rb") as file:
            return reader(file.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise _CannotRead(_printable(f"Cannot read {path}: {error.strerror}.")) from error
    except Unreadable as error:
        raise _CannotRead(_printable(f"Cannot use {path}. {error}")) from error


def _keys(given: str) -> set[str]:
    if len(given) == 64 and not given.strip("0123456789abcdefABCDEF"):
        return {given.lower()}
    return _read(Path(given), read_keys)


def _show(check: Check) -> None:
    mark, colour = _MARKS[check.status]
    where = f"Event {check.event}: " if check.status == "failed" and check.event else ""
    lines = textwrap.wrap(_printable(where + check.detail), 76, break_on_hyphens=False)
    click.echo(f"{check.name:<10}{click.style(f'{mark:<13}', fg=colour)}" + f"\n{'':<23}".join(lines))


@click.command("verify")
@click.argument("file", type=_FILE)
@click.option("--evidence", type=_FILE, multiple=True, help="A player's feed and receipts, in one file.")
@click.option("--feed", "feeds", type=_FILE, multiple=True, help="Events that a player saved during play.")
@click.option("--receipt", "receipts", type=_FILE, multiple=True, help="A receipt that a player kept.")
@click.option(
    "--key", "keys", metavar="KEY", multiple=True, help="The signer's public key in hex, or a saved /v1/keys."
)
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
def command(
    file: Path,
    evidence: tuple[Path, ...],
    feeds: tuple[Path, ...],
    receipts: tuple[Path, ...],
    keys: tuple[str, ...],
    as_json: bool,
) -> None:
    """Check a table's record, with no server.

    Alone, a record can be shown only to be a legal game. What a player kept shows that it is the one played.

    Exits with 0 if every check passed, 1 if any failed, 2 for an unusable file, and 3 if the checks that
    were possible passed but others were not possible.
    """
    gc.disable()  # A record is a great many objects, all of which live until the exit.
    signed = _read(file, read_record)
    pinned = {key for given in keys for key in _keys(given)}
    saved = [_read(feed, read_feed) for feed in feeds]
    kept = [receipt for path in receipts for receipt in _read(path, read_receipts)]
    for one in (_read(path, read_evidence) for path in evidence):
        saved += [one.events] if one.events else []
        kept += one.receipts
    try:
        verdict = verdict_on(signed.record, verify(signed, is_signed, pinned, saved, kept))
    except Unreadable as error:
        raise _CannotRead(_printable(f"Cannot use a receipt. {error}")) from error
    if as_json:
        click.echo(json.encode(verdict))
    else:
        click.echo(_printable(f"Table {verdict.table[:80]}, {signed.record.game[:80]}") + "\n")
        for check in verdict.checks:
            _show(check)
        click.echo("\n" + "\n".join(textwrap.wrap(verdict.verdict, 99, break_on_hyphens=False)))
    raise SystemExit(verdict.exit_code)
