"""The way to the terminal for text from a server or a file, which is never trusted to steer it."""

import shutil
import textwrap
import unicodedata

import click

_WIDEST = 100
_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str) -> str:
    return "".join(
        " "
        if unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or char in _DIRECTION_OVERRIDES
        else char
        for char in text
    )


def say(text: str, *, colour: str | None = None) -> None:
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    click.secho(
        textwrap.fill(printable(text), width, initial_indent="  ", subsequent_indent="    "), fg=colour
    )


def heading(text: str) -> None:
    click.secho(f"\n{printable(text)}", bold=True)
