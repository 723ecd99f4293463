"""Every module here, and in each game's `routes/`, holds litestar handlers. Its name is their tag."""

import importlib
import pkgutil
from collections.abc import Iterator
from copy import deepcopy
from functools import cache
from types import ModuleType

from litestar import Router
from litestar.handlers import HTTPRouteHandler

from api.game_parts import modules_in


@cache
def modules() -> dict[str, ModuleType]:
    shared = {info.name: f"{__name__}.{info.name}" for info in pkgutil.iter_modules(__path__)}
    found = sorted([*shared.items(), *modules_in("routes").items()])
    return {name.replace("_", " "): importlib.import_module(module) for name, module in found}


def handlers(*, head: bool) -> list[HTTPRouteHandler | Router]:
    """Copies, since an application takes its handlers over. With `head`, each GET also answers HEAD."""
    found: list[HTTPRouteHandler | Router] = []
    for tag, module in modules().items():
        for value in vars(module).values():
            if isinstance(value, HTTPRouteHandler):
                handler = deepcopy(value)
                handler.tags = [tag]
                if head and "GET" in handler.http_methods:
                    handler.http_methods.add("HEAD")  # uvicorn leaves the body out.
                found.append(handler)
            elif isinstance(value, Router):
                found.append(value)
    return [*_options(found), *found]


def _options(found: list[HTTPRouteHandler | Router]) -> Iterator[HTTPRouteHandler]:
    """litestar's own answer to OPTIONS would name only the methods of a path's first handler."""
    methods: dict[str, set[str]] = {}
    for handler in found:
        if isinstance(handler, HTTPRouteHandler):
            methods.setdefault(min(handler.paths), {"OPTIONS"}).update(handler.http_methods)

    async def options() -> None:
        """The headers say it all."""

    for path, allowed in methods.items():
        headers = {"Allow": ", ".join(sorted(allowed))}
        yield HTTPRouteHandler(
            path, http_method="OPTIONS", status_code=204, response_headers=headers, include_in_schema=False
        )(options)
