"""Compile a source file that has a `module-info.java` at its root, and the modules it needs."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from jvmlab.common.errors import JvmlabError
from jvmlab.workspace import module_path, store
from jvmlab.workspace.build import Built
from jvmlab.workspace.catalogue import Origin
from jvmlab.workspace.cell import Cell, qualified, read_cell
from jvmlab.workspace.compilation import compile_files
from jvmlab.workspace.job import Job
from jvmlab.workspace.module_source import DECLARATION, ModuleSource
from jvmlab.workspace.notebook import Workspace
from jvmlab.workspace.source_path import read_source

_FILE = f"{DECLARATION}.java"


def module_root(file: Path, cell: Cell) -> Path | None:
    """The folder at which the file's package begins, if that has a declaration."""
    folder = Path(os.path.abspath(file)).parent
    if file.name == _FILE:
        return folder
    package = cell.sections[0].package.split(".") if cell.sections and not cell.modules else [""]
    if list(folder.parts[-len(package) :]) != package:
        return None
    root = folder.parents[len(package) - 1]
    return root if (root / _FILE).is_file() else None


def build_modules(workspace: Workspace, job: Job, file: Path, root: Path) -> Built:
    """Other modules are looked for beside `root`, and in and on the source path.

    A folder of the source path that has no module counts as a part of the file's own.
    """
    own = _Module(root, job.encoding)
    folders = [*job.source_path, *(f for p in (*job.source_path, root.parent) for f in _inside(p))]
    others = (_Module(f, job.encoding) for f in folders if os.path.isfile(f / _FILE))
    modules = _resolved(own, {module.name: module for module in reversed([*others])}, job)
    own.roots += [
        p for p in job.source_path if not any(os.path.isfile(f / _FILE) for f in (p, *_inside(p)))
    ]
    files = {path: (m, name) for m in modules for path, name in m.sources()}
    chosen = {m.root / _FILE: m.cell for m in modules}
    first = Path(os.path.abspath(file))
    pending = [
        path
        for path, (module, name) in files.items()
        if path == first
        or name.rpartition(".")[0] in module.source.packages
        or (module is own and first.name == _FILE)
    ]
    by_word: dict[str, list[Path]] = {}
    for path in files:
        by_word.setdefault(path.stem, []).append(path)
    for path in pending:
        if path not in chosen:
            text = read_source(path.parent, path.name, job.encoding)
            chosen[path] = cell = read_cell(text, path.name, files[path][0].name)
            for mentions in cell.mentions.values():
                named = (
                    other for word in by_word.keys() & mentions.words for other in by_word[word]
                )
                pending += sorted(other for other in named if mentions.may_name(files[other][1]))
    origins = {}
    for path, cell in chosen.items():
        part = replace(job, cell=cell, source_path=())
        homes = module_path.homes_for(workspace, part, workspace.classes)
        origins[path] = Origin(part, workspace.classes, path.name, homes)
    warnings = compile_files(workspace, list(origins.values()))
    for module in modules:
        store.update(workspace.modules / module.name, dict(module.resources()))
    entries = [e for e in workspace.catalogue if e.module == own.name]
    if first.name != _FILE:
        entries = [entry for entry in entries if entry.origin is origins.get(first)]
    return Built(entries, warnings)


class _Module:
    def __init__(self, root: Path, encoding: str) -> None:
        self.root, self.roots = root, [root]
        self.cell = read_cell(read_source(root, _FILE, encoding), _FILE)
        self.name = next(iter(self.cell.modules), "")

    @property
    def source(self) -> ModuleSource:
        if not self.name:
            raise JvmlabError(f"{self.root / _FILE} declares no module. Mend it, or delete it.")
        return self.cell.modules[self.name]

    def sources(self) -> Iterator[tuple[Path, str]]:
        """Each with the name of its class."""
        for root in self.roots:
            for file in _files(root):
                if file.suffix == ".java" and not file.stem.endswith("-info"):
                    yield root / file, qualified(".".join(file.parent.parts), file.stem)

    def resources(self) -> Iterator[tuple[str, bytes]]:
        for file in _files(self.root):
            if file.suffix not in (".java", ".class", ".jar"):
                try:
                    yield file.as_posix(), (self.root / file).read_bytes()
                except OSError as error:
                    raise JvmlabError(
                        f"{self.root / file} cannot be read: {error.strerror}."
                    ) from None


def _resolved(own: _Module, others: dict[str, _Module], job: Job) -> Sequence[_Module]:
    """The module, those that it requires, and those that provide the services that these use."""
    found = [own]
    others = {name: module for name, module in others.items() if name and name != own.name}
    added = {*job.add_modules, *(others if "ALL-MODULE-PATH" in job.add_modules else ())}
    for module in found:
        wanted, uses = module.source.requires | added, module.source.uses
        names = [name for name, m in others.items() if name in wanted or m.source.provides & uses]
        found += [others.pop(name) for name in names]
    return found


def _inside(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def _files(root: Path) -> Iterator[Path]:
    """Relative to the root. Hidden files and folders are passed over."""
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        inside = Path(folder).relative_to(root)
        yield from (inside / name for name in sorted(files) if not name.startswith("."))
