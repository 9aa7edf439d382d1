"""A kernel's working folder, its class path and its compiler."""

from __future__ import annotations

import atexit
import os
import shutil
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from jvmlab.common import open_files
from jvmlab.common.errors import JvmlabError
from jvmlab.common.saving import write_whole
from jvmlab.jdk.javac import Compiler
from jvmlab.jdk.launch import Limits
from jvmlab.workspace import classpath, store
from jvmlab.workspace.folders import CLASSES, MODULES, PUZZLES
from jvmlab.workspace.scratch import Scratch

if TYPE_CHECKING:
    from jvmlab.workspace.build import Built
    from jvmlab.workspace.catalogue import Catalogue


def _copy_new(source: str, target: str) -> None:
    if not os.path.exists(target):
        write_whole(target, Path(source).read_bytes())
        shutil.copystat(source, target)


class Workspace:
    def __init__(self) -> None:
        self.limits = Limits()  # for JVMs that are driven from Python
        self.compiler = Compiler(lambda: self.scratch)
        self.recent: dict[object, tuple[object, Built]] = {}  # compiles that may not need repeating
        self._resources: dict[str, tuple[Path, str]] = {}  # by the id of the cell that wrote it
        self._scratch: Scratch | None = None
        self._classes: Path | None = None

    @cached_property
    def catalogue(self) -> Catalogue:
        from jvmlab.workspace.catalogue import Catalogue  # not before javac has been started

        return Catalogue()

    @property
    def scratch(self) -> Path:
        """Holds the working folder, and beside it what the program should not see."""
        if self._scratch is not None and not os.path.isdir(self._scratch.path):
            self.close()  # a cleaner of temporary files has been here
        if self._scratch is None:
            self._scratch = Scratch()
            atexit.register(self.close)
        return self._scratch.path

    @property
    def classes(self) -> Path:
        """The notebook's class path."""
        if self._classes is None or not os.path.isdir(self._classes):
            self._classes = self.scratch / "work" / CLASSES
            store.update(self._classes, {})
        return self._classes

    @property
    def modules(self) -> Path:
        """The notebook's module path: a folder for each module. It is made with the first."""
        return self.root / MODULES

    @property
    def root(self) -> Path:
        """The working folder."""
        return self.classes.parent

    @property
    def notebook_dir(self) -> Path:
        try:
            return Path.cwd()
        except FileNotFoundError:  # it has been deleted
            return self.root

    def resolve(self, entry: str | Path) -> list[Path]:
        """Look in the working folder, then beside the notebook. What is in neither may yet be
        written to the working folder."""
        path = Path(os.path.expanduser(str(entry).replace("\\", "/")))
        places = [Path(os.path.normpath(base / path)) for base in (self.root, self.notebook_dir)]
        for place in places:
            if found := [p for p in classpath.expand(place) if os.path.exists(p)]:
                return found
        return classpath.expand(places[0])

    def require(self, entry: str, option: str = "-cp") -> list[Path]:
        """As `resolve`, but the entry must exist, and be a folder or a sound jar."""
        found = self.resolve(entry)
        if not found or not os.path.exists(found[0]):
            several = ":" in entry[2:] or ";" in entry
            raise JvmlabError(
                f"{option} {entry}: there is no such {'jar' if not found else 'folder or jar'} in "
                f"the working folder, or beside the notebook in {self.notebook_dir}.\n"
                + (
                    f"To give several entries, repeat the option: {option} a {option} b"
                    if several
                    else "If a cell makes it with -d, run that cell first."
                )
            )
        for jar in filter(os.path.isfile, found):
            classpath.jar_names(jar)
        return found

    def place(self, destination: str | None) -> Path:
        """Where `-d` points."""
        if destination is None:
            return self.classes
        return self.root / _inside(destination, f"-d {destination}", "the working folder")

    def destinations(self) -> dict[str, Path]:
        """The folders and jars that hold classes from `-d`, as it spells them."""
        places = (place for place, held in self.catalogue.places.items() if held)
        spelt = {place.relative_to(self.root).as_posix(): place for place in sorted(places)}
        return {s: p for s, p in spelt.items() if s != CLASSES and not s.startswith(f"{PUZZLES}/")}

    def write_resource(
        self, name: str, data: bytes, destination: str | None = None, cell_id: str | None = None
    ) -> None:
        place, file = self.place(destination), _inside(name, name, "its folder or jar")
        if file == "." or name.endswith("/"):
            raise JvmlabError(f"{name} is a folder. Name a file in it.")
        if cell_id:
            self.remove_resource(cell_id)
        store.check(place, [file])
        store.update(place, {file: data})
        self._resources = {k: v for k, v in self._resources.items() if v != (place, file)}
        if cell_id:
            self._resources[cell_id] = place, file

    def remove_resource(self, cell_id: str) -> None:
        """Take away the file that this cell wrote, unless another has written it since."""
        if written := self._resources.pop(cell_id, None):
            store.update(written[0], {}, [written[1]])

    def reset(self) -> None:
        """Empty the working folder."""
        self._forget()
        root = self.root
        with suppress(OSError):  # a file that stays is named below
            open_files.release(root)
        shutil.rmtree(root, ignore_errors=True)
        if left := sorted(classpath.stamps(root)):
            raise JvmlabError(f"{root / left[0]} cannot be deleted. A program may have it open.")

    def export(self, folder: Path) -> int:
        """Copy the working folder out, and count the files. No other file is overwritten."""
        import filecmp

        root, folder = self.root, folder.absolute()
        if folder.resolve().is_relative_to(root):
            raise JvmlabError(f"{folder} is inside the working folder. Export to another.")
        names = sorted(classpath.stamps(root))
        try:
            for name in names:
                if (folder / name).exists() and not filecmp.cmp(root / name, folder / name, False):
                    raise JvmlabError(
                        f"{folder / name} exists and is different, so nothing was exported. "
                        "Delete it, or export to a new folder."
                    )
            shutil.copytree(root, folder, copy_function=_copy_new, dirs_exist_ok=True)
        except OSError as error:
            raise JvmlabError(f"The working folder cannot be copied to {folder}: {error}") from None
        return len(names)

    def close(self) -> None:
        atexit.unregister(self.close)
        self.compiler.stop()
        self._forget()
        scratch, self._scratch = self._scratch, None
        if scratch:
            scratch.remove()

    def _forget(self) -> None:
        vars(self).pop("catalogue", None)
        self.recent.clear()
        self._resources.clear()


def _inside(path: str, what: str, where: str) -> str:
    """A relative path in its plain form, if it stays inside the folder that it starts from."""
    plain = PurePosixPath(os.path.normpath(path.replace("\\", "/")).replace("\\", "/"))
    if plain.is_absolute() or plain.parts[:1] == ("..",) or path[1:2] == ":" or "\0" in path:
        raise JvmlabError(
            f"{what}: the path must stay inside {where}. `%jvmlab export DIR` copies files out."
        )
    return str(plain)
