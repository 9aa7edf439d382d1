"""The `modules` view: layers, their loaders, their modules, and who reads whom."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise

from jvmlab.trace.events import Kind
from jvmlab.trace.findings import Where, findings_of
from jvmlab.trace.module_errors import Refusal, refused
from jvmlab.trace.module_queries import EVERY_UNNAMED, Denial, Modules, denials, services_unprovided
from jvmlab.trace.modules import Declaration, Edge, ModuleId, ModuleKind, Relation
from jvmlab.trace.queries import until
from jvmlab.trace.record import APP, Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import words
from jvmlab.views.drawing.colors import AMBER, BLUE, GREEN, GREY, MUTED, PLAIN, RED, VIOLET, Tone
from jvmlab.views.drawing.folding import Only, abridged, filter_notes, matcher
from jvmlab.views.drawing.scene import Card, Group, Picture, Row, Scene, Text
from jvmlab.views.modules.names import capital, edge_text, layer_name

TITLE = "Modules"
MOST_MODULES, MOST_LAYERS, MOST_ROWS, MOST_DENIED = 14, 5, 6, 4
_JDK = ModuleId("")  # stands for all the JDK's modules
_LACKS = {
    Relation.READS: "does not read",
    Relation.EXPORTS: "does not export {}",
    Relation.OPENS: "does not open {}",
    Relation.USES: "does not declare: uses {}",
}


def picture(trace: Trace, only: Only = None, position: int | None = None) -> Picture:
    modules = Modules(trace, position)
    scene = Scene(TITLE, "LR", filter_notes(only), spacing=0.25)
    if modules.has_no_boot_layer:
        return _no_boot_layer(modules, scene)
    return _Drawing(modules, scene, until(trace, position), only).picture()


class _Drawing:
    def __init__(self, modules: Modules, scene: Scene, so_far: Trace, only: Only) -> None:
        self.modules, self.scene, self.trace = modules, scene, so_far
        self.lines: list[str] = []
        self.cards: dict[ModuleId, int] = {}
        self.denials: list[Denial] = list(denials(so_far, MOST_DENIED))
        events = so_far.events
        loaded = (events[i].class_id for i in timeline(so_far).of_kind(Kind.LOAD))
        own = (i for i in loaded if i is not None and not so_far.classes[i].library)
        self.classes = Counter(map(modules.of_class, own))
        self.unloaded = {events[i].loader for i in timeline(so_far).of_kind(Kind.UNLOAD)}
        self.shown = self._chosen(only)

    def _chosen(self, only: Only) -> list[ModuleId]:
        """First those of a failed access, then those with loaded classes, then what these read."""
        modules, wanted = self.modules, matcher(only)
        failed = [m for denial in self.denials for m in (denial.user, denial.owner)]
        failed += (
            ModuleId(None, APP)
            for e in modules.added
            if e.target == EVERY_UNNAMED and e.subject is None
        )
        failed = [m for m in failed if m.name != "" and not modules.is_jdk(m)]
        ranked = list(dict.fromkeys([*failed, *self.classes]))
        for module in islice(ranked, MOST_MODULES):
            reads = modules.reads_of(module) if module in modules.defined else ()
            ranked += [read for read in reads if read in modules.defined and read not in ranked]
        ranked = list(dict.fromkeys([*ranked, *modules.defined]))
        ranked = [m for m in ranked if wanted(m.name or "unnamed") or m in failed]
        layers = list(dict.fromkeys([0, *(modules.layer_of.get(m, 0) for m in ranked)]))
        kept = [m for m in ranked if modules.layer_of.get(m, 0) in layers[:MOST_LAYERS]]
        if folded := len(ranked) - len(kept[:MOST_MODULES]):
            self.scene.notes.append(f"{folded:,} of {len(ranked):,} modules are folded.")
        return kept[:MOST_MODULES]

    def picture(self) -> Picture:
        modules = self.modules
        named = [m for m in self.shown if m.name]
        for layer in sorted({0, *(modules.layer_of.get(m, 0) for m in named)}):
            members = [m for m in named if modules.layer_of.get(m, 0) == layer]
            self.scene.groups.append(self._layer(layer, members))
        self.scene.groups += self._loaders([m for m in self.shown if not m.name], "")
        self._not_resolved()
        for module in self.shown:
            self._reads(module)
            self._added_reads(module)
            self._services(module)
        for edge in (edge for denial in self.denials for edge in denial.missing):
            self._missing(edge)
        self._hidden()
        if any(module in modules.defined for module in self.shown):
            self.scene.notes.append("A plain arrow means reads. Every module reads java.base.")
        return Picture(self.scene, self.lines)

    def _layer(self, number: int, members: list[ModuleId]) -> Group:
        title, layers = capital(layer_name(number)), self.modules.graph.layers
        if number and layers[number].parents:
            title += (
                f", child of {words.listed([layer_name(p) for p in layers[number].parents], 3)}"
            )
        self.lines.append(title)
        group = Group(Text(title, 12, bold=True), GREY, groups=list(self._loaders(members, "  ")))
        if number == 0:
            group.cards.append(self._jdk())
        return group

    def _loaders(self, members: list[ModuleId], indent: str) -> Iterator[Group]:
        for loader in dict.fromkeys(APP if m.loader is None else m.loader for m in members):
            title = f"loader {words.clip(words.loader_name(self.trace, loader), 40)}"
            title += ", unloaded" * (loader in self.unloaded)
            self.lines.append(indent + (title if indent else capital(title)))
            own = [m for m in members if m.loader == loader or (m.loader, loader) == (None, APP)]
            cards = [self._module(module, indent + "  ") for module in own]
            yield Group(Text(title, 11, MUTED), PLAIN, cards)

    def _module(self, module: ModuleId, indent: str) -> int:
        declared = self.modules.declaration(module) if module.name else None
        rows = (
            _heading(declared)
            if declared
            else [Text(module.name or "unnamed module", 13, bold=True)]
        )
        if module.name is None or self.modules.is_automatic(module):
            rows.append(Text("reads every module, and is open to all", 11, MUTED))
        details = [Text(line, 11, code=True) for line in _directives(declared)] if declared else []
        details += (Text(line, 11, VIOLET.ink, code=True) for line in self._added(module))
        card = _card(rows, details, GREY if module.loader in self.unloaded else BLUE)
        self.lines += [
            indent + rows[0].text,
            *(f"{indent}  {t.text}" for t in (*rows[1:], *details)),
        ]
        self.cards[module] = self.scene.add(card)
        return self.cards[module]

    def _added(self, module: ModuleId) -> Iterator[str]:
        """The exports and opens that options and calls gave it; for the JDK, to any of its own."""
        for edge, event in self.modules.added.items():
            is_its = self.modules.is_jdk(edge.source) if module == _JDK else edge.source == module
            if is_its and edge.relation is not Relation.READS:
                subject = f"{edge.source.name}/{edge.subject}" if module == _JDK else edge.subject
                to = f" to {edge.target.name or 'unnamed'}" if edge.target else ""
                how = "added at run time" if event else "option"
                yield f"{edge.relation} {subject}{to} ({how})"

    def _jdk(self) -> int:
        layers = self.modules.graph.layers
        title = f"the JDK: {words.count(len(layers[0].jdk), 'module')}" if layers else "the JDK"
        details = [Text(line, 11, VIOLET.ink, code=True) for line in self._added(_JDK)]
        self.lines += [f"  {title}", *(f"    {text.text}" for text in details)]
        self.cards[_JDK] = self.scene.add(_card([Text(title, 13, MUTED, bold=True)], details, GREY))
        return self.cards[_JDK]

    def _card_of(self, module: ModuleId | None) -> int | None:
        if module is not None and self.modules.is_jdk(module):
            return self.cards[_JDK]
        return self.cards.get(ModuleId(None, APP) if module == EVERY_UNNAMED else module or _JDK)

    def _reads(self, module: ModuleId) -> None:
        """As resolved. An automatic module reads all others, and its card says so."""
        modules, scene, tail = self.modules, self.scene, self.cards[module]
        if module not in modules.defined or modules.is_automatic(module):
            return
        required = {each.name for each in modules.defined[module].declaration.requires}
        reads = [read for read in modules.reads_of(module) if read.name != "java.base"]
        reads.sort(key=lambda read: (read.name not in required, read.name or ""))
        if said := [f"{r.name}" if r.name in required else f"{r.name} (implied)" for r in reads]:
            self.lines.append(f"{module.name} reads {words.listed(said, 12)}")
        for read in (read for read in reads if read in self.cards):
            label = [] if read.name in required else [Text("implied", 10, MUTED)]
            scene.connect(tail, self.cards[read], *label)
        if of_jdk := [read.name or "" for read in reads if modules.is_jdk(read)]:
            scene.connect(tail, self.cards[_JDK], Text(words.listed(of_jdk, 1), 10, MUTED))

    def _added_reads(self, module: ModuleId) -> None:
        for edge, event in self.modules.added.items():
            if edge.relation is Relation.READS and edge.source == module and edge.target:
                how = "added at run time" if event else "--add-reads"
                self.lines.append(f"{capital(edge_text(self.trace, edge))} ({how})")
                if (head := self._card_of(edge.target)) is not None:
                    which = edge.target.name if head == self.cards[_JDK] else None
                    label = Text(words.joined(which, how), 10, VIOLET.ink)
                    self.scene.connect(self.cards[module], head, label, ink=VIOLET.ink)

    def _services(self, user: ModuleId) -> None:
        modules = self.modules
        uses = modules.defined[user].declaration.uses if user in modules.defined else ()
        for other in (m for m in self.shown if m in modules.defined and m != user):
            provided = [p.subject for p in modules.defined[other].declaration.provides]
            if services := [words.simple(service) for service in uses if service in provided]:
                label = Text(words.clip(f"uses {words.listed(services, 2)}", 40), 10, GREEN.ink)
                self.scene.connect(
                    self.cards[user], self.cards[other], label, ink=GREEN.ink, style="dotted"
                )

    def _missing(self, edge: Edge) -> None:
        """The arrow goes the way that the missing edge would: an export goes to its user."""
        self.lines.append(f"Missing: {edge_text(self.trace, edge, False)}")
        tail, said = self._card_of(edge.source), _LACKS[edge.relation].format(edge.subject)
        if tail is not None and edge.target is None:
            self.scene.cards[tail].rows.append(
                Row(Text(words.clip(said, 48), 11, RED.ink, bold=True))
            )
        elif tail is not None and (head := self._card_of(edge.target)) is not None:
            parts = [edge.source.name or "", said] if tail == self.cards[_JDK] else [said]
            parts += [edge.target.name or ""] if edge.target and head == self.cards[_JDK] else []
            label = [Text(words.clip(part, 48), 11, RED.ink, bold=True) for part in parts]
            ends, way = (
                ((tail, head), "forward") if edge.subject is None else ((head, tail), "back")
            )
            self.scene.connect(*ends, *label, ink=RED.ink, style="dashed", penwidth="2", dir=way)

    def _not_resolved(self) -> None:
        findings = findings_of(self.trace)
        wanted = set(services_unprovided(self.trace))
        lacked = {copy.entry for copy in findings.copies}
        notes = {}
        for found in self.modules.found(Where.MODULE_PATH):
            declared = found.declaration
            services = [words.simple(p.subject) for p in declared.provides if p.subject in wanted]
            said = f"provides {services[0]}" if services else ""
            notes[declared.name] = said or "has a class that was needed" * (
                declared.location in lacked
            )
        for key in self.modules.defined:
            notes.pop(key.name or "", None)
        if notes:
            ranked = sorted(notes, key=lambda name: not notes[name])
            rows = [
                Text(words.joined(name, notes[name]), 11, RED.ink if notes[name] else MUTED)
                for name in ranked
            ]
            title = "On the module path, but not resolved"
            self.scene.add(_card([Text(title, 11, MUTED, bold=True)], rows, PLAIN, dashed=True))
            self.lines += [title, *(f"  {text.text}" for text in rows[: 2 * MOST_ROWS])]

    def _hidden(self) -> None:
        by_module: dict[str, list[str]] = {}
        for copy in findings_of(self.trace).hidden:
            by_module.setdefault(copy.module or "", []).append(copy.name)
        for name, classes in by_module.items():
            said = f"hides {words.listed(classes, 2)} on the class path"
            self.lines.append(f"{name} {said}")
            if (card := self.cards.get(ModuleId(name, APP))) is not None:
                rows = (Row(Text(line, 11, AMBER.ink)) for line in words.wrap(said, 40, 3))
                self.scene.cards[card].rows += rows


def _heading(declared: Declaration) -> list[Text]:
    name = words.clip("@".join(filter(None, (declared.name, declared.version))), 44)
    kind = "" if declared.kind is ModuleKind.NORMAL else f" ({declared.kind})"
    return [Text(name + kind, 13, bold=True)]


def _directives(declared: Declaration) -> Iterator[str]:
    for keyword, directives in (("exports", declared.exports), ("opens", declared.opens)):
        for each in directives:
            yield f"{keyword} {each.subject}" + f" to {', '.join(each.names)}" * bool(each.names)
    yield from (f"uses {service}" for service in declared.uses)
    yield from (f"provides {each.subject}" for each in declared.provides)


def _card(heading: list[Text], details: list[Text], tone: Tone, dashed: bool = False) -> Card:
    shown = abridged(details, MOST_ROWS, 0, lambda more: Text(f"and {more:,} more", 11, MUTED))
    rows = [Row(text._replace(text=words.clip(text.text, 60))) for text in (*heading, *shown)]
    return Card(rows, tone, dashed)


def _no_boot_layer(modules: Modules, scene: Scene) -> Picture:
    """What the declarations on the module path require, from the roots, and where that fails."""
    graph, error = modules.graph, modules.trace.outcome.exception
    fault = refused(error)
    scene.notes.append(
        f"The boot layer could not be made. {error.message if error else ''}".strip()
    )
    on_path = {
        f.declaration.name: f.declaration for f in reversed(modules.found(Where.MODULE_PATH))
    }
    cycle = fault.subject.split(" -> ") if fault and fault.refusal is Refusal.CYCLE else []
    blamed = [*cycle, *((fault.module, fault.other) if fault else ())]
    lost = fault.module if fault and fault.refusal is Refusal.NOT_FOUND else None
    names = [
        n
        for n in dict.fromkeys([*blamed, graph.main, *graph.added])
        if n in on_path or (n and n == lost)
    ]
    for name in names:
        required = (each.name for each in on_path[name].requires) if name in on_path else ()
        names += [other for other in required if other in on_path and other not in names]
    cards, lines = {}, []
    for name in names[:MOST_MODULES]:
        declared = on_path.get(name or "")
        rows = _heading(declared) if declared else [Text(words.clip(name or "", 44), 13, bold=True)]
        if declared is None:
            rows.append(Text("not found", 11, RED.ink))
        elif fault and name in blamed and fault.subject in declared.packages:
            rows.append(Text(f"has package {fault.subject}", 11, RED.ink))
        lines.append(": ".join(text.text for text in rows))
        cards[name] = scene.add(_card(rows, [], RED if len(rows) > 1 else BLUE, declared is None))
    for name, tail in cards.items():
        for other in (r.name for r in on_path[name].requires) if name in on_path else ():
            if other in cards:
                ink = RED.ink if other == lost or (name, other) in pairwise(cycle) else MUTED
                scene.connect(tail, cards[other], Text("requires", 10, ink), ink=ink)
                lines.append(f"{name} requires {other}")
    if not cards:
        scene.add(_card([Text("No module was resolved.", ink=MUTED)], [], GREY, dashed=True))
    return Picture(scene, lines)
