"""Nuns on the Run, a game by Fréderic Moyersoen."""

from domain.games.nuns_on_the_run.game import NunsOnTheRun, Version1

GAME = NunsOnTheRun(Version1())
