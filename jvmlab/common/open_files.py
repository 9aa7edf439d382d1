"""Let go of files that JVMs are still reading, since Windows cannot replace or move an open file.

Each reader is given a private copy in its place. So, as on other systems, a loader from an
earlier cell goes on reading its jar as it was.
"""

from __future__ import annotations

import os
from pathlib import Path
from typing import IO
from weakref import WeakKeyDictionary

_readers: WeakKeyDictionary[IO[bytes], Path] = WeakKeyDictionary()


def register(reader: IO[bytes], path: str | Path) -> None:
    """This file is open for reading, and may stay so after its cell."""
    if os.name == "nt":
        _readers[reader] = Path(os.path.abspath(path))


def release(place: Path) -> None:
    """Afterwards no reader holds this file, or any file in this folder. Raises OSError."""
    for reader, path in list(_readers.items()):
        if path.is_relative_to(place):
            if not reader.closed:
                _move_to_copy(reader.fileno())
            del _readers[reader]


def _move_to_copy(descriptor: int) -> None:
    import shutil
    import tempfile

    with open(descriptor, "rb", 0, closefd=False) as old, tempfile.TemporaryFile() as copy:
        position = old.tell()
        try:
            old.seek(0)
            shutil.copyfileobj(old, copy)
            copy.flush()
            os.dup2(copy.fileno(), descriptor, inheritable=False)
        finally:
            old.seek(position)
