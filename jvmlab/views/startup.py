"""The `startup` view: loads and initialisers as a tree, by the time that they took."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from jvmlab.trace.events import Event, Kind
from jvmlab.trace.queries import asker, name_in
from jvmlab.trace.record import Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import words
from jvmlab.views.applications import fitted, with_initials
from jvmlab.views.drawing import tree
from jvmlab.views.drawing.colors import BLUE, GREY, MUTED, PLAIN, RED, Tone
from jvmlab.views.drawing.folding import Only, filter_notes, matcher, patterns
from jvmlab.views.drawing.scene import Card, Picture, Row, Scene, Text
from jvmlab.views.drawing.tree import Branch

TITLE = "Start-up time"
MOST, DEEPEST = 14, 6  # steps drawn, and levels of them
MOST_ORIGINS = 6
_LEAST_SHARE = 0.03  # of the step above it, for a step to be drawn
_NEGLIGIBLE = 0.005  # of all steps together
_NO_TIMES = "This trace has no times. A run with --engine hotspot records them."


@dataclass(eq=False)
class Step:
    """One load, with its delegation, or one initialisation. Times are in microseconds."""

    event: Event  # its request or demand
    start: int
    end: int
    last: Event | None  # its answer, `initialized` or `fail`, unless the run ended first
    parent: Step | None
    inner: list[Step] = field(default_factory=list)

    @property
    def total(self) -> int:
        return self.end - self.start

    @property
    def own(self) -> int:
        return max(0, self.total - sum(step.total for step in self.inner))

    @property
    def class_id(self) -> int | None:
        is_load = self.event.kind is Kind.REQUEST
        return (self.last.class_id if self.last else None) if is_load else self.event.class_id


def steps_of(trace: Trace) -> list[Step]:
    """In the order of their starts."""
    line, events = timeline(trace), trace.events
    latest = max((event.time or 0 for event in events), default=0)
    steps: list[Step] = []
    inside: dict[int | None, Step | None] = {}  # the step that each open event is, or is part of
    for index in line.of_kinds(Kind.REQUEST, Kind.DEMAND, Kind.VERIFY):
        event = events[index]
        parent = inside[index] = inside.get(event.cause)
        if event.time is None or event.kind is Kind.VERIFY:
            continue
        if event.kind is Kind.REQUEST:
            if asker(trace, event) is not None:
                continue
            last = line.answer(index)
        else:
            assert event.class_id is not None
            last = line.first(event.class_id, Kind.INITIALIZED) or line.failure(event.class_id)
        if last is None and trace.dropped:  # its end may have been left out
            continue
        end = max(event.time, latest if last is None else events[last].time or 0)
        inside[index] = step = Step(event, event.time, end, events[last] if last else None, parent)
        steps.append(step)
        if parent:
            parent.inner.append(step)
    return steps


def picture(trace: Trace, only: Only = None) -> Picture:
    scene, steps = Scene(TITLE, None, filter_notes(only)), steps_of(trace)
    roots, counted = _chosen(trace, steps, only)
    if not roots:
        said = "No class that matches was loaded." if steps and patterns(only) else _NO_TIMES
        scene.add(Card([Row(Text(said, ink=MUTED))], GREY, dashed=True, at=(0, 0)))
        return Picture(scene, [said])
    lines = [f"{'total':>9} {'own':>9}"]
    branches = _branches(trace, roots, _slowest(roots), lines, 0)
    branches.append(Branch(_by_origin(trace, counted, lines)))
    room = max(branch.card.size[0] for branch in branches)
    for branch in branches:
        branch.card.room = room
    tree.draw(scene, branches)
    if not patterns(only):
        scene.notes += _summary(trace, roots)
    scene.notes.append("Own time leaves out that of the steps inside.")
    if trace.dropped:
        scene.notes.append(f"The trace was full, and lacks {trace.dropped:,} events.")
    return Picture(scene, lines)


def _chosen(trace: Trace, steps: list[Step], only: Only) -> tuple[list[Step], list[Step]]:
    """The outermost steps whose classes match, and those with all the steps inside them."""
    wanted = matcher(only)
    roots, counted = [], dict[Step | None, None]()
    for step in steps:
        if step.parent in counted:
            counted[step] = None
        elif wanted(name_in(trace, step.event)):
            roots.append(step)
            counted[step] = None
    return roots, [step for step in counted if step]


def _slowest(roots: list[Step]) -> set[Step]:
    """No step is slower than the one that it is inside, so these form a tree."""
    candidates, level = list(roots), roots
    for _ in range(DEEPEST - 1):
        level = [s for up in level for s in up.inner if s.total >= _LEAST_SHARE * up.total]
        candidates += level
    least = _NEGLIGIBLE * sum(step.total for step in roots)
    candidates = [step for step in candidates if step.total >= least] or candidates
    return set(sorted(candidates, key=lambda step: -step.total)[:MOST])


def _branches(
    trace: Trace, steps: Sequence[Step], shown: set[Step], lines: list[str], depth: int
) -> list[Branch]:
    branches, indent = [], "  " * depth
    for step in sorted((step for step in steps if step in shown), key=lambda step: -step.total):
        name, (what, tone) = words.spelt(name_in(trace, step.event)), _what(trace, step)
        where = words.place(trace, step.event.at).strip()
        said = words.joined(what, where)
        lines.append(f"{_time(step.total):>9} {_time(step.own):>9}  {indent}{name}  [{said}]")
        total = Text(_time(step.total), 13, tone.ink, bold=True)
        rows = [
            Row(Text(fitted(name, 52), 12, code=True, bold=True), aside=total),
            Row(Text(words.clip(what, 64), 11, tone.ink), aside=Text(f"own {_time(step.own)}", 10)),
        ]
        rows += [Row(Text(fitted(where, 72), 10, MUTED))] if where else []
        inner = _branches(trace, step.inner, shown, lines, depth + 1)
        branches.append(Branch(Card(rows, tone), ink=MUTED, below=inner))
    rest = [step for step in steps if step not in shown]
    if rest and (branches or not depth):
        more, took = words.count(len(rest), "quicker step"), _time(sum(s.total for s in rest))
        lines.append(f"{took:>9} {'':>9}  {indent}… {more}")
        row = Row(Text(f"… {more}", 12, MUTED), aside=Text(took, 12, MUTED, bold=True))
        branches.append(Branch(Card([row], GREY, dashed=True), ink=MUTED, style="dotted"))
    return branches


def _what(trace: Trace, step: Step) -> tuple[str, Tone]:
    loader = words.loader_name(trace, step.event.loader)
    if step.event.kind is Kind.DEMAND:
        if step.last is None:
            return "initialisation, which did not end", RED
        failed = step.last.kind is Kind.FAIL
        return ("initialisation, which failed", RED) if failed else ("initialisation", BLUE)
    if step.last is None:
        return f"request to {loader}, which did not end", RED
    if step.class_id is None:
        return f"request to {loader}, which found nothing", GREY
    return f"load from {_origin(trace, step)}", PLAIN


def _origin(trace: Trace, step: Step) -> str:
    if step.class_id is None:
        return "requests that found nothing"
    info = trace.classes[step.class_id]
    if info.origin and not info.library:
        return words.short_path(trace, info.origin)
    return "the JDK" if info.library else f"loader {words.definer(trace, step.class_id)}"


def _by_origin(trace: Trace, steps: list[Step], lines: list[str]) -> Card:
    """Thousands of quick steps can outweigh the slowest one."""
    times: Counter[str] = Counter()
    names = defaultdict(set)
    origins: dict[int | None, str] = {}
    for step in steps:
        if step.class_id not in origins:
            origins[step.class_id] = _origin(trace, step)
        times[origins[step.class_id]] += step.own
        names[origins[step.class_id]].add(step.event.class_name)
    heading = "Own time, by jar or folder"
    rows = [Row(Text(heading, 12, bold=True), gap=4)]
    lines.append(f"{heading}:")
    table = [
        (f"{origin} ({words.count(len(names[origin]), 'class')})", time)
        for origin, time in times.most_common()
    ]
    if len(rest := table[MOST_ORIGINS:]) > 1:
        table[MOST_ORIGINS:] = [(f"… {len(rest):,} more", sum(time for _, time in rest))]
    for said, time in table:
        rows.append(Row(Text(said, 11), aside=Text(_time(time), 11, bold=True)))
        lines.append(f"{'':>9} {_time(time):>9}  {said}")
    return Card(rows)


def _summary(trace: Trace, roots: list[Step]) -> list[str]:
    """How much of the time the steps explain, and the longest stretch that they do not."""
    ordered = sorted(roots, key=lambda step: step.start)
    busy, latest = ordered[0].total, ordered[0]
    pause, before = 0, latest
    for step in ordered[1:]:
        if step.start - latest.end > pause:
            pause, before = step.start - latest.end, latest
        busy += max(0, step.end - max(step.start, latest.end))
        latest = max(latest, step, key=lambda step: step.end)
    notes = [f"Classes were loading or initialising for {_time(busy)} of {_time(latest.end)}."]
    if ordered[0].start > latest.end / 10:
        notes.append(f"The JVM and its agents took {_time(ordered[0].start)} to start.")
    if pause > latest.end / 10:
        name, place = name_in(trace, before.event), words.place(trace, before.event.at)
        said = f"The longest time with neither was {_time(pause)}, after {name} was needed{place}."
        notes.append(with_initials(said, 128))
    return notes


def _time(microseconds: int) -> str:
    if microseconds >= 999_500:
        return f"{microseconds / 1e6:,.2f} s"
    return f"{microseconds / 1e3:.{0 if microseconds >= 9_950 else 1}f} ms"
