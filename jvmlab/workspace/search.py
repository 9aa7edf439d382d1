"""Which copy of a class is used, when the notebook and a `-cp` entry both have one.

The cell's own classes come first, then the entries that it names, then earlier cells' classes.
"""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from pathlib import Path

from jvmlab.workspace import classpath, store
from jvmlab.workspace.catalogue import Entry
from jvmlab.workspace.folders import THIS_CELL
from jvmlab.workspace.module_source import module_of
from jvmlab.workspace.notebook import Workspace


def twins(workspace: Workspace, entries: Sequence[Path]) -> dict[str, Path]:
    """The notebook's classes that an entry has too, each with the first such entry."""
    classes = workspace.classes
    return {
        name: entry
        for entry in reversed(entries)
        if entry != classes
        for name in workspace.catalogue.at(classes)
        if not module_of(name) and classpath.holds(entry, classpath.class_file(name))
    }


def search_order(
    workspace: Workspace, entries: Sequence[Path], own: Sequence[Entry] = ()
) -> list[Path]:
    """The class path. The notebook's folder leads it whenever that gives the right copies."""
    doubled, ours = set(twins(workspace, entries)), {entry.name for entry in own}
    if doubled <= ours:
        order = [workspace.classes, *entries]
    elif not doubled & ours:
        order = [*entries, workspace.classes]
    else:
        this_cell = workspace.scratch / THIS_CELL
        shutil.rmtree(this_cell, ignore_errors=True)
        store.update(this_cell, {entry.file: entry.data for entry in own if not entry.module})
        order = [this_cell, *entries, workspace.classes]
    return list(dict.fromkeys(order))
