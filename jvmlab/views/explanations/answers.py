"""The answer to `why`: what had a class initialised, or what kept it from that."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from jvmlab.classfile.descriptors import binary_name, is_short_for
from jvmlab.common.errors import JvmlabError
from jvmlab.trace.events import Kind, Stage, State
from jvmlab.trace.queries import chain_of
from jvmlab.trace.record import APP, Trace
from jvmlab.trace.reports import error_events
from jvmlab.trace.timeline import timeline
from jvmlab.views import early_reads, words
from jvmlab.views.applications import OwnCode
from jvmlab.views.drawing.colors import GREY, RED
from jvmlab.views.drawing.display import Figure, together
from jvmlab.views.explanations import (
    agents,
    chain,
    elsewhere,
    errors,
    module_search,
    naming,
    outcomes,
    services,
)
from jvmlab.views.explanations.chain import Step
from jvmlab.views.subjects import Traced, trace_of
from jvmlab.views.why_not import why_not

MOST = 4  # definitions, or errors, in one answer
_RANKS: dict[State | None, str] = {
    State.ERRONEOUS: "{name} is number {number} of {total} in the initialisation order, and its "
    "initialiser failed.",
    State.INITIALIZING: "{name} is number {number} of {total} in the initialisation order, and its "
    "initialiser had not finished.",
}
_RANK = "{name} is number {number} of {total} in the initialisation order."


def why(subject: Traced, name: str, loader: object = None) -> Figure:
    """`name` is that of a class, a module or an error; `loader` a loader, or its name."""
    if not isinstance(name, str) or not name.strip():
        raise JvmlabError(f'why() takes a name in quotes, such as "zoo.Animal", not {name!r}.')
    trace = trace_of(subject)
    line, name = timeline(trace), _meant(trace, name.strip())
    wanted = _loader(trace, loader)
    classes = [c for c in line.definitions(name) if wanted in (None, trace.classes[c].loader)]
    if wanted is not None and not classes:
        initiations = (trace.events[i] for i in line.of_name(name))
        seen = (
            e for e in initiations if e.kind in (Kind.INITIATE, Kind.ANSWER) and e.loader == wanted
        )
        classes = list(dict.fromkeys(e.class_id for e in seen if e.class_id is not None))
    own = [class_id for class_id in classes if not trace.classes[class_id].library]
    parts = [of_class(trace, class_id) for class_id in own[:MOST]]
    parts += filter(None, (agents.of_class(trace, class_id) for class_id in classes[:MOST]))
    if len(own) > MOST:
        more = words.count(len(own) - MOST, "more loader")
        parts.append(Figure([], [f"{more} defined {name} too. Choose one with loader=."]))
    failures = list(_errors(trace, name, wanted, own))
    failures += services.empty_searches(trace, name)
    if not failures:
        failures += outcomes.about(trace, name, own)
    if of_modules := [
        *module_search.hidden_copies(trace, name),
        *module_search.of_module(trace, name),
    ]:
        parts += (
            [] if any(of_modules[-1] in each for each in failures) else [Figure([], of_modules)]
        )
    if not parts and not failures:
        parts.append(_without_class(trace, name, classes, wanted))
    return together(parts + failures)


def _meant(trace: Trace, name: str) -> str:
    """A name as source spells it, or with no package, will do where only one class fits."""
    if timeline(trace).of_name(name) or module_search.of_module(trace, name):
        return name
    known = elsewhere.known_names(trace)
    short = binary_name(name)
    fits = [other for other in known if is_short_for(short, other)]
    if not fits:
        others = (*_library_names(trace), *_hosts(trace))
        fits = list({other for other in others if is_short_for(short, other)})
    return fits[0] if len(fits) == 1 and name not in known else name


def _library_names(trace: Trace) -> Iterator[str]:
    """The JDK's classes that the program asked for. An error's name is a question of its own."""
    for info in trace.classes:
        if info.library and not info.name.endswith(("Error", "Exception")):
            yield info.name


def _hosts(trace: Trace) -> dict[str, str]:
    """The classes around the program's nested classes, each with one of those."""
    own = (info.name for info in reversed(trace.classes) if not info.library)
    return {name[:end]: name for name in own for end in range(1, len(name)) if name[end] == "$"}


def _loader(trace: Trace, loader: object) -> int | None:
    if loader is None:
        return None
    names = [info.name for info in trace.loaders]
    name = loader if isinstance(loader, str) else getattr(loader, "name", None)
    if name not in names:
        raise JvmlabError(f"This run has no loader {loader!r}. It has {words.listed(names, 12)}.")
    return names.index(name)


def of_class(trace: Trace, class_id: int) -> Figure:
    line, label = timeline(trace), words.class_label(trace, class_id)
    if class_id not in line.numbers:
        return _not_initialized(trace, trace.classes[class_id].name, class_id)
    sentence = _RANKS.get(line.state(class_id), _RANK)
    said = sentence.format(name=label, number=line.numbers[class_id], total=len(line.numbers))
    if made := words.made_by_javac(trace, class_id):
        said += f" It is {made}."
    demand = line.first(class_id, Kind.DEMAND)
    if demand is None:
        steps = [Step("This trace does not say why a class was initialised.", tone=GREY)]
    else:
        steps = [*chain.demands(trace, demand), *_own_code(trace, demand)]
    picture = chain.picture(trace, f"Why {label} was initialised", steps[::-1])
    early = early_reads.described(trace, early_reads.of_class(trace, class_id))
    after = [*early, *_origin(trace, class_id)]
    return Figure([picture], [said, *after], words=[said, *chain.lines(trace, steps), *after])


