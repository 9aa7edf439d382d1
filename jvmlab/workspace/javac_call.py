"""Give javac the units of a compile, with its paths and its options."""

from __future__ import annotations

import codecs
import os
import shutil
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.javac import Output, Result, Source
from jvmlab.jdk.locate import Jdk, find_jdk
from jvmlab.jdk.manifest import MANIFEST
from jvmlab.workspace import classpath, module_path, store
from jvmlab.workspace.catalogue import Entry, Origin
from jvmlab.workspace.diagnostics import renumbered
from jvmlab.workspace.job import Job
from jvmlab.workspace.notebook import Workspace
from jvmlab.workspace.search import search_order
from jvmlab.workspace.unit import Unit


class JavacCall:
    """`old` are the classes that javac is to overlook."""

    def __init__(
        self,
        workspace: Workspace,
        origins: Sequence[Origin],
        units: Sequence[Unit],
        old: Collection[Entry],
    ) -> None:
        self.workspace, self.units, self.old = workspace, units, old
        self.job = _for_all([origin.job for origin in origins])
        self.homes = {module: home for origin in origins for module, home in origin.homes.items()}
        self.sees_modules = any(origin.job.sees_modules for origin in origins)
        self.class_path = search_order(workspace, self.job.class_path)
        place = origins[0].place
        if place != workspace.classes and os.path.exists(place) and not self.homes:
            self._see_destination(place)

    def _see_destination(self, place: Path) -> None:
        """Its classes come first. What a jar's manifest names must not come before `-cp`."""
        manifest = classpath.read(place, MANIFEST) if store.is_jar(place) else None
        if b"class-path:" not in (manifest or b"").lower():
            self.class_path.insert(0, place)
            return
        folder, entries = self.workspace.scratch / "destination", self.workspace.catalogue.at(place)
        shutil.rmtree(folder, ignore_errors=True)
        store.update(folder, {entry.file: entry.data for entry in entries.values()})
        self.class_path = [folder, *self.class_path, place]

    def run(self) -> Result:
        """javac takes either modules or classes for the class path, so both need two runs."""
        groups = [
            [number for number, unit in enumerate(self.units) if bool(unit.module) is in_module]
            for in_module in (True, False)
        ]
        if not all(groups):
            return self._compile(groups[0] or groups[1])
        before, after = groups[::-1] if self.job.modules_read_class_path else groups
        first = self._compile(before)
        if not first.ok:
            return first
        self._set_aside(first.classes)
        second = self._compile(after)
        return Result(second.ok, first.log + second.log, first.classes + second.classes)

    def _compile(self, numbers: Sequence[int]) -> Result:
        units = [self.units[number] for number in numbers]
        homes = {unit.module: self.homes[unit.module] for unit in units if unit.module}
        options = _options(find_jdk(), self.job)
        result = self.workspace.compiler.compile(
            [Source(unit.file_name, unit.package, unit.lines.text, unit.module) for unit in units],
            self.class_path,
            options + self._module_options(homes) if self.sees_modules else options,
            hidden_files=[entry.home / entry.file for entry in self.old],
            homes=homes,
            module_path=self._module_path(homes) if self.sees_modules else (),
        )
        if len(units) == len(self.units):
            return result
        classes = [
            output._replace(source=numbers[output.source])
            if isinstance(output.source, int)
            else output
            for output in result.classes
        ]
        return Result(result.ok, renumbered(result.log, numbers), classes)

    def _set_aside(self, outputs: Sequence[Output]) -> None:
        """Let the second run see what the first has made, while nothing in the notebook changes."""
        folder = self.workspace.scratch / "half-compiled"
        shutil.rmtree(folder, ignore_errors=True)
        files: dict[str, dict[str, bytes]] = {}
        for output in outputs:
            module = self.units[output.source].module if isinstance(output.source, int) else ""
            files.setdefault(module, {})[classpath.class_file(output.name)] = output.data
        for module, made in files.items():
            if module:
                kept = (e for e in self.workspace.catalogue if e.home == self.homes[module])
                made = {entry.file: entry.data for entry in kept if entry not in self.old} | made
                self.homes[module] = folder / module
            else:
                self.class_path.insert(0, folder)
            store.update(folder / module, made)

    def _module_path(self, compiled: Collection[str]) -> list[Path]:
        earlier = module_path.visible(self.workspace, ()).values()
        path = [
            *(home for module, home in self.homes.items() if module not in compiled),
            *self.job.module_path,
            *(e.home for e in earlier if e not in self.old and e.module not in self.homes),
        ]
        return [entry for entry in path if os.path.exists(entry)]

    def _module_options(self, compiled: Collection[str]) -> list[str]:
        job = self.job
        if compiled:  # javac takes ALL-MODULE-PATH and its like for the class path only
            targets = (target for reads in job.add_reads for target in reads.targets)
            added = [name for name in (*job.add_modules, *targets) if not name.startswith("ALL-")]
        else:
            added = [*self.homes, *job.add_modules]
        options = [f"--add-reads={reads}" for reads in job.add_reads]
        if options or job.add_exports:  # an option may be meant for a module that is not here
            options.append("-Xlint:-options")
        if added:
            options.append(f"--add-modules={','.join(added)}")
        if compiled and job.module_version:
            options.append(f"--module-version={job.module_version}")
        return options


def _for_all(jobs: Sequence[Job]) -> Job:
    """Options with which each of these cells compiles."""
    if len(jobs) == 1:
        return jobs[0]
    lists = ("class_path", "add_exports", "module_path", "add_modules", "add_reads")
    joined: dict[str, Any] = {
        name: tuple(dict.fromkeys(item for job in jobs for item in getattr(job, name)))
        for name in lists
    }
    return replace(
        jobs[0],
        release=jobs[0].release if len({job.release for job in jobs}) == 1 else None,
        layout="jdk8" if any(job.layout == "jdk8" for job in jobs) else jobs[0].layout,
        **joined,
    )


def _options(jdk: Jdk, job: Job) -> list[str]:
    options = [f"--add-exports={grant}" for grant in job.add_exports]
    if job.release is not None and job.release != jdk.feature:
        if options:
            raise JvmlabError("javac does not take --add-exports together with --release.")
        if not 8 <= job.release <= jdk.feature:
            raise JvmlabError(
                f"--release {job.release}: JDK {jdk.feature} compiles for 8 to {jdk.feature}."
            )
        options += ["--release", str(job.release), "-Xlint:-options"]
    elif job.layout == "jdk8":  # javac does not let a release be patched
        from jvmlab.jdk.layout8 import javac_options

        options += javac_options(jdk)
    if job.source_path:
        folders = os.pathsep.join(map(str, job.source_path))
        encoding = codecs.lookup(job.encoding).name.removesuffix("-sig")
        options += ["--source-path", folders, "-Xprefer:source", "-encoding", encoding]
    return options
