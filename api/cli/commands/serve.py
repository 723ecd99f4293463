import click
import uvloop
from msgspec.structs import replace

from api.server import serve
from infra.logs import configure_logging
from infra.settings import read_settings


@click.command()
@click.option("--host", default="127.0.0.1", envvar="VESPERS_HOST", show_default=True)
@click.option("--port", default=8000, envvar="VESPERS_PORT", type=click.IntRange(1, 65535), show_default=True)
@click.option("--share-port", is_flag=True, help="Share the port with other API processes that do (Linux).")
def command(host: str, port: int, share_port: bool) -> None:
    """Run one API process.

    It uses VESPERS_DATABASE_URL and VESPERS_REDIS_URL. Any number can share them.
    """
    settings = replace(read_settings(), host=host)
    configure_logging(settings.log_level)
    uvloop.run(serve(settings, host, port, share_port=share_port))
