"""The JDK's own javac, kept warm in a helper JVM that is spoken to over pipes."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.javac.helper import Helper, HelperLost
from jvmlab.jdk.locate import Jdk, find_jdk


class Source(NamedTuple):
    file_name: str
    package: str
    text: str
    module: str = ""


class Output(NamedTuple):
    name: str  # binary
    source: int | Path  # its position among the sources, or its file on the source path
    data: bytes


class Result(NamedTuple):
    ok: bool
    log: str  # as javac prints it, with the name of source N written `cell:N/Name.java`
    classes: list[Output]


class Compiler:
    """Starts the helper when it is needed, and again when it has died, hung or gone idle."""

    idle_seconds = 1800  # after which the helper ends
    patience = (10.0, 60.0)  # seconds without a sign of life, on the first try and the second
    time_limit = 600.0  # for one compile

    def __init__(self, scratch: Callable[[], Path]) -> None:
        self._scratch = scratch  # gives a folder, which the helper deletes if it outlives us
        self._helper: Helper | None = None
        self._lock = threading.Lock()

    def start(self) -> Helper:
        """Returns at once; the helper gets ready in the background."""
        jdk = find_jdk()
        if self._helper is None or not self._helper.serves(jdk):
            self.stop()
            self._helper = Helper(jdk, self._scratch(), self.idle_seconds)
        return self._helper

    def stop(self) -> None:
        helper, self._helper = self._helper, None
        if helper:
            helper.stop()

    def compile(
        self,
        sources: Sequence[Source],
        class_path: Iterable[Path] = (),
        options: Sequence[str] = (),
        hidden_files: Iterable[Path] = (),
        homes: Mapping[str, Path] | None = None,
        module_path: Iterable[Path] = (),
    ) -> Result:
        """`hidden_files` names class files that javac is not to see.

        Either all the sources are in modules, or none is. `homes` has the folder or jar with each
        module's other classes.
        """
        modules = (field for home in (homes or {}).items() for field in home)
        lists = (options, class_path, hidden_files, modules, module_path)
        fields = ["".join(f"{item}\0" for item in items) for items in lists]
        fields += [field for source in sources for field in source]
        with self._lock:
            status, log, *rest = self._ask([field.encode("utf-8", "replace") for field in fields])
        classes = [
            Output(name.decode(), int(source) if source.isdigit() else Path(source.decode()), data)
            for name, source, data in zip(rest[::3], rest[1::3], rest[2::3], strict=True)
        ]
        return Result(status == b"ok", log.decode().replace("\r\n", "\n"), classes)

    def _ask(self, request: list[bytes]) -> list[bytes]:
        for patience in self.patience:
            try:
                return self.start().ask(request, patience, self.time_limit)
            except BaseException as failure:
                self.stop()  # after an interrupt too: its answer would be taken for the next one
                if not isinstance(failure, HelperLost):
                    raise
                reason = failure
        raise _cannot_compile(find_jdk(), str(reason))


def _cannot_compile(jdk: Jdk, reason: str) -> JvmlabError:
    return JvmlabError(
        f"The Java compiler of {jdk.home} failed twice: {reason}\n"
        "Run the cell again. If that does not help, `jvmlab doctor` checks the installation."
    )
