"""Vespers, an earlier release and boardgame.io, in alternating rounds."""

from contextlib import ExitStack
from statistics import median

from tests.bench.contenders import boardgameio, install_peer, vespers
from tests.bench.release import VERSION, released

GAMES = ["run-nun-run", "nuns-on-the-run", "cain"]
PEER = "boardgame.io on Postgres"
COLUMNS = {
    "commands_per_s": ("commands/s", 0),
    "p50_ms": ("p50 ms", 2),
    "p99_ms": ("p99 ms", 1),
    "api_cpu_us": ("API CPU µs", 0),
    "server_cpu_us": ("server CPU µs", 0),
    "stores_cpu_us": ("stores CPU µs", 0),
    "generator_cpu_us": ("generator CPU µs", 0),
    "reads_per_command": ("views fetched", 2),
}


def _cell(values, digits):
    return f"{median(values):,.{digits}f} ({min(values):,.{digits}f}–{max(values):,.{digits}f})"


def _compare(contenders, tables, rounds, seconds):
    results = {contender.name: [] for contender in contenders}
    for contender in contenders:
        contender.round(tables, seconds / 2)  # Warms caches and Node's compiler, and sizes the next round.
    for _ in range(rounds):
        for contender in contenders:
            results[contender.name].append(contender.round(tables, seconds))
    medians = {}
    for name, measured in results.items():
        cells = [_cell([one[key] for one in measured], digits) for key, (_, digits) in COLUMNS.items()]
        print(f"| {tables} | {name} | {' | '.join(cells)} |", flush=True)
        medians[name] = {key: round(median(one[key] for one in measured), 2) for key in COLUMNS}
    return medians


def measure(deployment, quick):
    install_peer()
    with ExitStack() as peers:
        release = peers.enter_context(released(deployment.databases, deployment.folder.path / "release"))
        games, contenders, variants = GAMES[:1] if quick else GAMES, [], []
        for game in games:
            # A hunt's players act without being awaited, and seldom need a view that no reply has brought.
            streams = game != "cain"
            contenders.append(vespers(deployment, game, "streamed" if streams else "fetched"))
            variants.append(vespers(release, game, "fetched", f"{game}, release {VERSION}"))
            if streams and not quick:
                variants.append(vespers(deployment, game, "fetched", f"{game}, views fetched"))
            if not quick:
                variants.append(vespers(deployment, game, "minimal", f"{game}, return=minimal"))
        contenders.append(peers.enter_context(boardgameio(deployment.databases)))
        if not quick:
            contenders.append(peers.enter_context(boardgameio()))
        print(f"| Tables | Server | {' | '.join(title for title, _ in COLUMNS.values())} |")
        print("|---" * (len(COLUMNS) + 2) + "|")
        plan = {1: (1, 1), 64: (3, 1.5)} if quick else {1: (5, 2), 64: (5, 3), 256: (3, 3)}
        # By name, so that a game's rows run next to each other and meet the same machine.
        everyone = sorted([*contenders, *variants], key=lambda contender: contender.name)
        at = {n: _compare(everyone if n == 64 else contenders, n, *rounds) for n, rounds in plan.items()}
    ratios = {
        name: round(one["commands_per_s"] / at[64][PEER]["commands_per_s"], 2) for name, one in at[64].items()
    }
    return {
        "ratio_to_boardgameio_postgres": ratios["run-nun-run"],
        "ratios_at_64_tables": ratios,
        "api_cpu_over_release_at_64_tables": {
            name: round(one["api_cpu_us"] / at[64][f"{game}, release {VERSION}"]["api_cpu_us"], 2)
            for game in games
            for name, one in at[64].items()
            if name.startswith(game) and "release" not in name
        },
        "commands_per_s_at_64_tables": at[64]["run-nun-run"]["commands_per_s"],
        "p50_ms_at_one_table": {name: one["p50_ms"] for name, one in at[1].items()},
    }
