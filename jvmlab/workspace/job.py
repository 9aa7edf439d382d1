"""A cell, and the options to compile it with."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from jvmlab.jdk.launch import ALL_UNNAMED, AddedReads, Grant
from jvmlab.workspace.cell import Cell


@dataclass(frozen=True)
class Job:
    cell: Cell
    destination: str | None = None
    class_path: tuple[Path, ...] = ()
    release: int | None = None
    layout: str = "modules"
    add_exports: tuple[Grant, ...] = ()
    cell_id: str | None = None  # Jupyter's, where it sent one
    label: str = "an earlier source"
    source_path: tuple[Path, ...] = ()  # where javac finds other sources that the cell needs
    encoding: str = "utf-8"  # of those
    module_path: tuple[Path, ...] = ()
    add_modules: tuple[str, ...] = ()
    add_reads: tuple[AddedReads, ...] = ()
    module_version: str | None = None

    @property
    def sees_modules(self) -> bool:
        """Whether the notebook's modules are on its module path."""
        is_in_module = any(section.module for section in self.cell.sections)
        return is_in_module or bool(self.module_path or self.add_modules)

    @property
    def modules_read_class_path(self) -> bool:
        return any(ALL_UNNAMED in reads.targets for reads in self.add_reads)

    @property
    def options(self) -> object:
        """Equal for two jobs that javac does in the same way."""
        modules = self.module_path, self.add_modules, self.add_reads, self.module_version
        return self.class_path, self.release, self.layout, self.add_exports, modules
