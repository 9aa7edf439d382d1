"""A conformance case, and the forms that it has on disk."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

CASES = Path(__file__).parent / "cases"
MAIN = "app/Main.java"
SCRIPT = "script"  # the one file of a case that `scripts.py` reads
NEEDS_JDK = re.compile(rb"//\s*jdk\s*(\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Case:
    name: str  # topic/name
    files: Mapping[str, bytes]  # by their paths in the folder form

    @classmethod
    def of(cls, name: str, source: str) -> Case:
        return cls(name, {MAIN: source.encode()})

    @classmethod
    def read(cls, path: Path) -> Case:
        if path.is_file():
            name = SCRIPT if path.suffix == ".script" else MAIN
            return cls(f"{path.parent.name}/{path.stem}", {name: path.read_bytes()})
        files = sorted(file for file in path.rglob("*") if file.is_file())
        contents = {file.relative_to(path).as_posix(): file.read_bytes() for file in files}
        return cls(f"{path.parent.name}/{path.name}", contents)

    @property
    def source(self) -> bytes:
        return self.files.get(SCRIPT) or self.files[MAIN]

    @property
    def oldest_jdk(self) -> int:
        """A first line such as `// jdk 21` keeps a case off older JDKs."""
        marker = NEEDS_JDK.match(self.source)
        return int(marker[1]) if marker else 0

    @property
    def concurrent(self) -> bool:
        """Whether the order among its classes is the scheduler's to choose."""
        first_line = self.source.partition(b"\n")[0]
        marked = re.fullmatch(rb"//(\s*jdk\s*\d+,)?\s*threads\s*", first_line, re.IGNORECASE)
        return self.name.startswith("threads/") or marked is not None


def find(path: Path = CASES) -> Iterator[Case]:
    """The case at `path`, or all those below it."""
    if (path / MAIN).is_file() or (path.suffix in (".java", ".script") and path.is_file()):
        yield Case.read(path)
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            yield from find(child)
