"""What must hold of a trace from outside, so that no view trips over it."""

from __future__ import annotations

from jvmlab.trace.events import Event, Kind, Location
from jvmlab.trace.findings import findings_of
from jvmlab.trace.lines import SUMMARY, Change, Contents, Lines, Place
from jvmlab.trace.modules import Edge, ModuleGraph
from jvmlab.trace.record import Trace

_ABOUT_A_CLASS = frozenset(
    {Kind.LOAD, Kind.INITIATE, Kind.PREPARE, Kind.WRITE, Kind.CHANGE, Kind.REDEFINE}
    | {Kind.DEMAND, Kind.INITIALIZE, Kind.INITIALIZED, Kind.REENTER, Kind.READ, Kind.MISS}
)
_ABOUT_A_LOADER = frozenset({Kind.REQUEST, Kind.SEARCH, Kind.SHORTCUT, Kind.STEP, Kind.INITIATE})


class Damage(Exception):
    """What is wrong, and the path to it in the file, such as `events[3].loader`."""

    def __init__(self, problem: str, path: str = "") -> None:
        super().__init__(f"{path.lstrip('.')} {problem}".strip())
        self.problem, self.path = problem, path

    def within(self, step: str) -> Damage:
        return Damage(self.problem, step + self.path)


def check(trace: Trace) -> None:
    classes, loaders = len(trace.classes), len(trace.loaders)
    if not trace.threads:
        raise Damage("is empty", "threads")
    for index, loader in enumerate(trace.loaders):
        _in_range(loader.parent, loaders, f"loaders[{index}].parent", "loader")
    _no_cycle_of_parents(trace)
    for index, info in enumerate(trace.classes):
        _in_range(info.loader, loaders, f"classes[{index}].loader", "loader")
    for index, mention in enumerate(trace.mentions):
        _in_range(mention.by, classes, f"mentions[{index}].by", "class")
    for index, retention in enumerate(trace.retentions):
        _in_range(retention.loader, loaders, f"retentions[{index}].loader", "loader")
        if not retention.links:
            raise Damage("has no links", f"retentions[{index}]")
    _findings(trace)
    if trace.modules:
        _modules(trace.modules, loaders)
    _location(trace.outcome.at, classes, "outcome.at")
    _in_range(trace.outcome.thread, len(trace.threads), "outcome.thread", "thread")
    for name, events in (("events", trace.events), ("outcome.waits", trace.outcome.waits)):
        for index, event in enumerate(events):
            try:
                _event(trace, event, index)
            except Damage as damage:
                raise damage.within(f"{name}[{index}]") from None
    if trace.lines:
        try:
            _line_tables(trace, trace.lines)
            _steps(trace, trace.lines)
        except Damage as damage:
            raise damage.within("lines.") from None


def _line_tables(trace: Trace, lines: Lines) -> None:
    for index, method in enumerate(lines.methods):
        _in_range(method.class_id, len(trace.classes), f"methods[{index}].class_id", "class")
    for index, shape in enumerate(lines.shapes):
        _in_range(shape.class_id, len(trace.classes), f"shapes[{index}].class_id", "class")
    for index, number in enumerate(lines.objects):
        _in_range(number, len(lines.shapes), f"objects[{index}]", "shape")
    for index, call in enumerate(lines.calls):
        _in_range(call.method, len(lines.methods), f"calls[{index}].method", "method")
        _in_range(call.thread, len(trace.threads), f"calls[{index}].thread", "thread")
        _in_range(call.caller, index, f"calls[{index}].caller", "earlier call")
        _in_range(call.cause, len(trace.events), f"calls[{index}].cause", "event")
        _in_range(call.builds, len(lines.objects), f"calls[{index}].builds", "object")


def _steps(trace: Trace, lines: Lines) -> None:
    calls, objects = len(lines.calls), len(lines.objects)
    if [step.call for step in lines.steps].count(None) != 1 or lines.steps[-1].call is not None:
        raise Damage('must end with the only step that has no "call"', "steps")
    for index, step in enumerate(lines.steps):
        try:
            _in_range(step.call, calls, ".call", "call")
            _in_range(step.position, len(trace.events) + 1, ".position", "position")
            _in_range(step.caught, objects, ".caught", "object")
            for end in step.returns:
                _in_range(end.call, calls, ".returns", "call")
                _in_range(end.target, objects, ".returns", "object")
            for change in step.changes:
                _change(trace, lines, change)
                _in_range(change.by, index + 1, ".changes", "earlier step")
        except Damage as damage:
            raise damage.within(f"steps[{index}]") from None


