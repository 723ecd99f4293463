import random
from typing import BinaryIO

import click

from api.cli.terminal import printable
from api.games.nuns_on_the_run.map_file import playable_map
from domain.games.nuns_on_the_run.bots.simulation import POLICIES, Tally, simulate
from domain.games.nuns_on_the_run.commands import Options
from domain.games.nuns_on_the_run.terms import MOST_NOVICES

_POLICY = click.Choice(list(POLICIES))


@click.command("balance")
@click.option("--games", type=click.IntRange(min=1), default=2000, show_default=True, help="For each row.")
@click.option(
    "--novices", "counts", type=click.IntRange(1, MOST_NOVICES), multiple=True, help="A row. Default: 1 to 6."
)
@click.option("--novice-play", type=_POLICY, default="bot", show_default=True)
@click.option("--guard-play", type=_POLICY, default="bot", show_default=True)
@click.option("--map", "file", type=click.File("rb"), help="A map file, instead of the built-in abbey.")
@click.option("--seed", default="vespers", show_default=True)
@click.option("--detail", is_flag=True, help="Also list how often each cell and wish wins.")
def command(
    games: int,
    counts: tuple[int, ...],
    novice_play: str,
    guard_play: str,
    file: BinaryIO | None,
    seed: str,
    detail: bool,
) -> None:
    """Play Nuns on the Run between bots, offline, and tabulate who wins."""
    options = Options(map=playable_map(file) if file else None)
    click.echo(
        "| Novices | Guards win | Mean last turn | Mean catches | Best cell ÷ worst | Best wish ÷ worst |"
    )
    click.echo("|---|---|---|---|---|---|")
    for count in counts or range(1, MOST_NOVICES + 1):
        chance = random.Random(f"{seed}/{count}")
        tally = simulate(options, count, games, POLICIES[novice_play], POLICIES[guard_play], chance)
        click.echo(
            f"| {count} | {tally.guard_wins / games:.1%} | {tally.turns / games:.1f} "
            f"| {tally.catches / games:.1f} | {_spread(tally, int)} | {_spread(tally, str)} |"
        )
        for kind, noun in ((int, "cell"), (str, "wish for")) if detail else ():
            for key, rate in sorted(tally.win_rates(kind).items()):
                click.echo(printable(f"    {rate:6.1%} {noun} {key}"))


def _spread(tally: Tally, kind: type[int] | type[str]) -> str:
    rates = tally.win_rates(kind).values()
    return f"{max(rates) / min(rates):.2f}" if min(rates) else "n/a"
