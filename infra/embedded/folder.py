"""The data folder: what is where in it, and who may use it."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from infra.embedded import claim
from infra.errors import SetupError


class FolderInUse(SetupError):
    pass


class DataFolder:
    def __init__(self, path: Path | None = None) -> None:
        """Without a path: VESPERS_DATA_DIR, or else this user's own folder."""
        chosen = path or os.environ.get("VESPERS_DATA_DIR") or platformdirs.user_data_path("vespers")
        self.path = Path(chosen).expanduser().resolve()

    def private(self, name: str) -> Path:
        """A subfolder that only its owner can enter, made if need be."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.path / name).mkdir(mode=0o700, exist_ok=True)
        return self.path / name

    def log(self, name: str) -> Path:
        return self.private("logs") / f"{name}.log"

    def note_url(self, url: str) -> None:
        (self.private("run") / "url").write_text(url)

    def noted_url(self) -> str | None:
        """Where players reached the last `vespers up` of this folder."""
        noted = self.path / "run" / "url"
        return noted.read_text() if noted.exists() else None

    def claim_file(self, name: str) -> Path:
        return self.private("run") / f"{name}.claim"

    def end_leftover(self, name: str, stop_signal: signal.Signals = signal.SIGTERM) -> None:
        """Ends the program of this name, if an earlier user of the folder left it running."""
        os.close(claim.acquire(self.claim_file(name), stop_signal))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Sole use of the folder. Children do not inherit it, so it is free the moment its holder dies."""
        try:
            lock = os.open(self.private("run") / "folder.lock", os.O_RDWR | os.O_CREAT, 0o600)
        except OSError as error:
            cause = "it is not a folder" if self.path.is_file() else error.strerror
            raise SetupError(f"Cannot use {self.path} as the data folder: {cause}.") from error
        try:
            if not claim.try_lock(lock):
                holder = os.read(lock, 20).decode() or "unknown"
                raise FolderInUse(
                    f"The data folder {self.path} is in use by another vespers (pid {holder}). "
                    "Stop that one, or choose another --data-dir."
                )
            os.ftruncate(lock, 0)
            os.write(lock, str(os.getpid()).encode())
            yield
        finally:
            os.close(lock)
