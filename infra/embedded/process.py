"""A child process that can be started, stopped, killed and started again."""

import os
import pwd
import re
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

import psutil

from infra.embedded import claim
from infra.errors import SetupError

_START_SECONDS = 300  # crash recovery on a slow disk
_STOP_SECONDS = 20
_LOG_BYTES = 10_000_000

# Standard input is a pipe from the parent. The program starts only after a first line, which says that its
# pid is on record. When the pipe closes, as it does if the parent is killed, a watcher stops the program.
_LAUNCHER = """read -r _ || exit 1
exec 3<&0 </dev/null
( (read -r _ <&3; kill -s "$0" 0) >/dev/null 2>&1 & )
exec "$@" 3<&-"""


class Process:
    """At most one runs per `claim_file`: launching first ends any that an earlier parent left behind."""

    def __init__(
        self,
        name: str,
        argv: Sequence[str | Path],
        *,
        claim_file: Path,
        env: Mapping[str, str],
        log: Path | None = None,
        cwd: Path | None = None,
        user: pwd.struct_passwd | None = None,
        stop_signal: signal.Signals = signal.SIGTERM,
    ) -> None:
        self.name = name
        self.log = log
        self._argv = argv
        self._claim_file = claim_file
        self._env = env
        self._cwd = cwd
        self._user = user
        self._stop_signal = stop_signal
        self._child: subprocess.Popen[bytes] | None = None
        self._asked_to_stop: subprocess.Popen[bytes] | None = None
        self._log_start = 0

    def __enter__(self) -> Self:
        try:
            return self.start()
        except BaseException:
            self.stop()
            raise

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def pid(self) -> int:
        assert self._child is not None, f"{self.name} was never started"
        return self._child.pid

    @property
    def exit_status(self) -> int | None:
        return None if self._child is None else self._child.poll()

    @property
    def ending(self) -> str:
        status = self.exit_status or 0
        return f"signal {-status}" if status < 0 else f"exit status {status}"

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def ready(self) -> bool:
        return True

    def prepare(self) -> None:
        """Called before each launch, when no process of an earlier launch is left."""

    def tend(self) -> None:
        """Called now and then by a supervisor while the process runs."""

    def start(self) -> Self:
        self.launch()
        self.wait_ready()
        return self

    def launch(self) -> None:
        """Starts the process, unless it is running, and does not wait for it to be ready."""
        if self.running:
            return
        self._release_watcher()
        with ExitStack() as opened:
            held = claim.acquire(self._claim_file, self._stop_signal)
            opened.callback(os.close, held)
            self.prepare()
            self._rotate_log()
            output = opened.enter_context(self.log.open("ab")) if self.log else None
            self._log_start = output.tell() if output else 0
            self._child = subprocess.Popen(
                ["/bin/sh", "-c", _LAUNCHER, self._stop_signal.name.removeprefix("SIG"), *self._argv],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                env=self._env,
                cwd=self._cwd,
                pass_fds=[held],
                start_new_session=True,  # Ctrl-C reaches the parent alone, which stops things in order
                user=self._user.pw_uid if self._user else None,
                group=self._user.pw_gid if self._user else None,
                extra_groups=[] if self._user else None,
            )
            claim.record_holder(held, self._child.pid)
            assert self._child.stdin is not None
            self._child.stdin.write(b"\n")

    def wait_ready(self) -> None:
        self._wait_for(self._ready_or_failed, _START_SECONDS)

    def run(self) -> None:
        """Runs a program that is meant to finish, and fails unless it succeeds."""
        try:
            self.launch()
            self._wait_for(lambda: not self.running, float("inf"))
            if self.exit_status != 0:
                raise SetupError(f"{self.name} failed: {self._cause()}")
        finally:
            self.stop()

    def ask_to_stop(self) -> None:
        """Only once, since a second signal would cut its shutdown short."""
        if self._child is not None and self.running and self._child is not self._asked_to_stop:
            self._asked_to_stop = self._child
            self._child.send_signal(self._stop_signal)
            self._child.send_signal(signal.SIGCONT)

    def stop(self) -> None:
        self.ask_to_stop()
        if self._child is not None:
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(_STOP_SECONDS)
        self.kill()

    def kill(self) -> None:
        """`kill -9` of the process and its descendants."""
        if self._child is not None and self.running:
            leader = psutil.Process(self._child.pid)
            for process in [leader, *leader.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self._child.wait()
        self._release_watcher()

    def restart(self) -> Self:
        self.stop()
        return self.start()

    def _ready_or_failed(self) -> bool:
        if not self.running:
            raise SetupError(f"{self.name} did not start: {self._cause()}")
        return self.ready()

    def _wait_for(self, condition: Callable[[], bool], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                raise SetupError(f"{self.name} was not ready after {seconds} seconds.")
            time.sleep(0.02)

    def _cause(self) -> str:
        if self.log is None:
            return self.ending
        lines = self.log.read_bytes()[self._log_start :].decode(errors="replace").strip().splitlines()
        errors = [match[1] for line in lines if (match := re.search(r"(?:FATAL|\b[Ee]rror): +(.*)", line))]
        cause = (errors or lines or [self.ending])[-1]
        return f"{cause} (see {self.log})"

    def _rotate_log(self) -> None:
        if self.log and self.log.exists() and self.log.stat().st_size > _LOG_BYTES:
            self.log.replace(self.log.with_suffix(".old"))

    def _release_watcher(self) -> None:
        if self._child is not None and self._child.stdin is not None:
            self._child.stdin.close()
