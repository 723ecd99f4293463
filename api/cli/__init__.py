"""The `vespers` command. Each module in `commands/`, here or in a game's folder, is one subcommand."""

import gc
import importlib
import pkgutil

import click

from api.cli import commands
from api.game_parts import modules_in
from infra.errors import SetupError, Unavailable, with_cause


def _modules() -> dict[str, str]:
    shared = {m.name: f"{commands.__name__}.{m.name}" for m in pkgutil.iter_modules(commands.__path__)}
    return modules_in("commands") | shared


class _Subcommands(click.Group):
    """Imports a subcommand only when it is asked for, so that offline ones start quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (module := _modules().get(cmd_name)) is None:
            return None
        found: click.Command = importlib.import_module(module).command
        return found

    def invoke(self, ctx: click.Context) -> object:
        # Importing a subcommand makes many objects and little garbage, so collecting often only slows it.
        gc.set_threshold(20_000, 20, 100)
        try:
            return super().invoke(ctx)
        except SetupError as error:
            raise click.ClickException(str(error)) from error
        except Unavailable as error:
            raise click.ClickException(with_cause(error)) from error


@click.group(cls=_Subcommands)
@click.version_option(package_name="vespers")
def main() -> None:
    """Host and audit tabletop games whose players hide things from one another."""
