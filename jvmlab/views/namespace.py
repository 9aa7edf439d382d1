"""What one loader's box lists. Its rows are chosen once, and filled in for any position."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from typing import NamedTuple

from jvmlab.trace.events import Kind, State, Trigger
from jvmlab.trace.record import BOOTSTRAP, Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import redefinitions, words
from jvmlab.views.applications import fitted
from jvmlab.views.drawing.colors import AMBER, BLUE, FAINT, GREEN, INK, MUTED, RED, VIOLET
from jvmlab.views.drawing.folding import NO_PACKAGE, by_package
from jvmlab.views.drawing.scene import Row, Text

MARKS = {
    State.LOADED: ("○", MUTED),
    State.LINKED: ("◇", BLUE.ink),
    State.INITIALIZING: ("◐", AMBER.ink),
    State.INITIALIZED: ("●", GREEN.ink),
    State.ERRONEOUS: ("✕", RED.ink),
}
_STATE_ROOM = max(Text(state, 11, bold=True).width for state in MARKS)
_LINE = 40  # characters of names in a row
_MOST_OF_THE_JDK = 24
_BY_NAME = (Trigger.LOAD_CLASS, Trigger.FOR_NAME, Trigger.PYTHON)


class Line(NamedTuple):
    """A row, and its text form. Before `since` it is blank."""

    since: int
    at: Callable[[int], tuple[Row, str]]
    class_id: int | None = None


Member = tuple[int, int]  # a class, and the event from which it belongs to the namespace


def fixed(since: int, row: Row, text: str | None = None) -> Line:
    return Line(since, lambda position: (row, row.text.text if text is None else text))


def defined(
    trace: Trace, members: Sequence[Member], most: int, focus: Container[int], users: Container[int]
) -> list[Line]:
    """The program's own classes, in the order of their definition."""
    line = timeline(trace)
    if len(members) <= most:
        return [each for member in members for each in _class_and_changes(trace, *member)]

    def interest(member: Member) -> int:
        class_id = member[0]
        twin = len(line.definitions(trace.classes[class_id].name)) > 1
        notable = line.state(class_id) is State.ERRONEOUS or bool(
            line.of_class(class_id, Kind.REDEFINE)
        )
        return -(8 * (class_id in focus) + 4 * notable + 2 * twin + (class_id in users))

    ranked = sorted(members, key=interest)
    packages = by_package(members, lambda member: trace.classes[member[0]].name, most)
    named = ranked[: most - 1]
    if len(packages) > 1:
        named = [member for member in ranked[: most // 2] if interest(member)]
    in_order = sorted(named, key=lambda member: member[1])
    lines = [each for member in in_order for each in _class_and_changes(trace, *member)]
    for package, group in packages:
        if rest := [member for member in group if member not in named]:
            more = "… more" if package == NO_PACKAGE else f"… more in {package}"
            lines.append(_counted(more if len(rest) < len(group) else package, rest, INK))
    return lines


def _class_and_changes(trace: Trace, class_id: int, since: int) -> list[Line]:
    """What agents did to a class stands under it."""
    lines = [_class(trace, class_id, since)]
    if trace.classes[class_id].library or not redefinitions.history(trace, class_id):
        return lines

    def line_for(remark: redefinitions.Remark) -> Line:
        ink = RED.ink if remark.failed else VIOLET.ink
        room = max(Text(remark.at(remark.events[0] + 1), 11).width, Text(remark.at(None), 11).width)

        def at(position: int) -> tuple[Row, str]:
            said = remark.at(position)
            return Row(Text(said, 11, ink, room=room), Text("", 12), gap=1), f"  {said}"

        return Line(max(since, remark.events[0]), at)

    return [*lines, *map(line_for, redefinitions.remarks(trace, class_id))]


def _class(trace: Trace, class_id: int, since: int) -> Line:
    line, info = timeline(trace), trace.classes[class_id]
    name, twin_since = fitted(info.name, 46), _namesake_since(trace, class_id)
    twins = twin_since is not None
    room = Text(f"{name} ≠", 12, code=True).width * twins

    def at(position: int) -> tuple[Row, str]:
        state = line.state(class_id, position) or State.LOADED
        gone = line.unloaded(class_id, position)
        (mark, ink), word = (("–", FAINT), "unloaded") if gone else (MARKS[state], str(state))
        twin = twin_since is not None and twin_since < position
        text = Text(name + " ≠" * twin, 12, FAINT if gone else INK, True, twins, gone, room)
        aside = Text(word, 11, ink, room=_STATE_ROOM)
        row = Row(text, Text(mark, 12, ink), aside, AMBER.fill if twin else None, gap=1)
        return row, f"{info.name}: {word}" + " !=" * twin

    return Line(since, at, class_id)


def _namesake_since(trace: Trace, class_id: int) -> int | None:
    """The event from which both this class and another of its name are defined, if any is."""
    line = timeline(trace)
    others = [
        each for each in line.definitions(trace.classes[class_id].name)[:2] if each != class_id
    ]
    loads = (line.first(each, Kind.LOAD) or 0 for each in (class_id, *others[:1]))
    return max(loads) if others else None


def namesakes(trace: Trace, listed: Iterable[int]) -> tuple[int, Line] | None:
    """The one line that explains the mark on these classes, and the loader whose box has it."""
    line = timeline(trace)
    marked = [(since, c) for c in listed if (since := _namesake_since(trace, c)) is not None]
    if not marked:
        return None
    since, first = min(marked, key=lambda pair: (pair[0], -pair[1]))
    loader = trace.classes[first].loader
    names = {trace.classes[class_id].name for _, class_id in marked}
    others = {trace.classes[c].loader for name in names for c in line.definitions(name)} - {loader}
    note = "same name in other loaders, not the same class"
    if len(others) == 1:
        note = f"not the same class as in {words.clip_loader(trace.loaders[min(others)].name, 30)}"
    elif all(len(line.definitions(name)) == len(others) + 1 for name in names):
        note = f"same name in {len(others):,} other loaders, not the same class"
    row = Row(Text(note, 10, AMBER.ink), Text("≠", 12, AMBER.ink), fill=AMBER.fill)
    return loader, fixed(since, row, f"!= {note}")


def _counted(label: str, members: Iterable[Member], ink: str) -> Line:
    times = sorted(since for _, since in members)
    room = Text(words.count(len(times), "class"), 11).width

    def at(position: int) -> tuple[Row, str]:
        number = words.count(bisect_left(times, position), "class")
        text = Text(words.clip(label, 46), 11, ink, code=True)
        return Row(text, aside=Text(number, 11, MUTED, room=room)), f"{label}: {number}"

    return Line(times[0], at)


def _names(trace: Trace, prefix: str, members: Sequence[Member], ink: str, rows: int) -> list[Line]:
    """Simple names in alphabetical order, since the JDK's load order is not HotSpot's."""
    named = sorted((words.simple(trace.classes[c].name), since, c) for c, since in members)
    groups: list[list[tuple[str, int, int]]] = [[]]
    used = len(prefix)
    for entry in named:
        if groups[-1] and used + len(entry[0]) > _LINE:
            groups.append([])
            used = 2
        groups[-1].append(entry)
        used += len(entry[0]) + 2

    def make(lead: str, group: list[tuple[str, int, int]]) -> Line:
        def spell(position: int) -> str:
            names = ", ".join(name for name, since, _ in group if since < position)
            return words.clip(lead + names, 64)

        def at(position: int) -> tuple[Row, str]:
            room = Text(spell(len(trace.events) + 1), 11).width
            full = (trace.classes[c].name for _, since, c in group if since < position)
            return Row(Text(spell(position), 11, ink, room=room)), "  " + ", ".join(full)

        return Line(min(since for _, since, _ in group), at)

    shown = groups if len(groups) <= rows else groups[: rows - 1]
    lines = [make("   " if i and prefix else prefix, group) for i, group in enumerate(shown)]
    if rest := [(c, since) for group in groups[len(shown) :] for _, since, c in group]:
        lines.append(_counted("… more", rest, ink))
    return lines


def notable_in_jdk(trace: Trace) -> set[int]:
    """The JDK's classes that a run is about, and does not merely use.

    The program names one as a class, by a literal or in a request; or it has a part in a failure,
    takes a context loader, is redefined, has a namesake, or is not bootstrap's.
    """
    line, found = timeline(trace), set[int | None]()
    kinds = Kind.REQUEST, Kind.RESOLVE, Kind.FAIL, Kind.CONTEXT_LOADER, Kind.REDEFINE
    for index in line.of_kinds(*kinds):
        event = trace.events[index]
        if event.kind is Kind.REQUEST:
            found.add(line.found(index) if event.trigger in _BY_NAME else None)
        elif event.kind is not Kind.RESOLVE or (event.at and event.at.instruction[:3] == "ldc"):
            found |= {event.class_id, event.related}
    return {
        class_id
        for class_id, info in enumerate(trace.classes)
        if info.library
        if class_id in found or info.loader != BOOTSTRAP or len(line.definitions(info.name)) > 1
    }


def library(trace: Trace, members: Sequence[Member], notable: Container[int]) -> list[Line]:
    """The JDK's classes that the program asked for, by module: a count, or the notable by name."""
    modules = defaultdict(list)
    for member in members:
        module = trace.classes[member[0]].module if trace.layout == "modules" else None
        modules[f"module {module}" if module else "the JDK's"].append(member)
    named = {class_id for class_id, _ in members if class_id in notable}
    named = named if len(named) <= _MOST_OF_THE_JDK else set()
    ranked = sorted(modules, key=lambda module: (-len(modules[module]), module))
    lines, counted = [], []
    for module in ranked:
        packages = defaultdict(list)
        for member in modules[module]:
            if member[0] in named:
                packages[trace.classes[member[0]].name.rpartition(".")[0]].append(member)
        if not packages:
            counted.append(module)
            continue
        heading = Row(Text(words.clip(module), 11, INK, bold=True), gap=2)
        lines.append(fixed(min(since for _, since in modules[module]), heading, f"{module}:"))
        for package in sorted(packages):
            lines += _names(trace, f"{package}: " if package else "", packages[package], MUTED, 4)
        if rest := [member for member in modules[module] if member[0] not in named]:
            lines.append(_counted("… more", rest, MUTED))
    lines += (_counted(module, modules[module], MUTED) for module in counted[:4])
    rest = [member for module in counted[4:] for member in modules[module]]
    return lines + ([_counted("other modules", rest, MUTED)] if rest else [])


def initiated(
    trace: Trace, members: Sequence[Member], most: int, notable: Container[int]
) -> list[Line]:
    """Other loaders' classes that this one's name space holds as well."""
    if not members:
        return []
    heading = Row(Text("only initiated:", 10, FAINT), gap=4)
    lines = [fixed(min(since for _, since in members), heading)]
    own = [member for member in members if not trace.classes[member[0]].library]
    shown = own if len(own) <= most else own[: most - 1]
    for class_id, since in shown:
        name, origin = trace.classes[class_id].name, f"from {words.definer(trace, class_id)}"
        text = Text(fitted(name, 46), 11, FAINT, code=True)
        brief = words.clip_loader(words.definer(trace, class_id), 26)
        row = Row(text, aside=Text(f"from {brief}", 10, FAINT))
        lines.append(fixed(since, row, f"  {name}, {origin}")._replace(class_id=class_id))
    if len(own) > len(shown):
        lines.append(_counted("… more", own[len(shown) :], FAINT))
    jdk = [member for member in members if trace.classes[member[0]].library]
    named, label = [member for member in jdk if member[0] in notable], "the JDK's"
    distinct = {words.simple(trace.classes[class_id].name) for class_id, _ in named}
    if 0 < len(named) == len(distinct) <= 6:
        lines += _names(trace, "", named, FAINT, 2)
        jdk, label = [member for member in jdk if member not in named], "… more"
    return lines + ([_counted(label, jdk, FAINT)] if jdk else [])
