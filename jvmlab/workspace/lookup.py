"""Find the bytes of a class that the user names."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from jvmlab.classfile.descriptors import internal_name
from jvmlab.common.errors import JvmlabError
from jvmlab.common.notation import listed
from jvmlab.jdk.image import image_of
from jvmlab.jdk.locate import find_jdk
from jvmlab.jdk.places import LARGEST_FILE
from jvmlab.workspace import classpath
from jvmlab.workspace.notebook import Workspace
from jvmlab.workspace.search import search_order


def class_bytes(workspace: Workspace, spelling: str, entries: Sequence[Path]) -> bytes:
    """From a `.class` file, the class path, a folder that `-d` made, or the JDK, in that order."""
    if spelling.endswith(".class"):
        for file in filter(os.path.isfile, workspace.resolve(spelling)):
            if file.stat().st_size > LARGEST_FILE:
                raise JvmlabError(f"{file} is too large to be a class file.")
            return file.read_bytes()
    module, _, rest = spelling.partition("/")
    in_a_module = rest and module in workspace.catalogue.modules and ("/" not in rest)
    name = classpath.class_name(spelling)
    if in_a_module and (data := _on_disk(workspace, f"{module}/{classpath.class_name(rest)}", ())):
        return data
    for candidate in _readings(name):
        if (data := _on_disk(workspace, candidate, entries)) is not None:
            return data
    for candidate in (*_readings(name), f"java.lang.{name}"):
        if found := image_of(find_jdk().home).class_file(internal_name(candidate)):
            return found.data
    known = sorted({entry.name for entry in workspace.catalogue})
    similar = [n for n in known if name.lower() in n.lower()] or known
    compiled = f" The notebook has: {listed(similar)}." if known else " No cell has been compiled."
    raise JvmlabError(f"There is no class {name} in the notebook, on -cp or in the JDK.{compiled}")


def _readings(name: str) -> Iterator[str]:
    """`Map.Entry` may be the nested class `Map$Entry`."""
    yield name
    while "." in name:
        name = "$".join(name.rsplit(".", 1))
        yield name


def _on_disk(workspace: Workspace, name: str, entries: Sequence[Path]) -> bytes | None:
    file = classpath.class_file(name)
    for entry in search_order(workspace, entries):
        if (data := classpath.read(entry, file)) is not None:
            return data
    module, _, name = name.rpartition("/")
    homes = dict.fromkeys(e.home for e in workspace.catalogue if module in ("", e.module))
    places = [home for home in homes if classpath.holds(home, classpath.class_file(name))]
    if len(places) > 1:
        choices = " or ".join(f"-cp {p.relative_to(workspace.root).as_posix()}" for p in places)
        raise JvmlabError(f"There are several versions of {name}. Choose one with {choices}.")
    return classpath.read(places[0], classpath.class_file(name)) if places else None
