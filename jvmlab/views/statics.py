"""The `statics` view: each static field, from its prepared default through every write."""

from __future__ import annotations

from itertools import accumulate
from typing import NamedTuple

from jvmlab.classfile.descriptors import type_name
from jvmlab.trace.events import Event, Kind, Location
from jvmlab.trace.reasons import Detail
from jvmlab.trace.record import StaticInfo, Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import early_reads, words
from jvmlab.views.drawing.colors import AMBER, BLUE, GREEN, GREY, MUTED, Tone
from jvmlab.views.drawing.folding import Only, ends, filter_notes, matcher, patterns
from jvmlab.views.drawing.scene import Card, Picture, Row, Scene, Text

TITLE = "Static fields"
MOST_FIELDS, MOST_EXPLAINED = 24, 3


class _Value(NamedTuple):
    text: str
    origin: str
    tone: Tone
    write: int | None = None
    folded: bool = False  # it stands for several writes


def picture(trace: Trace, only: Only = None, class_id: int | None = None) -> Picture:
    line, wanted = timeline(trace), matcher(only)
    scene = Scene(TITLE, None, filter_notes(only))
    prepared = (trace.events[index].class_id for index in line.of_kind(Kind.PREPARE))
    fields = [
        (owner, field)
        for owner in dict.fromkeys(prepared)
        if owner is not None and class_id in (None, owner)
        for field in trace.classes[owner].statics
        if field.name != "$assertionsDisabled"
        and wanted(f"{trace.classes[owner].name}.{field.name}")
    ]
    if len(fields) > MOST_FIELDS:
        scene.notes.append(f"{len(fields) - MOST_FIELDS:,} of {len(fields):,} fields are folded.")
    histories = [(o, field, _history(trace, o, field)) for o, field in fields[:MOST_FIELDS]]
    if not histories:
        said = "No prepared class has a static field."
        said = "No prepared class has a matching static field." if patterns(only) else said
        said = (
            "This trace lacks the values of static fields. --engine model records them."
            if Detail.STATICS in trace.lacks
            else said
        )
        scene.add(Card([Row(Text(said, ink=MUTED))], GREY, dashed=True, at=(0, 0)))
        return Picture(scene, [said])

    # Writes are numbered across the fields, so that their order can be read off.
    writes = sorted(v.write for _, _, values in histories for v in values if v.write is not None)
    numbers = {write: number for number, write in enumerate(writes, 1)}
    grid: list[list[Card]] = []
    lines, previous = [], None
    for owner, field, values in histories:
        if owner != previous:
            previous, name = owner, words.class_label(trace, owner)
            grid.append([Card([Row(Text(words.clip(name, 44), 13, BLUE.ink, True, True))], None)])
            lines.append(name)
        kind = words.simple(type_name(field.descriptor)) if field.descriptor.strip("[") else ""
        head = [
            Text(words.clip(field.name, 28), code=True, bold=True),
            Text(words.clip(kind, 30), 10, MUTED),
        ]
        grid.append(
            [Card([Row(text) for text in head], None), *(_chip(v, numbers) for v in values)]
        )
        history = " -> ".join(f"{value.text} ({value.origin})" for value in values)
        lines.append(f"  {kind} {field.name}: {history}")
    shown = {(owner, field.name) for owner, field, _ in histories}
    reads = [i for i in line.of_kind(Kind.READ) if _field_of(trace.events[i]) in shown]
    scene.notes += (early_reads.sentence(trace, index) for index in reads[:MOST_EXPLAINED])
    _place(scene, grid)
    return Picture(scene, lines)


def _field_of(event: Event) -> tuple[int | None, str | None]:
    return event.class_id, event.member


def _history(trace: Trace, class_id: int, field: StaticInfo) -> list[_Value]:
    values = [_Value(field.default, "prepared", GREY)]
    if field.constant is not None:
        values.append(_Value(field.constant, "ConstantValue", GREEN))
    reads = (trace.events[index] for index in early_reads.of_class(trace, class_id))
    values += (_early_read(trace, read) for read in reads if read.member == field.name)
    writes = timeline(trace).writes(class_id, field.name)
    first, left_out, last = ends(writes, 2, 2)
    values += (_write(trace, index) for index in first)
    left_out += sum(trace.events[index].folded for index in writes)
    if left_out:
        values.append(_Value("…", words.count(left_out, "more write"), GREY, folded=True))
    return values + [_write(trace, index) for index in last]


def _write(trace: Trace, index: int) -> _Value:
    event = trace.events[index]
    if event.kind is Kind.CHANGE:  # it is noticed later, so its line is not known
        origin = "contents changed"
    elif event.at is None or event.folded:
        origin = "last value" if event.folded else "written"
    else:
        origin = _code(trace, event, event.at)
    return _Value(words.clip(event.text or "", 72), origin, BLUE, index)


def _early_read(trace: Trace, read: Event) -> _Value:
    where = _code(trace, read, read.at) if read.at else ""
    return _Value(read.text or "", words.joined("read too early", where), AMBER)


def _code(trace: Trace, event: Event, at: Location) -> str:
    owner = words.simple(trace.classes[at.class_id].name)
    method = at.method if at.class_id == event.class_id else f"{owner}.{at.method}"
    return words.joined(method, words.line_of(at))


def _chip(value: _Value, numbers: dict[int, int]) -> Card:
    rows = [Row(Text(part, code=True, bold=True)) for part in words.wrap(value.text, 24, 3)]
    if value.write is not None:
        rows[0] = rows[0]._replace(aside=Text(f"#{numbers[value.write]}", 10, BLUE.ink))
    origin = value.origin.split(", ", 1) if value.tone is AMBER else [value.origin]
    rows += (Row(Text(words.clip(part, 32), 10, MUTED)) for part in origin)
    return Card(rows, value.tone, dashed=value.folded)


def _place(scene: Scene, grid: list[list[Card]]) -> None:
    """A row with one card is a heading, which may run on over the columns."""
    rows = [row for row in grid if len(row) > 1]
    widths = [
        max(row[column].size[0] for row in rows if column < len(row))
        for column in range(max(map(len, rows)))
    ]
    lefts = list(accumulate((w + (26 if i else 10) for i, w in enumerate(widths)), initial=14))
    y = 0.0
    for row in grid:
        height = max(card.size[1] for card in row)
        if len(row) == 1:
            row[0].at = row[0].size[0] / 2, y + 6 + height / 2
            scene.add(row[0])
            y += height + 8
            continue
        for column, card in enumerate(row):
            card.room = widths[column]
            card.at = lefts[column] + widths[column] / 2, y + height / 2
            node = scene.add(card)
            if column > 1:
                scene.connect(node - 1, node)
        y += height + 8
