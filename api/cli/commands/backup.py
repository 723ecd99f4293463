import asyncio
import os
import tempfile
from pathlib import Path
from typing import IO

import click

from infra.embedded.database import database_url
from infra.errors import SetupError
from infra.postgres.backup import back_up
from infra.postgres.database import connect


async def _back_up(url: str, file: IO[bytes]) -> None:
    async with connect(url, standby_will_do=True) as database:
        await back_up(database, file)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--data-dir", envvar="VESPERS_DATA_DIR", type=click.Path(path_type=Path), help="As for `up`.")
def command(file: Path, data_dir: Path | None) -> None:
    """Write all data, signing keys included, to FILE.

    The server may be running. FILE holds every secret, so only its owner can read it.
    """
    try:
        # Written aside, so that a failure does not spoil an earlier backup of the same name.
        with database_url(data_dir) as url, tempfile.TemporaryDirectory(dir=file.parent) as aside:
            with tempfile.NamedTemporaryFile(dir=aside, delete=False) as partial:
                asyncio.run(_back_up(url, partial))
                partial.flush()
                os.fsync(partial.fileno())
            Path(partial.name).replace(file)
    except OSError as error:
        raise SetupError(f"Cannot write {file}: {error.strerror}.") from error
    click.echo(f"Backed up to {file}.")
