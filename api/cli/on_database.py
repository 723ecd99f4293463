"""For an operator's commands that need the database and nothing else."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

import click

from infra.embedded.database import database_url
from infra.postgres.database import Database, connect
from infra.postgres.migrate import require_current

T = TypeVar("T")

data_dir_option = click.option(
    "--data-dir",
    envvar="VESPERS_DATA_DIR",
    type=click.Path(path_type=Path, readable=False),
    help="The folder of `vespers up`, unless VESPERS_DATABASE_URL is set.",
)


def on_database(data_dir: Path | None, work: Callable[[Database], Awaitable[T]]) -> T:
    async def connected(url: str) -> T:
        async with connect(url, beside_play=True) as database:
            await require_current(database)
            return await work(database)

    with database_url(data_dir) as url:
        return asyncio.run(connected(url))