def _change(trace: Trace, lines: Lines, change: Change) -> None:
    _in_range(change.target, len(lines.objects), ".changes", "object")
    if change.place is Place.LOCAL:
        _in_range(change.holder, len(lines.calls), ".changes", "call")
        names = lines.methods[lines.calls[change.holder].method].variables
        _in_range(change.slot, len(names or ()), ".changes", "variable")
    elif change.place is Place.STATIC:
        _in_range(change.holder, len(trace.classes), ".changes", "class")
        _in_range(change.slot, len(trace.classes[change.holder].statics), ".changes", "field")
    else:
        _in_range(change.holder, len(lines.objects), ".changes", "object")
        shape = lines.shapes[lines.objects[change.holder]]
        if shape.contents is Contents.FIELDS and change.slot != SUMMARY:
            _in_range(change.slot, len(shape.fields), ".changes", "field")


def _findings(trace: Trace) -> None:
    for key in ("copies", "bad_paths", "providers"):
        for index, found in enumerate(getattr(findings_of(trace), key)):
            _in_range(found.loader, len(trace.loaders), f"findings.{key}[{index}].loader", "loader")
    for index, need in enumerate(findings_of(trace).needs):
        _in_range(need.by, len(trace.classes), f"findings.needs[{index}].by", "class")


def _modules(graph: ModuleGraph, loaders: int) -> None:
    for index, layer in enumerate(graph.layers):
        path = f"modules.layers[{index}]"
        for parent in layer.parents:
            _in_range(parent, index, f"{path}.parents", "earlier layer")
        for module in layer.modules:
            for loader in (module.loader, *(read.loader for read in module.reads)):
                _in_range(loader, loaders, f"{path}.modules", "loader")
    for edge in graph.options:
        _edge(edge, loaders, "modules.options")


def _edge(edge: Edge | None, loaders: int, path: str) -> None:
    for module in (edge.source, edge.target) if edge else ():
        _in_range(module.loader if module else None, loaders, path, "loader")


def _event(trace: Trace, event: Event, index: int) -> None:
    classes, threads = len(trace.classes), len(trace.threads)
    if event.class_id is None and event.kind in _ABOUT_A_CLASS:
        raise Damage('lacks "class_id"')
    empty_loader = event.kind is Kind.UNLOAD and event.class_id is None
    if event.loader is None and (event.kind in _ABOUT_A_LOADER or empty_loader):
        raise Damage('lacks "loader"')
    if event.kind is Kind.MISS and (event.related, event.loader) == (None, None):
        raise Damage('lacks "related" or "loader"')
    if event.kind is Kind.GRANT and event.edge is None:
        raise Damage('lacks "edge"')
    _edge(event.edge, len(trace.loaders), ".edge")
    _in_range(event.thread, threads, ".thread", "thread")
    _in_range(event.other_thread, threads, ".other_thread", "thread")
    _in_range(event.class_id, classes, ".class_id", "class")
    _in_range(event.related, classes, ".related", "class")
    _in_range(event.loader, len(trace.loaders), ".loader", "loader")
    _in_range(event.cause, index, ".cause", "earlier event")
    _location(event.at, classes, ".at")
    for caller in event.callers:
        _location(caller, classes, ".callers")
    _location(event.ahead, classes, ".ahead")


def _location(at: Location | None, classes: int, path: str) -> None:
    if at is not None:
        _in_range(at.class_id, classes, f"{path}.class_id", "class")


def _in_range(number: int | None, count: int, path: str, what: str) -> None:
    if number is not None and not 0 <= number < count:
        raise Damage(f"is {number}, and there is no such {what}", path)


def _no_cycle_of_parents(trace: Trace) -> None:
    reached_from: dict[int, int] = {}
    for start in range(len(trace.loaders)):
        loader: int | None = start
        while loader is not None and loader not in reached_from:
            reached_from[loader] = start
            loader = trace.loaders[loader].parent
        if loader is not None and reached_from[loader] == start:
            raise Damage("is its own ancestor", f"loaders[{loader}]")
