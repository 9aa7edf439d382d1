"""Resolves a boot layer with the JDK's own code, for `-p`, `-m` and `--add-modules`.

That code runs in a JVM of its own, which is kept for the next time. So the program's JVM takes no
steps for it, and gets only plain data. The data is also kept on disk, by all that it depends on.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from dataclasses import astuple
from functools import cache
from typing import Any

from jvmlab.classfile.module_info import ModuleInfo
from jvmlab.engine import session
from jvmlab.engine.machine import Machine
from jvmlab.engine.translations import store_for
from jvmlab.engine.values import text_of
from jvmlab.jdk.boot_layer import BootLayer, PathModule
from jvmlab.jdk.launch import Launch, Limits
from jvmlab.loaders import descriptors, traced
from jvmlab.loaders.descriptors import items_of, name_of
from jvmlab.loaders.module_contents import FINDER, finder_of
from jvmlab.model.runtime import Thrown, Value
from jvmlab.trace.events import Failure

_INTERNAL = "jdk/internal/module"
_GROUPS = ("ALL-DEFAULT", "ALL-SYSTEM", "ALL-MODULE-PATH")


class ResolvingMachine(Machine):
    """It runs nothing but the JDK's code for finding and resolving modules."""

    def __init__(self, caller: Machine) -> None:
        limits = Limits(steps=None, heap=None, events=0)
        super().__init__(caller.jdk, Launch(directory=caller.launch.directory, limits=limits))
        traced.install(self)


_idle: list[ResolvingMachine] = []  # at most one


def resolve(vm: Machine) -> BootLayer | Failure:
    """The boot layer for this JVM's options, or the exception that says why there is none."""
    store, key = store_for(vm.image), _key(vm.launch)
    if (data := store.get(key)) is None:
        if isinstance(found := _run_resolver(vm), Failure):
            return found
        data = store.put(key, found)
    jdk, own = data
    return BootLayer(vm.image, jdk, (PathModule(ModuleInfo(*info), *rest) for info, *rest in own))


def _run_resolver(vm: Machine) -> tuple[Any, ...] | Failure:
    spare = _idle.pop() if _idle else ResolvingMachine(vm)
    if (spare.jdk, spare.launch.directory) != (vm.jdk, vm.launch.directory):
        session.close(spare)
        spare = ResolvingMachine(vm)
    found: tuple[Any, ...] | Failure
    allowance = spare.allowance
    try:
        with session.running(spare):
            found = _as_data(spare, _configuration(spare, vm.launch))
    except Thrown as thrown:
        found = spare.failure(thrown.throwable)
    except BaseException:  # it was cut short, and may be in any state
        session.close(spare)
        raise
    spare.allowance = allowance  # what it made is garbage, and must not count as a growing heap
    _idle.append(spare)
    return found


def _configuration(vm: Machine, launch: Launch) -> Value:
    """The steps of the JDK's start-up: choose the roots, resolve them, look for split packages."""
    system, path = vm.call_static(FINDER, "ofSystem"), finder_of(vm, launch.module_path)
    finder = vm.call_static(FINDER, "compose", vm.array(FINDER, [system, path]))

    names = [vm.string(launch.main_module)] if launch.main_module else []
    names += [vm.string(name) for name in launch.add_modules if name not in _GROUPS]
    if not launch.main_module or "ALL-DEFAULT" in launch.add_modules:
        signature = f"compute(L{FINDER};)Ljava/util/Set;"
        names += items_of(vm, vm.call_static(f"{_INTERNAL}/DefaultRoots", signature, system))
    for group, among in (("ALL-SYSTEM", system), ("ALL-MODULE-PATH", path)):
        if group in launch.add_modules:
            names += [each.descriptor.name for each in items_of(vm, vm.call(among, "findAll"))]
    roots = vm.new("java/util/HashSet")
    for name in names:
        vm.call(roots, "add", name)

    found = vm.call_static(f"{_INTERNAL}/Modules", "newBootLayerConfiguration", finder, roots, None)
    loaders = vm.call_static(f"{_INTERNAL}/ModuleLoaderMap", "mappingFunction", found)
    vm.call_static(f"{_INTERNAL}/ModuleBootstrap", "checkSplitPackages", found, loaders)
    return found


def _as_data(vm: Machine, configuration: Value) -> tuple[Any, ...]:
    jdk, own = [], []
    for resolved in sorted(items_of(vm, configuration.modules), key=name_of):
        if is_from_image(resolved):
            jdk.append(name_of(resolved))
        else:
            info = astuple(descriptors.info_of(vm, resolved.mref.descriptor))
            reads = frozenset(map(name_of, items_of(vm, vm.call(resolved, "reads"))))
            own.append((info, descriptors.location_of(vm, resolved), reads))
    return jdk, own


def is_from_image(resolved: Value) -> bool:
    return text_of(resolved.mref.location.scheme) == "jrt"


def _key(launch: Launch) -> str:
    import hashlib  # it is slow to import

    entries = [os.path.join(launch.directory, entry) for entry in launch.module_path]
    contents = [list(_contents(entry, nested=False)) for entry in entries]
    facts = _version(), launch.main_module, launch.add_modules, entries, contents
    return "boot layer " + hashlib.sha256(ascii(facts).encode()).hexdigest()


def _contents(path: str, nested: bool) -> Iterator[object]:
    """All that a `ModuleFinder` looks at. Of the classes in a folder, that is only their names."""
    descriptor = os.path.join(path, "module-info.class")
    try:
        if os.path.isfile(descriptor):
            yield _digest(descriptor)
            for folder, _, files in os.walk(path):
                yield folder, [(name, os.path.islink(f"{folder}/{name}")) for name in sorted(files)]
        elif os.path.isfile(path):
            yield path, path.endswith(".jar") and _digest(path)
        elif not nested:
            for name in sorted(os.listdir(path)):
                yield from _contents(os.path.join(path, name), nested=True)
    except OSError as error:  # the JDK's code will say what it makes of that
        yield path, error.errno


def _digest(file: str) -> bytes:
    import hashlib

    with open(file, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


@cache
def _version() -> list[bytes]:
    """Changes with the code that makes the data."""
    modules = __name__, descriptors.__name__, ModuleInfo.__module__
    return [_digest(sys.modules[name].__file__ or "") for name in modules]
