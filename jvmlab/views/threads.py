"""The `threads` view, with a lane a thread, and the picture of who waits for whom."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping

from jvmlab.trace.events import Event, Kind, Stage
from jvmlab.trace.reasons import Detail
from jvmlab.trace.record import Ending, Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import sentences, words
from jvmlab.views.applications import users_classes, with_initials
from jvmlab.views.drawing.colors import AMBER, BLUE, GREEN, GREY, INK, MUTED, PLAIN, RED, Tone
from jvmlab.views.drawing.folding import Only, ends, filter_notes, matcher
from jvmlab.views.drawing.lanes import Lanes
from jvmlab.views.drawing.scene import Card, Picture, Row, Scene, Text

TITLE = "Threads"
MOST_LANES, MOST_STEPS = 6, 48
STOPPED = (Ending.DEADLOCK, Ending.LIMIT, Ending.INTERRUPTED)
_SHOWN = (
    Kind.START,
    Kind.WAIT,
    Kind.RESUME,
    Kind.END,
    Kind.PRINT,
    Kind.FAIL,
    Kind.INITIALIZED,
    Kind.RACY_READ,
    Kind.RACY_WRITE,
)


def stuck(trace: Trace) -> dict[int, int]:
    """The threads that were waiting when the run was stopped, each with its `wait` event."""
    return timeline(trace).waiting() if trace.outcome.ending in STOPPED else {}


def picture(trace: Trace, only: Only = None) -> Picture:
    line, wanted = timeline(trace), matcher(only)
    scene = Scene(TITLE, notes=filter_notes(only))
    if Detail.WAITS in trace.lacks:
        scene.notes.append("This trace lacks the waits that came to an end.")
    begins = Kind.INITIALIZE if Detail.CAUSES in trace.lacks else Kind.DEMAND
    steps = [i for i in line.of_kinds(begins, *_SHOWN) if _is_shown(trace, trace.events[i])]
    if own := users_classes(trace):
        routine = (begins, Kind.INITIALIZED)
        events = trace.events
        steps = [i for i in steps if events[i].kind not in routine or events[i].class_id in own]
        scene.notes.append("Only the initialisers of classes whose source is known.")
    waiting = {} if trace.outcome.ending is Ending.RUNNING else line.waiting()
    active = sorted({0, *(trace.events[index].thread for index in steps)})
    active = [thread for thread in active if wanted(trace.threads[thread])] or [0]
    awaited = {trace.events[index].other_thread for index in waiting.values()}
    busy = {trace.events[index].thread for index in steps if trace.events[index].class_id in own}
    ranked = sorted(
        active, key=lambda each: (each not in awaited, each not in waiting, each not in busy)
    )
    lane = {thread: i for i, thread in enumerate(sorted(ranked[:MOST_LANES]))}
    if len(active) > len(lane):
        scene.notes.append(f"{len(active) - len(lane):,} of {len(active):,} threads are folded.")
    names = (words.clip(trace.threads[thread], 28) for thread in lane)
    lanes = Lanes([Card([Row(Text(name, 13, BLUE.ink, bold=True))], PLAIN) for name in names])

    steps = [index for index in steps if trace.events[index].thread in lane]
    steps, more_starts = _without_repeated_starts(trace, steps, lane)
    most = MOST_STEPS if len(steps) <= MOST_STEPS or len(lane) > 1 else MOST_STEPS // 2

    def drawn(index: int) -> str:
        return _step(trace, index, lanes, lane, waiting, more_starts[index])

    first, left_out, last = ends(steps, most - most // 3, most // 3)
    lines = list(map(drawn, first))
    if left_out:
        lines.append(f"… {words.count(left_out, 'step')} folded …")
        lanes.note(0, Card([Row(Text(lines[-1], 11, MUTED))], GREY, dashed=True), space=6)
    lines += map(drawn, last)
    for thread, classes in line.in_progress().items():
        if thread in lane and thread not in waiting and trace.outcome.ending in STOPPED:
            said = f"still initialising {words.class_label(trace, classes[-1])}"
            lanes.note(lane[thread], _card(RED, said, "when the run was stopped"))
            lines.append(f"[{trace.threads[thread]}] {said} when the run was stopped")
    lanes.draw(scene)
    return Picture(scene, lines)


def _without_repeated_starts(
    trace: Trace, steps: list[int], lane: Mapping[int, int]
) -> tuple[list[int], Counter[int]]:
    """Starts in a row of threads that have no lane become the first, with a count of the rest."""
    kept, more = list[int](), Counter[int]()
    starter = None
    for index in steps:
        event = trace.events[index]
        is_start = event.kind is Kind.START and event.other_thread not in lane
        if is_start and event.thread == starter:
            more[kept[-1]] += 1
        else:
            kept.append(index)
        starter = event.thread if is_start else None
    return kept, more


def _is_shown(trace: Trace, event: Event) -> bool:
    if event.kind is Kind.FAIL:
        return event.stage is Stage.INITIALIZATION
    if event.kind is Kind.PRINT:
        return event.member == "out" and bool(_printed(event).strip())
    return event.class_id is None or not trace.classes[event.class_id].library


def _printed(event: Event) -> str:
    """Without the line's end, and the codes that colour it in a terminal."""
    return re.sub(r"\x1b\[[0-9;]*m", "", event.text or "").rstrip("\r\n")


