import click

from api.game_parts import modules_in
from infra.logs import configure_logging
from infra.settings import read_settings
from workers.worker import run_worker


@click.command()
def command() -> None:
    """Run one worker, for deadlines, clocks, bots and long jobs.

    It uses VESPERS_DATABASE_URL and VESPERS_REDIS_URL. Any number can share them.
    """
    settings = read_settings()
    configure_logging(settings.log_level)
    run_worker(settings, modules_in("jobs"))
