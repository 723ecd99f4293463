import asyncio
import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

import click

from api.cli.terminal import printable
from domain.kernel.clock import timestamp
from domain.kernel.refusal import Refused
from infra.embedded.address import Address, is_loopback
from infra.embedded.database import database_url
from infra.embedded.folder import DataFolder
from infra.embedded.programs import fetch_programs
from infra.embedded.redis import Redis
from infra.errors import Unavailable
from infra.postgres import accounts
from infra.postgres.accounts import AccountRow
from infra.settings import read_settings
from services.accounts import codes, invitations, recovery, removal
from services.app import App, open_app

T = TypeVar("T")

_data_dir = click.option(
    "--data-dir",
    envvar="VESPERS_DATA_DIR",
    type=click.Path(path_type=Path, readable=False),
    help="The folder of `vespers up`, unless VESPERS_DATABASE_URL is set.",
)


def _redis_url(data_dir: Path | None) -> str:
    if own := os.environ.get("VESPERS_REDIS_URL"):
        return own
    if os.environ.get("VESPERS_DATABASE_URL") and data_dir is None:
        raise click.ClickException("Set VESPERS_REDIS_URL too, or give the --data-dir of `vespers up`.")
    return Redis(DataFolder(data_dir), fetch_programs()).url


def _run(data_dir: Path | None, work: Callable[[App], Awaitable[T]]) -> T:
    async def in_app(url: str) -> T:
        # Redis carries the change to running nodes at once. If it is down, they notice within seconds.
        settings = read_settings(database_url=url, redis_url=_redis_url(data_dir))
        async with open_app(settings) as app:
            return await work(app)

    with database_url(data_dir) as url:
        try:
            return asyncio.run(in_app(url))
        except Unavailable as error:
            raise click.ClickException(f"{error} Run the command again.") from error


async def _find(app: App, who: str) -> AccountRow:
    who = printable(who)
    found = await accounts.by_id(app.database, who) or await accounts.by_login(app.database, who.lower())
    if found is None:
        raise click.ClickException(f"No player has the id or login “{who}”. See `vespers players list`.")
    return found


def _named(account: AccountRow) -> str:
    return f"{account.id} ({printable(account.name)})"


@click.group()
def command() -> None:
    """Look after the players. PLAYER is an id or a login."""


@command.command("list")
@click.argument("text", default="")
@click.option("--disabled", is_flag=True, help="Only disabled players.")
@click.option("--limit", type=click.IntRange(1, 10**9), default=100, show_default=True)
@_data_dir
def list_players(text: str, disabled: bool, limit: int, data_dir: Path | None) -> None:
    """List players, newest first. TEXT is an id, or part of a name or login."""
    found = _run(
        data_dir,
        lambda app: accounts.search(app.database, printable(text), only_disabled=disabled, limit=limit + 1),
    )
    rows = [("ID", "CREATED", "STATUS", "LOGIN", "NAME")] + [
        (
            a.id,
            timestamp(a.created_at)[:10],
            "disabled" if a.disabled_at else "active",
            a.login or "-",
            a.name,
        )
        for a in found[:limit]
    ]
    width = max(len(row[3]) for row in rows)
    for id_, created, status, login, name in rows:
        click.echo(f"{id_:24}  {created:10}  {status:8}  {login:{width}}  {printable(name)}")
    if len(found) > limit:
        click.echo("There are more: raise --limit.", err=True)


def _set_disabled(data_dir: Path | None, who: str, *, disabled: bool) -> None:
    async def change(app: App) -> AccountRow:
        account = await _find(app, who)
        await removal.set_disabled(app, account.id, disabled=disabled)
        return account

    click.echo(f"{'Disabled' if disabled else 'Enabled'} {_named(_run(data_dir, change))}.")


@command.command()
@click.argument("player")
@_data_dir
def disable(player: str, data_dir: Path | None) -> None:
    """Stop a player's tokens, streams and sign-ins. She keeps her seats."""
    _set_disabled(data_dir, player, disabled=True)


@command.command()
@click.argument("player")
@_data_dir
def enable(player: str, data_dir: Path | None) -> None:
    """Let a disabled player back in, with the tokens that she had."""
    _set_disabled(data_dir, player, disabled=False)


def _server_url(_context: object, _option: object, url: str | None) -> str | None:
    try:
        parts = urlsplit(url or "")
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from error
    if url and (parts.scheme not in ("http", "https") or not parts.netloc or "#" in url or "?" in url):
        raise click.BadParameter("Give the address alone, such as https://vespers.example.org.")
    return url


@command.command()
@click.argument("player")
@click.option(
    "--hours", type=click.IntRange(1, 720), default=24, show_default=True, help="How long it lasts."
)
@click.option(
    "--url",
    envvar="VESPERS_PUBLIC_URL",
    callback=_server_url,
    help="Where she reaches the server.  [default: VESPERS_PUBLIC_URL, or the address of `vespers up`]",
)
@_data_dir
def reset(player: str, hours: int, url: str | None, data_dir: Path | None) -> None:
    """Print a one-use link with which a player, even a guest, chooses a new password.

    Using it ends her other sessions. Until then nothing changes, except that her last such link ends.
    """

    async def make(app: App) -> tuple[AccountRow, int, str]:
        account = await _find(app, player)
        try:
            row, code = await recovery.make_reset_code(app, account.id, hours * 3600)
        except Refused as error:
            raise click.ClickException(f"{error} Run `vespers players enable {account.id}` first.") from error
        return account, row.expires_at or 0, code

    account, expires_at, code = _run(data_dir, make)
    if not url and (data_dir or not os.environ.get("VESPERS_DATABASE_URL")):
        url = DataFolder(data_dir).noted_url()
    base = url or _guessed_url()
    click.echo(codes.link(base, code))
    until = timestamp(expires_at)[:16].replace("T", " ")
    click.echo(f"It opens {_named(account)} once, until {until} UTC. Send it to her alone.", err=True)
    if not url:
        click.echo("The address is a guess: set VESPERS_PUBLIC_URL, or give --url.", err=True)
    if is_loopback(urlsplit(base).hostname or ""):
        click.echo(
            'Only this machine can open that address. Elsewhere, she types the code at its end under "Forgot '
            'your password?".',
            err=True,
        )


def _guessed_url() -> str:
    port = os.environ.get("VESPERS_PORT", "")
    address = Address(os.environ.get("VESPERS_HOST", "127.0.0.1"), int(port) if port.isdecimal() else 8000)
    return next(iter(address.network_urls()), address.url)


@command.command()
@click.argument("player")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@_data_dir
def purge(player: str, yes: bool, data_dir: Path | None) -> None:
    """Delete an account for good. Other players' history stays whole."""
    account = _run(data_dir, lambda app: _find(app, player))
    if not yes:
        click.confirm(f"Delete {_named(account)} for good?", abort=True)
    _run(data_dir, lambda app: removal.purge(app, account.id))
    click.echo(f"Purged {_named(account)}.")


@command.command()
@click.option(
    "--uses", type=click.IntRange(1, 10**6), default=1, show_default=True, help="How many it admits."
)
@click.option("--days", type=click.IntRange(1, 3650), default=7, show_default=True, help="How long it lasts.")
@_data_dir
def invite(uses: int, days: int, data_dir: Path | None) -> None:
    """Print a code with which to register where VESPERS_REGISTRATION=invite."""
    click.echo(_run(data_dir, lambda app: invitations.invite(app.database, uses, days * 24 * 3600)))