def _card(tone: Tone, said: str, detail: str = "") -> Card:
    said = " ".join(with_initials(word, 34) for word in with_initials(said, 56).split(" "))
    rows = [Row(Text(part, 11, INK)) for part in words.wrap(said, 34, 3)]
    rows += (Row(Text(part, 10, MUTED)) for part in words.wrap(detail, 38, 2) if part)
    return Card(rows, tone)


def _step(
    trace: Trace,
    index: int,
    lanes: Lanes,
    lane: Mapping[int, int],
    waiting: Mapping[int, int],
    more_starts: int,
) -> str:
    """Draw one event, and return its line of text."""
    event = trace.events[index]
    here, name = lane[event.thread], words.subject(trace, event)
    other = None if event.other_thread is None else lane.get(event.other_thread)
    tone, detail = GREY, ""
    match event.kind:
        case Kind.START if event.other_thread is not None:
            said = f"starts {trace.threads[event.other_thread]}"
            detail = f"and {words.count(more_starts, 'more thread')}" if more_starts else ""
        case Kind.DEMAND | Kind.INITIALIZE:
            tone, said = BLUE, f"begins to initialise {name}"
            if event.kind is Kind.DEMAND:
                at = None if words.for_subtype(event) else event.at
                detail = words.joined(words.use(trace, event), words.line_of(at))
        case Kind.INITIALIZED:
            tone, said = GREEN, f"{name} is initialised"
        case Kind.FAIL:
            tone, said = RED, f"finds {name} erroneous" if event.trigger else f"{name} fails"
            detail = words.simple(event.error.type) if event.error else ""
        case Kind.WAIT:
            last = waiting.get(event.thread) == index
            blocked = event.class_id is not None or trace.outcome.ending is Ending.DEADLOCK
            tone, said = RED if last and blocked else AMBER, sentences.waits_for(trace, event)
            detail = words.joined(words.line_of(event.at), "until the end" if last else "")
        case Kind.RACY_READ | Kind.RACY_WRITE:
            tone, said = RED, sentences.racy_access(event)
            detail = words.joined("data race", event.via, words.line_of(event.at))
        case Kind.PRINT:
            said = '"' + words.clip(_printed(event), 32) + '"'
            lanes.note(here, Card([Row(Text(said, 11, code=True), fill="#ffffff")], None))
            return f"[{trace.threads[event.thread]}] prints {said}"
        case Kind.END if event.error:
            tone, said = RED, f"dies of {words.simple(event.error.type)}"
        case _:
            said = "ends" if event.kind is Kind.END else "goes on"
    lanes.note(here, _card(tone, said, detail), to=other, ink=tone.ink)
    return f"[{trace.threads[event.thread]}] {said}" + (f" ({detail})" if detail else "")


def cycle(trace: Trace) -> list[int]:
    """Threads each of which waits for the next, and the last for the first."""
    waiting, seen = stuck(trace), set()
    for start in waiting:
        path: list[int] = []
        thread: int | None = start
        while thread is not None and thread in waiting and thread not in seen:
            seen.add(thread)
            path.append(thread)
            thread = trace.events[waiting[thread]].other_thread
        if thread is not None and thread in path:
            return path[path.index(thread) :]
    return []


def waits(trace: Trace) -> Picture:
    """Who waits for whom, at the end of a run that was stopped."""
    scene = Scene("Who waits for whom")
    waiting, in_progress, circle = stuck(trace), timeline(trace).in_progress(), cycle(trace)
    shown = list(dict.fromkeys([*circle, *waiting]))[: 2 * MOST_LANES]
    if len(waiting) > len(shown):
        scene.notes.append(f"{len(waiting) - len(shown):,} more waiting threads are folded.")
    awaited = (trace.events[waiting[thread]].other_thread for thread in shown)
    nodes = {}
    for thread in sorted({*shown, *(other for other in awaited if other is not None)}):
        rows = [Row(Text(words.clip(trace.threads[thread], 40), 13, bold=True), gap=2)]
        if classes := [words.class_label(trace, c) for c in in_progress.get(thread, ())[-3:]]:
            rows.append(Row(Text(words.clip(f"is initialising {words.listed(classes)}"), 11)))
        if thread in waiting:
            at = words.place(trace, trace.events[waiting[thread]].at)
            rows.append(Row(Text(words.clip(f"waits{at}"), 11, MUTED)))
        else:
            rows.append(Row(Text("was not waiting when the run was stopped", 11, MUTED)))
        tone = RED if thread in circle else AMBER if thread in waiting else BLUE
        nodes[thread] = scene.add(Card(rows, tone))
    lines = []
    for thread in shown:
        event = trace.events[waiting[thread]]
        said = sentences.waits_for(trace, event)
        lines.append(f"{trace.threads[thread]} {said}{words.place(trace, event.at)}.")
        ink = RED.ink if thread in circle else MUTED
        what = f"needs {words.subject(trace, event)}"
        if event.class_id is None:
            what = sentences.awaited(trace, event)
        label = Text(words.clip(what or "waits", 40), 11, ink)
        if event.other_thread is None:
            scene.cards[nodes[thread]].rows.append(Row(label))
        else:
            scene.connect(nodes[thread], nodes[event.other_thread], label, ink=ink)
    return Picture(scene, lines)
