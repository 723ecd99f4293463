import logging
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import click

from infra.embedded.address import Address
from infra.embedded.folder import DataFolder
from infra.embedded.stack import MAX_PROCESSES, running_stack
from services import qr_codes

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@click.command("up")
@click.option(
    "--host", envvar="VESPERS_HOST", default="127.0.0.1", show_default=True, help="The address to listen on."
)
@click.option(
    "--port",
    envvar="VESPERS_PORT",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 picks a free one.",
)
@click.option(
    "--data-dir",
    envvar="VESPERS_DATA_DIR",
    type=click.Path(path_type=Path, readable=False),
    help="Where the database and logs are kept.  [default: this user's data folder]",
)
@click.option(
    "--processes",
    envvar="VESPERS_PROCESSES",
    type=click.IntRange(1, MAX_PROCESSES),
    default=1,
    show_default=True,
    help="How many API processes share the port. Each can use one core.",
)
def command(host: str, port: int, data_dir: Path | None, processes: int) -> None:
    """Run everything on this machine.

    Starts Postgres and Redis (unless VESPERS_DATABASE_URL and VESPERS_REDIS_URL name your own), migrates,
    starts the API and the worker, and restarts whatever dies. Ctrl-C stops them all.
    """
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    for number in _STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _interrupt_once)
    with (
        suppress(KeyboardInterrupt),
        running_stack(DataFolder(data_dir), host, port, processes=processes) as stack,
    ):
        address = Address(host, urlsplit(stack.url).port or port)
        public_url = os.environ.get("VESPERS_PUBLIC_URL", "").rstrip("/")
        urls = [public_url] if public_url else address.network_urls()
        stack.folder.note_url(urls[0] if urls else stack.url)
        click.echo(f"Vespers is up at {stack.url}")
        _tell_friends(address, urls)
        click.echo(f"Its data folder is {stack.folder.path}. Ctrl-C stops it.")
        while True:
            time.sleep(1)  # not signal.pause(), which misses a signal taken by another thread


def _tell_friends(address: Address, urls: list[str]) -> None:
    if not urls:
        advice = "It is on no network." if address.is_wildcard else "--host 0.0.0.0 lets friends in."
        click.echo(f"Only this machine can reach it. {advice}")
        return
    click.echo(f"Friends can reach it at {' or '.join(urls)}")
    if sys.stdout.isatty():
        for line in qr_codes.blocks(urls[0]).splitlines():
            click.secho(line, fg="bright_white", bg="black")


def _interrupt_once(*_: object) -> None:
    # An impatient second Ctrl-C must not cut the orderly stop short.
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt
