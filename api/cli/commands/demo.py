from contextlib import ExitStack

import click

from api.cli.demo import script_for
from api.cli.demo.client import connected
from api.cli.demo.stage import Stage
from domain.games import GAMES


@click.command("demo")
@click.argument("game", type=click.Choice(list(GAMES)), default=next(iter(GAMES)))
@click.option("--url", help="Play on this server, instead of starting a temporary one.")
@click.option("--seed", help="Any text. The same seed plays the same game.")
def command(game: str, url: str | None, seed: str | None) -> None:
    """Play a whole game through the HTTP API, and narrate it."""
    script = script_for(GAMES[game])
    with ExitStack() as started:
        if url is None:
            # Imported here, since it is slow to load and a demo with --url does without it.
            from infra.embedded.stack import temporary_stack

            click.echo("Starting a temporary server...", err=True)
            url = started.enter_context(temporary_stack({"VESPERS_RATE_LIMIT": "off"})).url
        script(Stage(started.enter_context(connected(url)), GAMES[game], seed))
