from collections import Counter
from pathlib import Path

import click

from api.cli.on_database import data_dir_option, on_database
from domain.audit.findings import counted
from infra.postgres.database import Database
from services.campaigns.rebuilding import rebuild_campaigns
from services.tables.rebuilding import rebuild_tables


async def _rebuild(database: Database) -> tuple[tuple[int, Counter[str]], int]:
    return await rebuild_tables(database), await rebuild_campaigns(database)


@click.command("rebuild")
@data_dir_option
def command(data_dir: Path | None) -> None:
    """Remake every projection from the events.

    That is the lobby, members, whose turn it is, due times, history, dice statistics and campaigns' lists.
    The server may keep running.
    """
    (tables, left), campaigns = on_database(data_dir, _rebuild)
    click.echo(f"Rebuilt {counted(tables, 'table')} and {counted(campaigns, 'campaign')}.")
    for game, count in left.items():
        click.echo(f"Passed over {counted(count, 'table')} of {game}, which is not installed.")
