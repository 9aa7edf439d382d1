"""Questions about a run's modules: who reads whom, what is exported or open, what was denied."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from jvmlab.trace.error_text import first_line
from jvmlab.trace.events import Event, Failure, Kind, Location
from jvmlab.trace.findings import FoundModule, Where, findings_of
from jvmlab.trace.module_errors import Denied, Means, denied
from jvmlab.trace.modules import (
    Declaration,
    DefinedModule,
    Edge,
    ModuleGraph,
    ModuleId,
    ModuleKind,
    Relation,
)
from jvmlab.trace.queries import chain_of, printed
from jvmlab.trace.reasons import Detail, Miss
from jvmlab.trace.record import APP, Trace
from jvmlab.trace.reports import reports
from jvmlab.trace.timeline import timeline

EVERY_UNNAMED = ModuleId()
_NO_BOOT_LAYER = "Error occurred during initialization of boot layer"
# What each way into a module takes. Reflection assumes that the user reads the owner.
_NEEDS = {
    Means.BYTECODE: (Relation.READS, Relation.EXPORTS),
    Means.LOOKUP: (Relation.READS, Relation.EXPORTS),
    Means.PRIVATE_LOOKUP: (Relation.READS, Relation.OPENS),
}


class Denial(NamedTuple):
    """An access that failed."""

    said: Denied
    user: ModuleId
    owner: ModuleId
    needs: dict[Edge, bool | None]  # each with whether it was there; None if that is not known
    at: Location | None = None

    @property
    def missing(self) -> list[Edge]:
        return [edge for edge, holds in self.needs.items() if holds is False]


class Modules:
    """The modules as they stood after `position` events. One of the JDK's has no loader here."""

    def __init__(self, trace: Trace, position: int | None = None) -> None:
        self.trace, self.graph = trace, trace.modules or ModuleGraph()
        self.defined: dict[ModuleId, DefinedModule] = {}
        self.layer_of: dict[ModuleId, int] = {}
        end = len(trace.events) if position is None else position
        later = {trace.events[i].subject for i in timeline(trace).of_kind(Kind.LAYER) if i >= end}
        self.layers = [n for n in range(len(self.graph.layers)) if str(n) not in later]
        for number in self.layers:
            for module in self.graph.layers[number].modules:
                key = ModuleId(module.declaration.name, module.loader)
                self.defined[key], self.layer_of[key] = module, number
        grants = (trace.events[i] for i in timeline(trace).of_kind(Kind.GRANT) if i < end)
        # Each with the event that added it, or None for an option.
        self.added: dict[Edge, Event | None] = {self._edge(e.edge): e for e in grants if e.edge}
        self.added |= dict.fromkeys(map(self._edge, self.graph.options))

    def _edge(self, edge: Edge) -> Edge:
        target = edge.target and self.key(edge.target)
        return Edge(edge.relation, self.key(edge.source), target, edge.subject)

    @property
    def has_no_boot_layer(self) -> bool:
        """Whether it could not be made. A run that was not traced has no layers either."""
        trace = self.trace
        return bool(trace.modules and not self.layers and _NO_BOOT_LAYER in printed(trace))

    def key(self, module: ModuleId) -> ModuleId:
        """A name with no loader means the boot layer's module."""
        if module.name is None or module in self.defined:
            return module
        of_boot = ModuleId(module.name, APP)
        return (
            of_boot if module.loader is None and of_boot in self.defined else ModuleId(module.name)
        )

    def of_class(self, class_id: int) -> ModuleId:
        info = self.trace.classes[class_id]
        return self.key(ModuleId(info.module, info.loader))

    def declaration(self, module: ModuleId) -> Declaration | None:
        if module in self.defined:
            return self.defined[module].declaration
        return next(
            (f.declaration for f in self.found() if f.declaration.name == module.name), None
        )

    def found(self, *where: Where) -> list[FoundModule]:
        found = findings_of(self.trace).modules
        return [each for each in found if not where or each.where in where]

    def is_jdk(self, module: ModuleId) -> bool:
        name = module.name or ""
        is_listed = any(name in layer.jdk for layer in self.graph.layers[:1])
        return module not in self.defined and (is_listed or name.startswith(("java.", "jdk.")))

    def is_automatic(self, module: ModuleId) -> bool:
        declaration = self.declaration(module) if module.name else None
        return declaration is not None and declaration.kind is ModuleKind.AUTOMATIC

    def reads_of(self, module: ModuleId) -> list[ModuleId]:
        """As resolved."""
        return [self.key(read) for read in self.defined[module].reads]

    def layers_above(self, layer: int) -> list[int]:
        """The layer itself, and its parents through any chain."""
        found = [layer]
        for each in found:
            found += (p for p in self.graph.layers[each].parents if p not in found)
        return found

    def has(self, edge: Edge) -> bool | None:
        """None if the trace does not tell."""
        source, target, subject = edge.source, edge.target or EVERY_UNNAMED, edge.subject
        if source.name is None or source == target:
            return True
        relations = [edge.relation, *[Relation.OPENS] * (edge.relation is Relation.EXPORTS)]
        targets = (target, None) if target.name else (target, None, EVERY_UNNAMED)
        if any(Edge(r, source, t, subject) in self.added for r in relations for t in targets):
            return True
        return self.declares(edge)

    def declares(self, edge: Edge) -> bool | None:
        """By the declarations alone, without what was added to them."""
        source, target, subject = edge.source, edge.target or EVERY_UNNAMED, edge.subject
        if edge.relation is Relation.READS:
            if source not in self.defined:
                return None
            return target in self.reads_of(source) or (
                not target.name and self.is_automatic(source)
            )
        if subject is None or (declared := self.declaration(source)) is None:
            return None
        if edge.relation is Relation.USES:
            return subject in declared.uses or declared.kind is ModuleKind.AUTOMATIC
        directives = declared.opens + declared.exports * (edge.relation is Relation.EXPORTS)
        return declared.kind is not ModuleKind.NORMAL or any(
            each.subject == subject
            and (not each.names or (target.name in each.names and self.can_name(source, target)))
            for each in directives
        )

    def can_name(self, module: ModuleId, other: ModuleId) -> bool:
        """Whether a declaration can mean the other: it is in the same layer, or in one above."""
        if other.name is None:
            return False
        layer = self.layer_of.get(other, 0)
        return layer == 0 or layer in self.layers_above(self.layer_of.get(module, 0))

    def named(self, name: str | None, classes: list[int]) -> ModuleId:
        """The module that a message means. The first of the classes that fits tells its loader."""
        for class_id in classes:
            if name in ("", self.trace.classes[class_id].module):
                return self.of_class(class_id)
        if name is None:
            return ModuleId(None, APP)
        return next((key for key in reversed(self.defined) if key.name == name), ModuleId(name))


