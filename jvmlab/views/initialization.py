"""The `init` view: the classes in the order of their initialisers, each with its cause."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from jvmlab.trace.events import SUPERTYPES, Event, Kind, State, Trigger
from jvmlab.trace.queries import is_refusal
from jvmlab.trace.reasons import Detail
from jvmlab.trace.record import Ending, Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import redefinitions, words
from jvmlab.views.applications import OwnCode, fitted, users_classes
from jvmlab.views.drawing import tree
from jvmlab.views.drawing.colors import AMBER, BLUE, FAINT, GREY, INK, MUTED, RED, Tone
from jvmlab.views.drawing.folding import (
    Only,
    by_package,
    filter_notes,
    fold_tree,
    matcher,
    patterns,
)
from jvmlab.views.drawing.scene import Card, Picture, Row, Scene, Text
from jvmlab.views.drawing.tree import Branch
from jvmlab.views.why_not import why_not

TITLE = "Initialisation order"
MOST, DEEPEST = 24, 8  # classes drawn, and causes in a row
MOST_UNUSED = 10
MOST_LINES = 60  # of the text form

_Branches = dict[int | None, Branch]  # by class; None holds the roots


@dataclass
class _Entry:
    """One class, as the picture and the text show it."""

    name: str
    tone: Tone
    number: int | None = None
    cause: str = ""
    source: int | None = None  # the class that the arrow comes from
    remarks: list[str] = field(default_factory=list)

    def line(self) -> str:
        mark = "-" if self.number is None else f"{self.number}."
        remarks = f"  [{'; '.join(self.remarks)}]" if self.remarks else ""
        return f"{mark} {self.name}" + (f"  <- {self.cause}" if self.cause else "") + remarks

    def card(self, aside: Text | None = None) -> Card:
        unused = self.tone is GREY
        mark = str(self.number or ("✕" if self.tone is RED else "–"))
        name = Text(fitted(self.name, 44), 13, FAINT if unused else INK, True, not unused)
        rows = [Row(name, Text(mark, 16, self.tone.ink, bold=True), aside, gap=1)]
        ink = MUTED if unused else self.tone.ink
        for remark in self.remarks:
            rows += (Row(Text(line, 11, ink)) for line in words.wrap(remark, 40, 3))
        return Card(rows, self.tone, dashed=unused)


def picture(trace: Trace, only: Only = None) -> Picture:
    line, wanted = timeline(trace), matcher(only)
    scene = Scene(TITLE, notes=filter_notes(only))
    demands = {
        event.class_id: event
        for event in (trace.events[index] for index in line.of_kind(Kind.DEMAND))
        if event.class_id is not None and not trace.classes[event.class_id].library
        if wanted(trace.classes[event.class_id].name)
    }
    if Detail.CAUSES in trace.lacks or (line.numbers and not line.of_kind(Kind.DEMAND)):
        return _without_causes(trace, scene, only)

    # In a cycle, an initialiser runs while another class is being initialised.
    nested = (trace.classes[i] for i, demand in demands.items() if demand.cause is not None)
    if Detail.CYCLES in trace.lacks and any(info.has_initializer for info in nested):
        scene.notes.append("This trace may lack cycles between initialisers.")
    own_code = OwnCode(trace) if patterns(only) else None

    parents: dict[int, int | None] = {}
    for class_id, demand in demands.items():
        source = _source(trace, demand)
        parents[class_id] = source if source in parents else None
    failed = [class_id for class_id in demands if line.state(class_id) is State.ERRONEOUS]
    most = MOST if len(parents) <= MOST else MOST // 2
    own = users_classes(trace)
    required = (
        failed[:2] + failed[-4:] + [class_id for class_id in demands if class_id in own][:most]
    )
    kept = fold_tree(parents, required, parents, most=most, depth=DEEPEST, breadth=MOST)

    top = Branch(Card([]))
    branches: _Branches = {None: top}
    for class_id, parent in kept.shown.items():
        entry = _begun(trace, class_id, demands[class_id], own_code)
        cause = entry.cause
        if parent != entry.source and entry.source is not None:
            cause += f" (from {fitted(words.class_label(trace, entry.source), 40)})"
        relation = _relation(trace, parent, demands[class_id])
        branches[class_id] = Branch(entry.card(relation), _label(cause, INK))
        _attach(branches, parent, branches[class_id], relation)
    for parent, rest in kept.folded.items():
        folded = Branch(_folded(trace, rest), style="dotted")
        _attach(branches, parent, folded, _relation(trace, parent, demands[rest[0]]))
    if left_out := len(parents) - len(kept.shown):
        scene.notes.append(f"{left_out:,} of {len(parents):,} classes are folded.")

    in_order = sorted(demands, key=lambda class_id: line.numbers.get(class_id, len(trace.classes)))
    listed = set(sorted(in_order, key=lambda class_id: class_id not in own)[:MOST_LINES])
    lines = [_begun(trace, c, demands[c], own_code).line() for c in in_order if c in listed]
    if len(in_order) > MOST_LINES:
        lines.append(f"… and {words.count(len(in_order) - MOST_LINES, 'more class')}")
    lines += _cycles(trace, branches)
    lines += _unused(trace, branches, only)
    if not top.below:
        lines = [_nothing(only)]
        top.below.append(Branch(Card([Row(Text(lines[0], ink=MUTED))], GREY, dashed=True)))
    tree.draw(scene, top.below)
    return Picture(scene, lines)


def _nothing(only: Only) -> str:
    if patterns(only):
        return "No matching class of the program was initialised."
    return "No class of the program was initialised."


def _relation(trace: Trace, parent: int | None, demand: Event) -> Text | None:
    """Such as "superclass of Dog", if that is why the class was initialised and Dog is shown."""
    if parent is None or not words.for_subtype(demand) or parent != _source(trace, demand):
        return None
    subtype = words.clip(words.simple(trace.classes[parent].name), 28)
    return Text(f"{demand.trigger} of {subtype}", 11, INK)


def _attach(branches: _Branches, parent: int | None, branch: Branch, relation: Text | None) -> None:
    """A supertype shares the arrow of its class, and stands above it, since it comes first."""
    (branches[parent].above if relation else branches[parent].below).append(branch)


def _source(trace: Trace, demand: Event) -> int | None:
    if words.for_subtype(demand) and demand.cause is not None:
        return trace.events[demand.cause].class_id
    return demand.at.class_id if demand.at and demand.trigger is not Trigger.PYTHON else None


def _label(cause: str, ink: str) -> list[Text]:
    return [Text(line, 11, ink) for line in words.wrap(cause, 46, 3) if line]


def _begun(trace: Trace, class_id: int, demand: Event, own_code: OwnCode | None) -> _Entry:
    line = timeline(trace)
    cause = words.use(trace, demand)
    if not words.for_subtype(demand):
        thread = f"thread {trace.threads[demand.thread]}" if demand.thread else ""
        cause = words.joined(cause, words.line_of(demand.at), thread)
    name, number = words.class_label(trace, class_id), line.numbers.get(class_id)
    entry = _Entry(name, BLUE, number, cause, _source(trace, demand))
    failure = line.failure(class_id)
    if number is None:
        entry.tone = AMBER if failure is None else RED
        entry.remarks = [why_not(trace, trace.classes[class_id].name, class_id)[0].short]
    elif failure is not None:
        entry.tone = RED
        entry.remarks = [f"failed: {words.thrown(trace.events[failure].error)}"]
    elif line.state(class_id) is State.INITIALIZING:
        entry.tone = AMBER
        running = trace.outcome.ending is Ending.RUNNING
        entry.remarks = ["still initialising" if running else "never finished"]
    elif made := words.made_by_javac(trace, class_id):
        entry.remarks = [made]
    entry.remarks += (remark.at(None) for remark in redefinitions.remarks(trace, class_id))
    begun = line.first(class_id, Kind.INITIALIZE)
    if begun is not None and any(i > begun for i in line.of_class(class_id, Kind.REDEFINE)):
        entry.remarks.append("not initialised again")
    if own_code and (remark := own_code.remark(line.first(class_id, Kind.DEMAND))):
        entry.remarks.append(remark)
    return entry


def _folded(trace: Trace, classes: Sequence[int]) -> Card:
    line = timeline(trace)
    numbers = [line.numbers[class_id] for class_id in classes if class_id in line.numbers]
    rows = [Row(Text(f"… {words.count(len(classes), 'more class')}", 12, bold=True))]
    if numbers:
        span = f"from {min(numbers)} to {max(numbers)}" if numbers[1:] else str(numbers[0])
        rows.append(Row(Text(f"numbered {span}", 11, MUTED)))
    return Card(rows, BLUE, dashed=True)


def _cycles(trace: Trace, branches: _Branches) -> list[str]:
    """Each use of a class from another, while its own initialisation was under way."""
    lines: list[str] = []
    seen = set()
    for index in timeline(trace).of_kind(Kind.REENTER):
        event = trace.events[index]
        user = _source(trace, event)
        if user is None or user == event.class_id or (user, event.class_id) in seen:
            continue
        if user in branches and len(lines) < MOST_UNUSED:
            seen.add((user, event.class_id))
            cause, name = words.use(trace, event), words.subject(trace, event)
            if event.trigger not in SUPERTYPES:
                cause = words.joined(cause, words.line_of(event.at))
            relation, mark = _relation(trace, user, event), Text("↺", 14, AMBER.ink)
            rows = [Row(Text(fitted(name, 44), 13, code=True), mark, relation, gap=1)]
            rows.append(Row(Text("still initialising: used as it is", 11, AMBER.ink)))
            again = Branch(Card(rows, AMBER, dashed=True), _label(cause, AMBER.ink), AMBER.ink)
            _attach(branches, user, again, relation)
            where = words.class_label(trace, user)
            lines.append(f"cycle: {where} uses {name}, which is still initialising ({cause})")
    return lines


def _never_begun(trace: Trace, only: Only) -> list[tuple[str, int | None]]:
    """Classes that failed to load, then those loaded, then those that running code names."""
    line, wanted = timeline(trace), matcher(only)
    failures = (trace.events[index] for index in line.of_kind(Kind.FAIL))
    names = [e.class_name for e in failures if e.class_name and e.stage and e.class_id is None]
    answers = (trace.events[index] for index in line.of_kind(Kind.ANSWER))
    names += (e.class_name for e in answers if e.class_name and is_refusal(e))
    named = [mention.name for mention in trace.mentions if mention.by in line.numbers]
    found: list[tuple[str, int | None]] = [(n, None) for n in names if not line.definitions(n)]
    found += (
        (info.name, class_id)
        for class_id, info in enumerate(trace.classes)
        if not info.library and line.state(class_id) in (State.LOADED, State.LINKED)
    )
    found += ((name, None) for name in named if not line.definitions(name))
    return [pair for pair in dict.fromkeys(found) if wanted(pair[0])]


def _unused(trace: Trace, branches: _Branches, only: Only) -> list[str]:
    unused = _never_begun(trace, only)
    lines = ["Not initialised:"] if unused else []
    shown = unused[:MOST_UNUSED]
    if len(unused) > MOST_UNUSED and (own := users_classes(trace)):
        shown = [pair for pair in unused if pair[1] is None or pair[1] in own][:MOST_UNUSED]
    # Supertypes are defined first, and hang from the classes that had them loaded.
    added: list[tuple[int | None, int | None, Branch]] = []
    for name, class_id in shown:
        found = why_not(trace, name, class_id)
        label = name if class_id is None else words.class_label(trace, class_id)
        entry = _Entry(label, GREY, remarks=[reason.short for reason in found[:2]])
        if found and found[0].error:
            entry.tone, entry.remarks = RED, [found[0].short, words.error_name(found[0].error)]
        lines.append(f"- {label}: {'; '.join(entry.remarks)}")
        at_line = _label(words.line_of(found[0].at) if found else "", FAINT)
        branch = Branch(entry.card(), at_line, FAINT, "dashed")
        added.append((class_id, found[0].by if found else None, branch))
    parents = []
    for class_id, by, branch in reversed(added):
        parents.append(branches.get(by, branches[None]))
        if class_id is not None:
            branches[class_id] = branch
    for (_, _, branch), parent in zip(added, reversed(parents), strict=True):
        parent.below.append(branch)
    if len(unused) > len(shown):
        more = f"… {words.count(len(unused) - len(shown), 'more class')} not initialised"
        branches[None].below.append(Branch(Card([Row(Text(more, 12, MUTED))], GREY, dashed=True)))
        lines.append(more)
    return lines


def _without_causes(trace: Trace, scene: Scene, only: Only) -> Picture:
    """For a trace from `--no-rewrite`, or an old one from HotSpot."""
    line, wanted = timeline(trace), matcher(only)
    order = [class_id for class_id in line.numbers if wanted(trace.classes[class_id].name)]
    rows, lines = [], []
    for class_id in order[: MOST if len(order) <= MOST else MOST // 2]:
        failure = line.failure(class_id)
        entry = _Entry(words.class_label(trace, class_id), BLUE, line.numbers[class_id])
        if failure is not None:
            entry.tone, entry.remarks = (
                RED,
                [f"failed: {words.thrown(trace.events[failure].error)}"],
            )
        rows += entry.card().rows
        lines.append(entry.line())
    if rest := order[len(lines) :]:
        lines.append(f"… then {words.count(len(rest), 'more class')}:")
        rows.append(Row(Text(lines[-1], 12, bold=True), gap=6))
        for package, members in by_package(rest, lambda c: trace.classes[c].name, 10):
            number = words.count(len(members), "class")
            rows.append(
                Row(Text(words.clip(package, 44), code=True), aside=Text(number, 11, MUTED))
            )
            lines.append(f"  {package}: {number}")
        scene.notes.append(f"{len(rest):,} of {len(order):,} classes are folded.")
    if not rows:
        lines = [_nothing(only)]
        rows = [Row(Text(lines[0], ink=MUTED))]
    scene.add(Card(rows, BLUE))
    scene.notes.append("This trace has the order, and lacks the causes.")
    unused = _never_begun(trace, only)
    if unused:
        names = [name for name, _ in unused]
        lines.append(f"Loaded, not initialised: {words.listed(names, 8)}")
        rows = [Row(Text(part, 11, MUTED)) for part in words.wrap(lines[-1], 48)]
        scene.connect(0, scene.add(Card(rows, GREY, dashed=True)), style="invis")
    return Picture(scene, lines)
