"""Run, Nun, Run!, a game by Matt Bear Jones."""

from domain.games.run_nun_run.game import RunNunRun, Version1

GAME = RunNunRun(Version1())
