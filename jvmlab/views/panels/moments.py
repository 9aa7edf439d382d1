"""The step-through's picture of one event: all that is true after it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from jvmlab.trace.events import Kind, Location, Stage
from jvmlab.trace.queries import source_file_at
from jvmlab.trace.reasons import Detail
from jvmlab.trace.record import Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import sentences, words
from jvmlab.views.drawing.colors import AMBER, BLUE, FAINT, GREEN, GREY, MUTED, RED, VIOLET
from jvmlab.views.drawing.folding import Only
from jvmlab.views.panels import markup
from jvmlab.views.panels.loader_boxes import LoaderBoxes
from jvmlab.views.panels.markup import Caption, Markup, Part, remark, row, span
from jvmlab.views.panels.principles import principle
from jvmlab.views.panels.theme import MARKED

_MOST_FIELDS, _MOST_THREADS, _MOST_OUTPUT, _MOST_NESTED, _MOST_BEGUN = 16, 4, 5, 4, 16
_OUTPUT_ROWS = 3  # the rest scrolls
_LOADING, _LINKING = ("loading", BLUE), ("linking", VIOLET)
_INITIALIZATION, _RUNNING = ("initialisation", AMBER), ("running", GREEN)
_PHASES = {
    **dict.fromkeys((Kind.REQUEST, Kind.SEARCH, Kind.SHORTCUT, Kind.STEP, Kind.ANSWER), _LOADING),
    **dict.fromkeys((Kind.LOAD, Kind.INITIATE, Kind.CONTEXT_LOADER), _LOADING),
    **dict.fromkeys((Kind.VERIFY, Kind.PREPARE, Kind.RESOLVE), _LINKING),
    **dict.fromkeys((Kind.DEMAND, Kind.INITIALIZE, Kind.INITIALIZED), _INITIALIZATION),
    **dict.fromkeys((Kind.REENTER, Kind.READ), _INITIALIZATION),
    Kind.TRANSFORM: ("transformation", VIOLET),
    Kind.REDEFINE: ("redefinition", VIOLET),
    Kind.UNLOAD: ("unloading", GREY),
    Kind.FAIL: ("failure", RED),
}
_WRITES = (Kind.WRITE, Kind.CHANGE)


class Moment(NamedTuple):
    """One step's picture, in its parts."""

    caption: Caption
    file: str
    line: int | None
    below: Part  # the source
    beside: Part