def denial_of(trace: Trace, error: Failure, position: int) -> Denial | None:
    """What an error that arose before `position` says of an access between modules."""
    if (said := denied(error)) is None:
        return None
    line, event = timeline(trace), None
    for index in line.of_kinds(Kind.FAIL, Kind.DENY):
        if index < position and _is_same(trace.events[index].error, error):
            position, event = index, trace.events[index]
    modules, at = Modules(trace, position), event.at if event else None
    users = [event.class_id if event else None, at.class_id if at else None]
    users += line.definitions(said.user_class)
    owners = [event.related if event else None, *reversed(line.definitions(said.target_class))]
    classes = enumerate(trace.classes if said.subject else ())
    owners += (index for index, info in classes if info.name.rpartition(".")[0] == said.subject)
    user = modules.named(said.user, [each for each in users if each is not None])
    owner = modules.named(said.owner, [each for each in owners if each is not None])
    packages = modules.defined[owner].declaration.packages if owner in modules.defined else ()
    subject = said.subject or (packages[0] if len(packages) == 1 else None)
    edges = [
        Edge(Relation.READS, user, owner),
        Edge(Relation.EXPORTS, owner, user, subject),
        Edge(Relation.OPENS, owner, user, subject),
        Edge(Relation.USES, user, None, subject),
    ]
    needs = {
        edge: False if edge.relation is said.failed else modules.has(edge)
        for edge in edges
        if edge.relation in _NEEDS.get(said.means, (said.failed,))
    }
    denial = Denial(said, user, owner, needs, at)
    return denial if denial.missing and (owner.name != "" or said.failed is Relation.USES) else None


def _is_same(one: Failure | None, other: Failure) -> bool:
    return one is not None and (one.type, first_line(one)) == (other.type, first_line(other))


def denials(trace: Trace, most: int) -> Iterator[Denial]:
    """Each once: those that the run showed, and then those that were caught in silence."""
    shown = [(error, r.position) for r in reports(trace) for error in chain_of(r.error)]
    events = timeline(trace).of_kinds(Kind.FAIL, Kind.DENY)
    silent = [(error, i + 1) for i in events if (error := trace.events[i].error)]
    tried: set[Denied | None] = set()
    seen: set[tuple[Edge, ...]] = set()
    for error, position in (*shown, *silent):
        if len(seen) < most and len(tried) < 20 * most and (said := denied(error)) not in tried:
            tried.add(said)
            if (denial := denial_of(trace, error, position)) and tuple(denial.missing) not in seen:
                seen.add(tuple(denial.missing))
                yield denial


def services_unprovided(trace: Trace) -> list[str]:
    """Those of which ServiceLoader found no provider.

    If the trace cannot show that, they are the program's interfaces and abstract services that
    were loaded while ServiceLoader was in use, and of which no subtype was.
    """
    line = timeline(trace)
    if Detail.MISSES not in trace.lacks:
        events = (trace.events[index] for index in line.of_kind(Kind.MISS))
        found = (e.class_id for e in events if e.reason is Miss.NO_PROVIDER)
        return list(dict.fromkeys(trace.classes[each or 0].name for each in found))
    if not line.definitions("java.util.ServiceLoader"):
        return []
    extended = {name for info in trace.classes for name in (info.superclass, *info.interfaces)}
    used = {name for each in Modules(trace).defined.values() for name in each.declaration.uses}
    own = (c.name for c in trace.classes if (c.interface and not c.library) or c.name in used)
    return [name for name in dict.fromkeys(own) if name not in extended]
