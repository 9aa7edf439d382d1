"""A private folder that goes with its process, even with one that is killed."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.code_page import temporary_folder

_PREFIX = "jvmlab-kernel-"


class Scratch:
    """Its owner holds a lock in it. A folder whose lock is free has been left behind."""

    def __init__(self) -> None:
        self._owner = os.getpid()
        try:
            self.path = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=temporary_folder())).resolve()
            self._lock = (self.path / "lock").open("wb")
            if _try_lock(self._lock):
                (self.path / "locked").touch()  # until now, a free lock meant nothing
        except OSError as error:
            raise JvmlabError(
                f"jvmlab cannot make its working folder: {error}\n"
                "Make room on the disk, or set TMPDIR to a folder that you can write to."
            ) from None
        _sweep(self.path)

    def remove(self) -> None:
        if self._owner == os.getpid():
            self._lock.close()
            shutil.rmtree(self.path, ignore_errors=True)


def _try_lock(file: IO[bytes]) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def _sweep(ours: Path) -> None:
    """Delete what this user's killed kernels have left."""
    for folder in ours.parent.glob(_PREFIX + "*"):
        with suppress(OSError):
            mine = folder.lstat().st_uid == ours.stat().st_uid
            if folder != ours and mine and (folder / "locked").exists():
                with (folder / "lock").open("r+b") as lock:
                    abandoned = _try_lock(lock)
                if abandoned:
                    shutil.rmtree(folder, ignore_errors=True)
