from domain.testing.local_table import LocalTable

ROLL = {"type": "rnr.roll", "attempt": "Run"}


def lobby(players=3, **settings):
    return LocalTable("run-nun-run", *["nun"] * players, **settings)


def playing(players=3, **settings):
    return LocalTable.started("run-nun-run", *["nun"] * players, **settings)
