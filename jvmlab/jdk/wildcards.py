"""What `lib/*` stands for on a class path."""

from __future__ import annotations

import os
from pathlib import Path


def expand(entry: Path) -> list[Path]:
    """The jars in `lib` as the file system lists them, which is how `java` takes them.

    Any other entry stands for itself.
    """
    if entry.name != "*":
        return [entry]
    try:
        names = os.listdir(entry.parent)
    except OSError:
        return []
    return [entry.parent / n for n in names if n[-4:] in (".jar", ".JAR") and os.pathsep not in n]