class Moments:
    """Made once for a trace. Drawing a moment then takes no longer in a longer trace."""

    def __init__(self, trace: Trace, only: Only = None) -> None:
        self._trace, self._line = trace, timeline(trace)
        self.loaders = LoaderBoxes(trace, only)
        self._fields = [
            (class_id, field.name)
            for index in self._line.of_kind(Kind.PREPARE)
            if (class_id := trace.events[index].class_id) is not None
            for field in trace.classes[class_id].statics
        ]
        self._places = {field: place for place, field in enumerate(self._fields)}
        self._changes = self._line.of_kinds(Kind.PREPARE, *_WRITES)
        self._located = [index for index, event in enumerate(trace.events) if event.at]
        self._order = list(self._line.numbers)
        self._begun = [self._line.of_class(i, Kind.INITIALIZE)[0] for i in self._order]
        self._thread_rows = min(_MOST_THREADS, len(trace.threads))
        self.output_rows = max(1, min(_OUTPUT_ROWS, len(self._last_lines(len(trace.events)))))
        # Most events change few of the parts.
        self._instruction = lru_cache(256)(self._draw_instruction)
        self._statics = lru_cache(4)(self._draw_statics)
        self._field = lru_cache(256)(self._draw_field)
        self._output = lru_cache(4)(self._draw_output)

    def caption(self, index: int) -> Caption:
        trace, event = self._trace, self._trace.events[index]
        label, tone = _PHASES.get(event.kind, _RUNNING)
        if event.kind is Kind.VERIFY and event.stage in (Stage.FORMAT, Stage.METADATA):
            label, tone = _LOADING  # these two stages are part of defining a class
        elif event.error and event.kind is Kind.END:
            label, tone = _PHASES[Kind.FAIL]
        elif event.kind in _WRITES and event.thread in self._line.in_progress(index):
            label, tone = _INITIALIZATION
        notes: list[str | None] = [principle(trace, index)]
        if index == len(trace.events) - 1:
            notes.append("This is the last step.")
            if trace.outcome.message:
                label, tone = trace.outcome.ending, RED
                notes.append(trace.outcome.message.partition("\n")[0])
            if trace.dropped:
                notes.append(f"The trace was full, and lacks {trace.dropped:,} events.")
        return Caption(
            label, tone, sentences.sentence(trace, index), "  ".join(filter(None, notes))
        )

    def after(self, index: int, secret: bool = False) -> Moment:
        """A `secret` picture shows nothing of a class whose initialiser has not begun."""
        return self._draw(index, index + 1, self.caption(index), secret)

    def before(self, index: int, caption: Caption) -> Moment:
        """The secret picture just before an event."""
        return self._draw(index, index, caption, True)

    def begun(self, position: int) -> Sequence[int]:
        """The classes whose initialisers have begun, in order."""
        return self._order[: bisect_left(self._begun, position)]

    def _has_begun(self, class_id: int, position: int) -> bool:
        return self._line.first(class_id, Kind.INITIALIZE, position) is not None

    def _draw(self, index: int, position: int, caption: Caption, secret: bool) -> Moment:
        trace, event = self._trace, self._trace.events[index]
        if len(trace.threads) > 1:
            caption = caption._replace(label=f"{caption.label} · {trace.threads[event.thread]}")
        kind = event.kind if position > index else None
        instruction = self._instruction(event.at, event.via)
        output = self._output(_after(self._line.of_kind(Kind.PRINT), position), kind is Kind.PRINT)
        changed = position if secret else _after(self._changes, position)
        statics = self._statics(changed, kind in (Kind.PREPARE, *_WRITES), secret)
        threads = self._threads(position, secret)
        classes = self._so_far(position) if secret else self.loaders.at(position)
        columns = (
            markup.column(1, statics.markup, threads.markup),
            markup.column(1, classes.markup),
        )
        return Moment(
            caption,
            self._file(index),
            event.at.line if event.at else None,
            Part((instruction.markup, output.markup), (*instruction.lines, *output.lines)),
            Part(columns, (*statics.lines, *threads.lines, *classes.lines)),
        )

    def _file(self, index: int) -> str:
        """That of the instruction; failing that, of the last one, or of the main class."""
        trace, count = self._trace, bisect_left(self._located, index + 1)
        if count and (at := trace.events[self._located[count - 1]].at):
            return source_file_at(trace, at) or trace.classes[at.class_id].name
        for class_id in self._line.definitions(trace.main_class or ""):
            return self._file_of(class_id)
        return next(iter(trace.sources), "")

    def _file_of(self, class_id: int) -> str:
        info = self._trace.classes[class_id]
        return info.source_file or info.name

    def _draw_instruction(self, at: Location | None, via: str | None) -> Part:
        if at is None:
            where = "No instruction of the program is running."
            if Detail.RESOLUTIONS in self._trace.lacks:
                where = "This trace has no instruction for this event."
            return Part(markup.joined(markup.div("j-box j-fixed", remark(where), row())), ())
        what = f"{at.instruction} {at.operand}".strip()
        where = f"at offset {at.offset}{words.place(self._trace, at)}"
        where += f", inside {via}" if via else ""
        drawn = markup.div("j-box j-fixed", row(span(what, bold=True), tip=what), remark(where))
        return Part(markup.joined(drawn), (f"  {what}, {where}",))

    def _draw_statics(self, position: int, marks: bool, secret: bool) -> Part:
        trace, line = self._trace, self._line
        latest = trace.events[position - 1] if marks else None
        parts = []
        for class_id, name in self._field_page(position, secret):
            value, change = line.static(class_id, name, position), ""
            if value is None or (secret and not self._has_begun(class_id, position)):
                continue
            if latest and latest.class_id == class_id:
                if latest.kind is Kind.PREPARE:
                    change = "prepared"
                elif latest.member == name:
                    change = f"was {line.static(class_id, name, position - 1)}"
            parts.append(self._field(class_id, name, value, change))
        rows = [part.markup for part in parts] or [remark("none yet" if self._fields else "none")]
        many = len(self._fields) > _MOST_FIELDS
        aside = f"of {len(self._fields):,}, those near the last change" if many else ""
        lines = [text for part in parts for text in part.lines]
        return markup.titled("Static fields", rows, lines, aside=aside)

    def _draw_field(self, class_id: int, name: str, value: str, change: str) -> Part:
        label = f"{words.class_label(self._trace, class_id)}.{name}"
        drawn = span(f"{words.clip(label, 44)} = ", MUTED) + span(value, bold=bool(change))
        if not change:
            return Part(markup.wrapping(drawn), (f"{label} = {value}",))
        drawn += span(f" ← {change}", AMBER.ink)
        drawn = markup.wrapping(drawn, MARKED.fill, look="j-code j-now")
        return Part(drawn, (f"{label} = {value}  ← {change}",))

    def _field_page(self, position: int, secret: bool) -> list[tuple[int, str]]:
        if len(self._fields) <= _MOST_FIELDS:
            return self._fields
        count, place = bisect_left(self._changes, position), 0
        for index in reversed(self._changes[max(0, count - 200) : count]):
            event = self._trace.events[index]
            if event.class_id is None or (secret and not self._has_begun(event.class_id, position)):
                continue
            if fields := self._trace.classes[event.class_id].statics:
                place = self._places.get((event.class_id, event.member or fields[0].name), 0)
                break
        start = place - place % _MOST_FIELDS
        return self._fields[start : start + _MOST_FIELDS]

    def _threads(self, position: int, secret: bool) -> Part:
        trace = self._trace
        stacks, waiting = self._line.in_progress(position), self._line.waiting(position)
        if secret:
            known = ((t, [i for i in stacks[t] if self._has_begun(i, position)]) for t in stacks)
            stacks, waiting = {thread: stack for thread, stack in known if stack}, {}
        current = trace.events[max(0, position - 1)].thread
        stuck = {t for t, index in waiting.items() if trace.events[index].class_id is not None}
        busy = sorted({*stacks, *stuck}, key=lambda thread: (thread != current, thread))
        rows, lines = [], []
        shown = busy if len(busy) <= _MOST_THREADS else busy[: _MOST_THREADS - 1]
        for thread in sorted(shown):
            stack = stacks.get(thread, [])
            names = [words.class_label(trace, class_id) for class_id in stack[-_MOST_NESTED:]]
            names[:0] = [f"{len(stack) - len(names):,} more"] * (len(stack) > len(names))
            wait = trace.events[waiting[thread]] if thread in waiting else None
            waits = sentences.waits_for(trace, wait) if wait else ""
            said = f"{trace.threads[thread]}: {words.joined(' → '.join(names), waits)}"
            brief = f"waits for {words.subject(trace, wait)}" if wait and thread in stuck else waits
            chips = span(" → ", MUTED).join(markup.chip(name, AMBER) for name in names)
            drawn = span(f"{trace.threads[thread]}:  ", MUTED) + chips + span(f"  {brief}", RED.ink)
            rows.append(markup.wrapping(drawn, look=""))
            lines.append(said)
        if len(busy) > len(shown):
            rows.append(remark(f"… {words.count(len(busy) - len(shown), 'more thread')}"))
        if Detail.CAUSES in trace.lacks:
            rows, lines = [remark("This trace lacks that.")], []
        height = self._thread_rows + 1
        return markup.titled("Initialisers in progress", rows or [remark("none")], lines, height)

    def _so_far(self, position: int) -> Part:
        count = bisect_left(self._begun, position)
        lines = [
            f"{number + 1}. {words.class_label(self._trace, self._order[number])}"
            for number in range(max(0, count - _MOST_BEGUN), count)
        ]
        rows = [row(span(line)) for line in lines] or [remark("none yet")]
        return markup.titled("The order so far", rows, lines)

    def _last_lines(self, position: int) -> list[tuple[str, str]]:
        """Of the output, each with its stream. One may have been printed in several pieces."""
        lines: list[tuple[str, str]] = []
        for stream, text in self._line.output(position, last=20 * _MOST_OUTPUT):
            for piece in text[-2000:].splitlines(keepends=True):
                if lines and lines[-1][0] == stream and not lines[-1][1].endswith("\n"):
                    piece = lines.pop()[1] + piece
                lines.append((stream, piece))
        return [(s, t.rstrip("\r\n").expandtabs()[:400]) for s, t in lines[-_MOST_OUTPUT:]]

    def _draw_output(self, position: int, new: bool) -> Part:
        return output_box(self._last_lines(position), new, self.output_rows)


def output_box(lines: Sequence[tuple[str, str]], new: bool, height: int) -> Part:
    """Each line comes with its stream. The last is marked if it is `new`."""
    rows: list[Markup] = []
    for number, (stream, text) in enumerate(lines, 1):
        drawn = span("err ", FAINT) + span(text, RED.ink) if stream == "err" else span(text)
        last = number == len(lines)
        fill, aside = (MARKED.fill, span("← new", AMBER.ink)) if new and last else (None, "")
        rows.append(row(drawn, fill, aside=aside, look="j-code" + " j-now" * last, tip=text))
    texts = [text for _, text in lines]
    return markup.titled("Output", rows or [remark("nothing yet")], texts, height)


def _after(indices: Sequence[int], position: int) -> int:
    """The position just after the last of these events that has happened."""
    count = bisect_left(indices, position)
    return indices[count - 1] + 1 if count else 0
