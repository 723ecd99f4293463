"""Every module here, and in each game's `routes/`, holds routes.

Its `Endpoint`s are the API, and its `PAGES` are litestar handlers.
"""

import importlib
import pkgutil
from functools import cache
from types import ModuleType
from typing import Any

from api import games
from api.http.endpoint import Endpoint


@cache
def _modules() -> list[ModuleType]:
    shared = {info.name: f"{__name__}.{info.name}" for info in pkgutil.iter_modules(__path__)}
    found = [*shared.items(), *games.modules_in("routes").items()]
    return [importlib.import_module(module) for _, module in sorted(found)]


def endpoints() -> list[Endpoint]:
    return [value for module in _modules() for value in vars(module).values() if isinstance(value, Endpoint)]


def pages() -> list[Any]:
    return [page for module in _modules() for page in getattr(module, "PAGES", ())]