def _origin(trace: Trace, class_id: int | None) -> list[str]:
    """Where a class is from, unless that is just a folder on the class path."""
    info = None if class_id is None else trace.classes[class_id]
    if not info or not info.origin or (info.loader <= APP and ".jar" not in info.origin.lower()):
        return []
    place, loader = words.short_path(trace, info.origin), trace.loaders[info.loader].name
    return [f"{info.name} is from {place}, and loader {loader} defined it."]


def _own_code(trace: Trace, index: int | None) -> list[Step]:
    """Where the user's code comes in, if the event happened in a library."""
    own = OwnCode(trace)
    frame = None if index is None else own.below(index)
    return [Step(own.sentence(frame), at=frame, tone=GREY)] if frame else []


def _not_initialized(
    trace: Trace, name: str, class_id: int | None, named: Sequence[Step] = ()
) -> Figure:
    label = name if class_id is None else words.class_label(trace, class_id)
    state = None if class_id is None else timeline(trace).state(class_id)
    how_far = {
        None: "It was not even loaded.",
        State.LOADED: "It was only loaded.",
        State.LINKED: "It was loaded and linked.",
    }.get(state, "")
    said = f"{label} was not initialised. {how_far}".strip()
    found = why_not(trace, name, class_id)[:MOST]
    steps = [Step(r.long, r.rule, r.at, RED if r.error else GREY) for r in found]
    steps = steps or list(named) or [Step("The trace holds no use of it.", tone=GREY)]
    if class_id is not None:
        steps += _own_code(trace, timeline(trace).first(class_id, Kind.LOAD))
    picture = chain.picture(trace, f"Why {label} was not initialised", steps, linked=False)
    origin = _origin(trace, class_id)
    return Figure([picture], [said, *origin], words=[said, *picture.lines, *origin])


def _without_class(trace: Trace, name: str, library: Sequence[int], loader: int | None) -> Figure:
    if library:
        said = (
            f"{name} is one of the JDK's classes, defined by {words.definer(trace, library[0])}. "
            "The trace does not follow their initialisation."
        )
    elif loader is not None and (others := timeline(trace).definitions(name)):
        definers = words.listed([words.definer(trace, class_id) for class_id in others])
        said = f"{trace.loaders[loader].name} never loaded {name}. It was defined by {definers}."
    elif any(mention.name == name for mention in trace.mentions):
        return _not_initialized(trace, name, None)
    elif nested := _hosts(trace).get(name):
        said = (
            f"{name} was not initialised. It was not even loaded. {nested} is nested in it, but to "
            "the JVM that is a class of its own, and using it is no use of the class around it."
        )
    elif name.startswith(("java.", "javax.", "jdk.", "sun.")):
        said = f"The program did not ask for {name}. The trace does not follow the JDK's classes."
    elif not _has_namesake(trace, name) and (named := naming.steps(trace, name, MOST)):
        return _not_initialized(trace, name, None, named)
    else:
        near = elsewhere.suggestion(trace, name)
        said = f"The program loaded no class of its own named {name}, so it initialised none. " + (
            f"Did you mean {near}?"
            if near
            else "A constant, or a type in a declaration, needs no class at run time."
        )
    return Figure([chain.picture(trace, f"Why {name}?", [Step(said, tone=GREY)])], words=[said])


def _has_namesake(trace: Trace, name: str) -> bool:
    """Whether what the source calls by this simple name may be a class that the trace knows."""
    simple = re.split("[.$]", name)[-1]
    return any(is_short_for(simple, other) for other in elsewhere.known_names(trace))


def _errors(trace: Trace, name: str, loader: int | None, own: Sequence[int]) -> Iterator[Figure]:
    """The errors about this class, or of this type, whether or not the program caught them."""
    chosen: dict[tuple[str, str | None], int] = {}
    for index in error_events(trace):
        event = trace.events[index]
        assert event.error is not None
        of_type = name in (event.error.type, words.simple(event.error.type))
        about = event.class_id in own or event.related in own
        if event.class_id is None and event.class_name == name:
            about = about or loader in (None, event.loader)
        if of_type or (about and event.stage is not Stage.REDEFINITION):
            # The later error tells of the earlier one as well.
            for cause in chain_of(event.error.cause):
                chosen.pop((cause.type, cause.message), None)
            key = event.error.type, event.error.message
            if event.stage is Stage.INITIALIZATION and not of_type:
                chosen["initialization", event.class_name] = index
            elif event.stage is Stage.INITIALIZATION:
                chosen.setdefault((event.error.type, event.class_name), index)
            else:
                chosen.setdefault(key, index)
    seen = set()
    for index in list(chosen.values())[:MOST]:
        found, error = errors.of_event(trace, index), trace.events[index].error
        if found and error and str(found) not in seen:
            seen.add(str(found))
            heading = words.error_name(error)
            caller = chain.lines(trace, _own_code(trace, index))
            text = [heading, *str(found).split("\n"), *caller]
            yield Figure(found.pictures, [heading, *found.prose, *caller[:1]], words=text)
