import asyncio

import click

from infra.postgres.database import connect
from infra.postgres.migrate import migrate
from infra.settings import read_settings


async def _migrate(url: str) -> list[str]:
    async with connect(url, beside_play=True) as database:
        return await migrate(database)


@click.command()
def command() -> None:
    """Bring the database at VESPERS_DATABASE_URL up to date."""
    applied = asyncio.run(_migrate(read_settings(redis_url="").database_url))
    click.echo(f"Applied {', '.join(applied)}." if applied else "The database is up to date.")
