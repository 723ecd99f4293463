"""All of Vespers on one machine: Postgres, Redis, migrations, the API and the worker."""

import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from prometheus_client.multiprocess import mark_process_dead

from infra.embedded import postgres
from infra.embedded.address import Address
from infra.embedded.folder import DataFolder
from infra.embedded.process import Process
from infra.embedded.programs import fetch_programs
from infra.embedded.python import module_argv, module_env
from infra.embedded.redis import Redis
from infra.embedded.supervisor import supervised
from infra.errors import SetupError
from infra.metrics import SHARED_FOLDER

# At ten connections each, they leave the embedded Postgres room for the worker.
MAX_PROCESSES = 24

_DATABASE_URL = "VESPERS_DATABASE_URL"
_REDIS_URL = "VESPERS_REDIS_URL"


@dataclass(frozen=True)
class Stack:
    url: str
    database_url: str
    redis_url: str
    folder: DataFolder


class _Command(Process):
    """A `vespers` subcommand. Unless `quiet`, it writes to this process's own output."""

    def __init__(
        self,
        name: str,
        arguments: list[str],
        folder: DataFolder,
        env: Mapping[str, str],
        quiet: bool,
        suffix: str = "",
    ) -> None:
        super().__init__(
            name,
            module_argv("api.cli", *arguments),
            claim_file=folder.claim_file(arguments[0] + suffix),
            env=env,
            log=folder.log(arguments[0] + suffix) if quiet else None,
        )


class _Api(_Command):
    def __init__(
        self, number: int, address: Address, folder: DataFolder, env: Mapping[str, str], quiet: bool
    ) -> None:
        self._address, self._metrics = address, env.get(SHARED_FOLDER)
        arguments = ["serve", "--host", address.host, "--port", str(address.port)]
        name, suffix = (f"API process {number}", f"-{number}") if number > 1 else ("The API", "")
        super().__init__(name, arguments + ["--share-port"] * bool(self._metrics), folder, env, quiet, suffix)

    def prepare(self) -> None:
        if self._metrics and self.exit_status is not None:
            mark_process_dead(self.pid, self._metrics)  # type: ignore[no-untyped-call]

    def ready(self) -> bool:
        # On a shared port, another process may be the one that answers.
        return self._address.healthy() and (not self._metrics or self._is_listening())

    def _is_listening(self) -> bool:
        with suppress(psutil.NoSuchProcess):
            return any(one.status == psutil.CONN_LISTEN for one in psutil.Process(self.pid).net_connections())
        return False


def _api_env(folder: DataFolder, settings: Mapping[str, str], processes: int) -> dict[str, str]:
    """Several processes count in one folder, so that whichever is scraped answers for them all."""
    if processes == 1:
        return dict(settings)
    shutil.rmtree(folder.private("metrics"))
    return {**settings, SHARED_FOLDER: str(folder.private("metrics"))}


@contextmanager
def running_stack(
    folder: DataFolder,
    host: str = "127.0.0.1",
    port: int = 0,
    *,
    processes: int = 1,
    env: Mapping[str, str] | None = None,
    quiet: bool = False,
) -> Iterator[Stack]:
    """Yields once commands can be taken, restarts whatever dies, and stops everything afterwards.

    Port 0 picks a free one. `env` adds to this process's environment; where it leaves the database's or
    Redis's URL unset or empty, an embedded server is started. `quiet` sends all output to the folder's logs.
    """
    if processes > 1 and sys.platform != "linux":
        raise SetupError("Only Linux spreads a port's connections over processes. Use --processes 1.")
    settings = module_env(env or {})
    with ExitStack() as started:
        started.enter_context(folder.locked())
        end_leftovers(folder)
        address = Address.vacant(host, port)

        stores: list[Process] = []
        for variable, kind in ((_DATABASE_URL, postgres.Postgres), (_REDIS_URL, Redis)):
            if not settings.get(variable):
                server = kind(folder, fetch_programs())
                stores.append(started.enter_context(server))
                settings[variable] = server.url
        _Command("Migrating the database", ["migrate"], folder, settings, quiet=True).run()

        # They stop in the reverse order: first no new commands, then no new jobs, then the stores.
        worker = started.enter_context(_Command("The worker", ["worker"], folder, settings, quiet))
        api_env = _api_env(folder, settings, processes)
        apis = [_Api(number, address, folder, api_env, quiet) for number in range(1, processes + 1)]
        for api in apis:
            started.push(api).launch()
        for api in apis:
            started.callback(api.ask_to_stop)  # All together, before any is waited for.
        for process in (*apis, worker):
            process.wait_ready()
        started.enter_context(supervised([*stores, worker, *apis]))
        yield Stack(address.url, settings[_DATABASE_URL], settings[_REDIS_URL], folder)


@contextmanager
def temporary_stack(env: Mapping[str, str] | None = None) -> Iterator[Stack]:
    """A quiet stack on a free port that leaves nothing behind, and never touches the user's own database."""
    own_servers = {**(env or {}), _DATABASE_URL: "", _REDIS_URL: ""}
    with (
        tempfile.TemporaryDirectory(prefix="vespers-") as path,
        running_stack(DataFolder(Path(path)), env=own_servers, quiet=True) as stack,
    ):
        yield stack


def end_leftovers(folder: DataFolder) -> None:
    """Ends what a killed supervisor left running. The caller holds the folder's lock."""
    # These hold nothing worth waiting for, and may be stuck on a store that is already gone.
    others = [claim.stem for claim in folder.private("run").glob("serve-*.claim")]
    for name in (*others, "serve", "worker", "migrate", "redis"):
        folder.end_leftover(name, signal.SIGKILL)
    folder.end_leftover("postgres", postgres.STOP_SIGNAL)
