"""CAIN, a game by Tom Bloom."""

from domain.games.cain.game import Cain, Version1

GAME = Cain(Version1())
