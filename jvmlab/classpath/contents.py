"""What a check needs from one entry of a class path. It is read at once, so no jar stays open."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from jvmlab.common.errors import JvmlabError
from jvmlab.trace.classpath_report import BrokenSignature, Via

SERVICES = "META-INF/services/"


class Contents:
    """`names` are the entry's files. `read` gives the one that this release of Java would take."""

    def __init__(
        self, name: str, names: Iterable[str], read: Callable[[str], bytes | None]
    ) -> None:
        self.name = name
        self.via = Via.GIVEN
        self.parent: str | None = None
        self.path: Path | None = None  # if `java -cp` could be given it
        self.module: str | None = None  # if it is on the module path
        self.is_movable = True  # or else it is an archive's own classes, which precede its jars
        self.manifest = b""
        self.signers: frozenset[str] = frozenset()
        self.broken_signatures: list[BrokenSignature] = []
        self.faults: list[str] = []
        self.classes: dict[str, bytes] = {}  # by internal name
        self.services: dict[str, bytes] = {}
        for file in names:
            try:
                if _is_class(file) and (data := read(file)) is not None:
                    self.classes[file[:-6]] = data
                elif file.rpartition("/")[0] + "/" == SERVICES and (data := read(file)):
                    self.services[file] = data
            except JvmlabError as error:
                self.faults.append(str(error))

    def __repr__(self) -> str:
        return f"<contents of {self.name}>"


def _is_class(file: str) -> bool:
    """No class's name has a dot in it, which also leaves out the `._` files that macOS adds."""
    return (
        file.endswith(".class")
        and file.count(".") == 1
        and not file.startswith("META-INF/")
        and file != "module-info.class"
    )
