"""What each of Vespers' own games adds to the API and the command line, in a folder named like its package.

Every module in such a folder's `routes/` holds routes, and every module in its `commands/` is a subcommand
of `vespers`. Its `demo.py` is its script for `vespers demo`. All three are optional.
"""

import pkgutil
from pathlib import Path


def modules_in(part: str) -> dict[str, str]:
    """The modules in every game's `part` folder, as short name and full name. Imports none of them."""
    return {
        module.name: f"{__name__}.{game.name}.{part}.{module.name}"
        for game in pkgutil.iter_modules(__path__)
        for module in pkgutil.iter_modules([Path(__file__).parent / game.name / part])
    }
