"""`jvmlab run --check`: HotSpot starts from the files that the model did, and changes none again.

The current directory is the user's own, so nothing in it is ever put back. The model runs there.
If it leaves every file as it was, HotSpot runs there too; otherwise in a copy, which is made
just before the model's first change. Where a copy would not do, HotSpot does not run.
"""

from __future__ import annotations

import os
import re
import shutil
import stat
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.launch import Launch
from jvmlab.jdk.locate import Jdk
from jvmlab.running import execution
from jvmlab.running.options import Options
from jvmlab.trace.events import Kind
from jvmlab.trace.reasons import Unrepeatable
from jvmlab.trace.record import Ending, Trace
from jvmlab.views.comparison import Comparison

LARGEST, MOST_FILES = 256 * 2**20, 20_000  # of a directory that is copied


class SecondRun:
    """Give `launch` to the model, then call `check`."""

    def __init__(self, launch: Launch, cleanup: ExitStack) -> None:
        self.launch = replace(launch, watch_file=self._watch)
        self._directory, self._cleanup = launch.directory.resolve(), cleanup
        self._before: dict[str, object] = {}  # how each file was, by the program's name for it
        self._read: set[str] = set()
        self._outside: set[str] = set()  # changed by names that may lead out of a copy
        self._copy: Path | OSError | None = None

    def check(self, jdk: Jdk, main_class: str, options: Options, model: Trace) -> Comparison:
        if model.outcome.ending is Ending.UNSUPPORTED:  # nobody knows what the rest would change
            raise _refusal("the model did not finish")
        changed = [name for name in self._before if self._is_changed(name, model)]
        if not changed:
            return execution.check(jdk, self.launch, main_class, options, model)
        return self._check_in(self._fit_copy(changed), jdk, main_class, options, model)

    def _watch(self, name: str, changing: bool) -> None:
        if not changing:
            self._read.add(name)
            return
        path = self._directory / name
        if name not in self._before:
            self._before[name] = _state(path)
        if not self._is_inside(name):
            self._outside.add(name)
        if self._copy is None and path.is_relative_to(self._directory):
            try:
                self._copy = self._make_copy()
            except OSError as error:  # which is none of the program's business
                self._copy = error

    def _is_inside(self, name: str) -> bool:
        """Whether it is relative, and leads through no link and no `..`."""
        path = self._directory / name
        plain = not Path(name).anchor and ".." not in path.parts
        return plain and "\0" not in name and Path(os.path.realpath(path)) == path

    def _is_changed(self, name: str, model: Trace) -> bool:
        """A new temporary file does not count: the next run's will have another name."""
        path, before = self._directory / name, self._before[name]
        if before is None and Unrepeatable.TEMPORARY_NAME in model.unrepeatable:
            in_temporary = path.is_relative_to(tempfile.gettempdir())
            if in_temporary and not path.is_relative_to(self._directory):
                return False
        return _state(path) != before

    def _fit_copy(self, changed: list[str]) -> Path:
        for name in changed:
            # `Files.createDirectories` makes absolute the names that it is given.
            path = Path(os.path.normpath(self._directory / name))
            new_folder = self._before[name] is None and path.is_dir()
            if name in self._outside and not (new_folder and path.is_relative_to(self._directory)):
                raise _refusal(
                    f"the program changed {name}, and a second run would change it again. Only a "
                    "file in the current directory, named by a relative path, can be kept from that"
                )
        for name in sorted(self._read):
            if not Path(name).anchor and not self._is_inside(name):
                raise _refusal(
                    f"the program changed {changed[0]}, so HotSpot would run in a copy of the "
                    f"current directory, where {name} might mean another file"
                )
        if not isinstance(self._copy, Path):
            raise _refusal(
                f"the program changed {changed[0]}, and the current directory cannot be copied "
                f"for a second run: {self._copy}. Run it in a folder of its own"
            )
        return self._copy

    def _make_copy(self) -> Path:
        files = size = 0
        for folder, folders, names in os.walk(self._directory):
            files += len(folders) + len(names)
            size += sum(os.lstat(os.path.join(folder, name)).st_size for name in names)
            if files > MOST_FILES or size > LARGEST:
                raise OSError(f"it holds more than {MOST_FILES:,} files or {LARGEST >> 20} MiB")
        made = tempfile.TemporaryDirectory(prefix="jvmlab-check-", ignore_cleanup_errors=True)
        scratch = Path(self._cleanup.enter_context(made)).resolve()

        def ours(folder: str, names: list[str]) -> list[str]:
            return [scratch.name] if Path(folder) == scratch.parent else []

        copy = scratch / (self._directory.name or "root")
        shutil.copytree(self._directory, copy, symlinks=True, ignore=ours, copy_function=_copy_file)
        return copy

    def _check_in(
        self, copy: Path, jdk: Jdk, main_class: str, options: Options, model: Trace
    ) -> Comparison:
        """Run in the copy, with its path for the directory's, and change it back in the result."""
        real = re.compile(re.escape(str(self._directory)) + r"(?![\w.-]*[\w-])")

        def moved(text: str) -> str:
            return real.sub(lambda _: str(copy), text)

        def all_moved(paths: tuple[Path, ...]) -> tuple[Path, ...]:
            # An entry such as `../lib` is in no copy.
            return tuple(Path(moved(os.path.realpath(path))) for path in paths)

        launch = replace(
            self.launch,
            directory=copy,
            class_path=all_moved(self.launch.class_path),
            module_path=all_moved(self.launch.module_path),
            boot_class_path=all_moved(self.launch.boot_class_path),
            properties={key: moved(value) for key, value in self.launch.properties.items()},
        )
        options = options._replace(args=tuple(map(moved, options.args)))
        events = tuple(
            replace(event, text=moved(event.text or "")) if event.kind is Kind.PRINT else event
            for event in model.events
        )
        found = execution.check(jdk, launch, main_class, options, replace(model, events=events))
        return replace(found, message=found.message.replace(str(copy), str(self._directory)))


def _state(path: Path) -> object:
    """It changes when the file does, or the one that a link leads to. None if there is no file."""
    try:
        own = path.lstat()
        states = [own, path.stat()] if path.exists() else [own]
    except (OSError, ValueError):
        return None
    return [
        (each.st_mode, each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns)
        if stat.S_ISREG(each.st_mode)
        else (each.st_mode, each.st_ino)
        for each in states
    ]


def _copy_file(source: str, target: str) -> None:
    """Pipes, sockets and devices are left out."""
    if os.path.isfile(source):
        shutil.copy2(source, target)


def _refusal(reason: str) -> JvmlabError:
    return JvmlabError(f"jvmlab run --check: nothing is compared, because {reason}.")
