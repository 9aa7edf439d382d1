"""`%jvmlab classpath`: check a class path without running it, and draw it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from IPython.display import display

from jvmlab.classpath.check import check
from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.locate import find_jdk
from jvmlab.magics.output import Console
from jvmlab.running.options import Options
from jvmlab.running.program import module_path_of
from jvmlab.trace.classpath_report import Work, as_json
from jvmlab.views.classpath import text
from jvmlab.views.classpath.names import activity
from jvmlab.views.classpath.picture import picture
from jvmlab.views.drawing.display import Figure
from jvmlab.workspace import current, module_path
from jvmlab.workspace.search import search_order


def show(entries: Sequence[str], options: Options) -> None:
    """Checks these entries alone or, if there are none, the class path that a cell would get."""
    workspace = current()
    paths = _paths(entries or options.class_path)
    if not entries:
        paths = search_order(workspace, paths)
    with Console("Checking") as console:
        modules = None
        if options.names_modules:
            from jvmlab.running.checked_modules import resolved

            path = module_path_of(options)
            if options.module or options.add_modules:
                roots = options.main_module or "", *options.added_modules
                path = module_path.for_run(workspace, path, (), roots)
            modules = resolved(find_jdk(), options, path, paths, workspace.root)

        def progress(work: Work, done: int, total: int | None) -> None:
            console.activity = activity(work, done, total)

        report = check(paths, find_jdk(), options.verify, progress, _spelled, modules=modules)
    if options.json:
        print(as_json(report))
    else:
        print("\n".join(text.lines(report, in_notebook=True)))
        display(Figure([picture(report)]))


def _paths(entries: Sequence[str]) -> list[Path]:
    """As for -cp, so that a wildcard has the order that it has in a cell."""
    paths = []
    for entry in entries:
        if not (found := current().resolve(entry)):
            raise JvmlabError(f"There is no jar in {entry.removesuffix('*')}.")
        paths += found
    return paths


def _spelled(path: Path) -> str:
    """As -cp would take it."""
    for folder in (current().root, current().notebook_dir):
        if path.is_relative_to(folder):
            return os.path.relpath(path, folder)
    return str(path)
