"""What a trace from the model and one from HotSpot must both say of a program."""

import re
from itertools import groupby

from jvmlab.trace.events import Kind
from jvmlab.trace.queries import JDK_PREFIXES, asker
from jvmlab.trace.record import APP, BOOTSTRAP
from jvmlab.trace.timeline import timeline

STEPS = (Kind.REQUEST, Kind.SEARCH, Kind.SHORTCUT, Kind.ANSWER)


def label(trace, class_id):
    if class_id is None:
        return None
    info = trace.classes[class_id]
    return f"{info.name} of {trace.loaders[info.loader].name}"


def place(trace, at):
    return at and f"{label(trace, at.class_id)}.{at.method}:{at.line} {at.instruction}@{at.offset}"


def initializations(trace):
    """Each demand, start, end and failure, with its trigger and instruction."""
    found = []
    for event in trace.events:
        failed = event.kind is Kind.FAIL and event.stage == "initialization"
        if failed or event.kind in (Kind.DEMAND, Kind.INITIALIZE, Kind.INITIALIZED):
            said = [event.kind, label(trace, event.class_id), event.trigger, event.member]
            said += [event.reason, place(trace, event.at), event.error and event.error.type]
            found.append(" ".join(str(part) for part in said if part))
    return found


def route(trace, request):
    for index in timeline(trace).caused_by(request):
        event = trace.events[index]
        if event.kind in STEPS and event.class_name == trace.events[request].class_name:
            if (event.kind, event.loader) == (Kind.SEARCH, BOOTSTRAP):
                continue  # it is not written in Java, so the agent cannot see where it looks
            loader = trace.loaders[event.loader].name
            yield f"{event.kind} {loader} {label(trace, event.class_id) or event.text or ''}"
            if event.kind is Kind.REQUEST:
                yield from route(trace, index)


def requests(trace):
    """Each request to one of the program's loaders, with its trigger, route and answer.

    The JDK's start-up has asked the application loader for some of the JDK's classes, and the
    model has no start-up. So for that loader alone, only the program's classes count.
    """
    found = []
    for index in timeline(trace).of_kind(Kind.REQUEST):
        event = trace.events[index]
        answer = timeline(trace).found(index)
        for_the_jdk = answer is not None and trace.classes[answer].library
        for_the_jdk = for_the_jdk or (
            event.at is None and event.class_name.startswith(JDK_PREFIXES)
        )
        if event.loader >= APP + for_the_jdk and asker(trace, event) is None:
            asked = f"{trace.loaders[event.loader].name} {event.class_name} {event.trigger}"
            found.append(f"{asked} {place(trace, event.at)}: {'; '.join(route(trace, index))}")
    return found


def failures(trace):
    return [
        f"{e.error.type} {e.stage} {e.reason} {label(trace, e.class_id) or e.class_name} "
        f"{label(trace, e.related)} {e.member} {e.subject} {place(trace, e.at)}"
        for e in trace.events
        if e.kind is Kind.FAIL and e.stage != "initialization"
    ]


def modules(trace):
    """The layers with all that they hold, and then each change to them and each refusal."""
    graph = trace.modules
    found = [] if graph is None else [f"{graph.path} {graph.main} {graph.added} {graph.options}"]
    for layer in graph.layers if graph else ():
        found += [f"layer below {layer.parents}", *layer.jdk, *map(str, layer.modules)]
    found += (
        f"{c.name} in {c.module} from {c.origin}"
        for c in trace.classes
        if c.module and not c.library
    )
    found += (
        f"{e.kind} {e.subject} {e.edge} {e.error and e.error.type} {place(trace, e.at)}"
        for e in trace.events
        if e.kind in (Kind.LAYER, Kind.GRANT, Kind.DENY)
    )
    # A layer makes its loaders in no fixed order, and each run has its own working folder.
    found = [re.sub(r"loader=(\d+)", lambda n: trace.loaders[int(n[1])].name, e) for e in found]
    return [re.sub(r"""[^\s'"]*[/\\]work\b""", "work", line) for line in found]


def told(aspect, trace):
    """Without addresses. HotSpot verifies and lists methods in the order of their addresses."""
    lines = (re.sub("0x[0-9a-f]{8,}", "0x", line) for line in aspect(trace))
    runs = groupby(lines, lambda line: re.findall(r"^.*? (verification|reflection) .*: ", line))
    return [line for in_any_order, run in runs for line in (sorted(run) if in_any_order else run)]


ASPECTS = (initializations, requests, failures, modules)
