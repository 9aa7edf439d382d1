"""What the options mean for a compile, and for the run of what it made."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from jvmlab.running.options import Options
from jvmlab.workspace import module_path
from jvmlab.workspace.catalogue import Entry
from jvmlab.workspace.cell import Cell
from jvmlab.workspace.job import Job
from jvmlab.workspace.module_source import module_of, without_module
from jvmlab.workspace.notebook import Workspace


def job_for(
    cell: Cell, options: Options, class_path: Sequence[Path], modules: Sequence[Path]
) -> Job:
    return Job(
        cell,
        class_path=tuple(class_path),
        release=options.release,
        layout=options.layout,
        add_exports=options.add_exports,
        module_path=tuple(modules),
        add_modules=options.added_modules,
        add_reads=options.add_reads,
        module_version=options.module_version,
    )


def with_modules(
    workspace: Workspace,
    main_class: str,
    options: Options,
    entries: Sequence[Path],
    own: Sequence[Entry],
) -> tuple[str, Options, list[Path]]:
    """The main class's binary name, the options that start it, and the module path.

    A main class on the class path gets the modules of its own cell, as if by `--add-modules`.
    """
    if module_of(main_class):
        options = options._replace(module=main_class)
    elif not options.module:
        ours = dict.fromkeys(entry.module for entry in own if entry.module)
        options = options._replace(add_modules=(*options.add_modules, *ours))
    if not (options.module or options.add_modules or entries):
        return main_class, options, []
    roots = options.main_module or "", *options.added_modules
    return without_module(main_class), options, module_path.for_run(workspace, entries, own, roots)
