from liars_dice import GAME


def reckless(view, viewer, options, chance):
    return chance.choice(GAME.actions(view, viewer, options)).command
