"""Let two runs of one program start from the same files, at the same paths."""

from __future__ import annotations

import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jvmlab.common import open_files
from jvmlab.common.errors import JvmlabError


class Snapshot:
    """A copy of the working folder, kept beside it."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._copy, self._aside = root.with_name("before"), root.with_name("after")
        self.discard()
        try:
            shutil.copytree(root, self._copy, symlinks=True)
        except OSError as error:
            self.discard()
            raise JvmlabError(f"--check cannot copy the working folder: {error}") from None

    @contextmanager
    def rewound(self) -> Iterator[None]:
        """Within this, the folder is as it was. What is done to it there is then undone."""
        try:
            open_files.release(self._root)
            _move_contents(self._root, self._aside)
        except BaseException as error:
            self._restore()
            if not isinstance(error, OSError):
                raise
            raise JvmlabError(
                f"--check cannot rewind the working folder: {error}\n"
                "If a JVM from an earlier cell is writing a file there, close it."
            ) from None
        try:
            _move_contents(self._copy, self._root)
            yield
        finally:
            try:
                _move_contents(self._root, self._copy)  # which is about to be discarded
            finally:
                self._restore()

    def _restore(self) -> None:
        if self._aside.exists():
            _move_contents(self._aside, self._root)
            self._aside.rmdir()

    def discard(self) -> None:
        shutil.rmtree(self._copy, ignore_errors=True)


def _move_contents(source: Path, target: Path) -> None:
    """Not the folder itself: Windows will not move one that is a process's current directory."""
    target.mkdir(exist_ok=True)
    for child in list(source.iterdir()):
        mode = child.lstat().st_mode
        if locked := stat.S_ISDIR(mode) and not mode & stat.S_IWUSR:
            child.chmod(mode | stat.S_IWUSR)  # to move a folder is to change its `..`
        moved = child.rename(target / child.name)
        if locked:
            moved.chmod(mode)
