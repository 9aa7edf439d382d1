"""A launch's options for modules, and a module's descriptor, as the facts of a trace."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from jvmlab.classfile.descriptors import binary_name
from jvmlab.classfile.module_info import STATIC, TRANSITIVE, ModuleInfo
from jvmlab.jdk.launch import ALL_UNNAMED, Launch
from jvmlab.trace.modules import (
    Declaration,
    Directive,
    Edge,
    LayerInfo,
    ModuleGraph,
    ModuleId,
    ModuleKind,
    Relation,
    Requirement,
)


def graph_of(launch: Launch, layers: Iterable[LayerInfo] = ()) -> ModuleGraph:
    def target(name: str) -> ModuleId:
        return ModuleId(None if name == ALL_UNNAMED else name)

    edges = [
        Edge(Relation.READS, ModuleId(module), target(name))
        for module, names in launch.add_reads
        for name in names
    ]
    grants = {Relation.EXPORTS: launch.add_exports, Relation.OPENS: launch.add_opens}
    edges += [
        Edge(relation, ModuleId(module), target(name), package)
        for relation in grants
        for module, package, names in grants[relation]
        for name in names
    ]
    path = tuple(str(launch.directory / entry) for entry in launch.module_path)
    return ModuleGraph(tuple(layers), path, launch.main_module, launch.add_modules, tuple(edges))


def declaration_of(info: ModuleInfo, location: str | None) -> Declaration:
    def dotted(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(binary_name, names))

    def directives(table: Mapping[str, list[str]]) -> tuple[Directive, ...]:
        return tuple(Directive(binary_name(key), dotted(table[key])) for key in sorted(table))

    explicit = ModuleKind.OPEN if info.is_open else ModuleKind.NORMAL
    return Declaration(
        name=info.name,
        kind=ModuleKind.AUTOMATIC if info.is_automatic else explicit,
        version=info.version,
        location=location,
        packages=dotted(sorted(info.packages)),
        requires=tuple(
            Requirement(name, bool(flags & TRANSITIVE), bool(flags & STATIC))
            for name, flags in sorted(info.requires.items())
        ),
        exports=directives(info.exports),
        opens=directives(info.opens),
        uses=dotted(sorted(info.uses)),
        provides=directives(info.provides),
    )
