"""How the views name modules and layers, and the edges between modules."""

from __future__ import annotations

from jvmlab.trace.events import Event, Kind
from jvmlab.trace.modules import Edge, ModuleId, Relation
from jvmlab.trace.record import Trace
from jvmlab.views import words

_HAS = {
    Relation.READS: "{source} reads {target}",
    Relation.EXPORTS: "{source} exports {subject} to {target}",
    Relation.OPENS: "{source} opens {subject} to {target}",
    Relation.USES: "{source} uses {subject}",
}
_LACKS = {
    Relation.READS: "{source} does not read {target}",
    Relation.EXPORTS: "{source} does not export {subject} to {target}",
    Relation.OPENS: "{source} does not open {subject} to {target}",
    Relation.USES: "{source} does not declare that it uses {subject}",
}


def module_name(trace: Trace, module: ModuleId | None) -> str:
    if module is None:
        return "every module"
    if module.name is not None:
        return f"module {module.name}"
    if module.loader is None:
        return "every unnamed module"
    return f"the unnamed module of loader {words.loader_name(trace, module.loader)}"


def layer_name(number: int) -> str:
    return f"layer {number}" if number else "the boot layer"


def edge_text(trace: Trace, edge: Edge, holds: bool = True) -> str:
    source, target = module_name(trace, edge.source), module_name(trace, edge.target)
    text = (_HAS if holds else _LACKS)[edge.relation]
    return text.format(source=source, target=target, subject=edge.subject)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def event_sentence(trace: Trace, event: Event) -> str:
    """For a `layer`, a `grant` or a `deny`."""
    where = words.place(trace, event.at)
    if event.edge:
        return f"From now on, {edge_text(trace, event.edge)}"
    if event.kind is Kind.DENY:
        return f"The JDK refuses an access{where}: {words.thrown(event.error)}"
    layers = trace.modules.layers if trace.modules else ()
    made = (layer for number, layer in enumerate(layers) if str(number) == event.subject)
    names = [module.declaration.name for layer in made for module in layer.modules]
    return f"Layer {event.subject} is defined{where}, with {words.listed(names) or 'no modules'}"
