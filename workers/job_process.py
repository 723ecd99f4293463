"""The process of one long job. It reads the input, and writes a line of JSON for each piece of news."""

import gc
import importlib
import os
import resource
import sys
from time import monotonic

from msgspec import Raw, Struct, json

from domain.kernel.refusal import Refused

NICENESS = 10
# Jobs keep to budgets of their own. This stops one that does not.
MOST_CPU_SECONDS = 90
_REPORT_SECONDS = 0.2


class News(Struct, frozen=True, omit_defaults=True):
    stage: str | None = None
    progress: float = 0
    result: Raw = Raw()
    failure: str | None = None


def _tell(news: News) -> None:
    """If the worker has died, this fails, and so ends the process."""
    sys.stdout.buffer.write(json.encode(news) + b"\n")
    sys.stdout.buffer.flush()


def main(module: str) -> None:
    os.nice(NICENESS)
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))
    gc.set_threshold(20_000, 20, 100)  # As for every `vespers` command.
    given, told_at = sys.stdin.buffer.read(), 0.0

    def report(stage: str, progress: float) -> None:
        nonlocal told_at
        if monotonic() - told_at >= _REPORT_SECONDS:
            told_at = monotonic()
            _tell(News(stage, progress))

    try:
        _tell(News(result=Raw(json.encode(importlib.import_module(module).run(given, report)))))
    except Refused as refusal:
        _tell(News(failure=refusal.detail))


if __name__ == "__main__":
    main(sys.argv[1])
