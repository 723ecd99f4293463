from liars_dice.game import LiarsDice

GAME = LiarsDice()
