"""The `loaders` view as HTML, for the step-through, which cannot wait for Graphviz at each step."""

from __future__ import annotations

from bisect import bisect_left
from functools import lru_cache

from jvmlab.trace.events import Kind
from jvmlab.trace.record import Trace
from jvmlab.views.drawing.colors import AMBER, BLUE
from jvmlab.views.drawing.folding import Only
from jvmlab.views.drawing.scene import Picture, Row, Text
from jvmlab.views.loaders import Namespaces
from jvmlab.views.panels import markup
from jvmlab.views.panels.markup import Markup, Part, span

_CHANGES = {
    *(Kind.LOAD, Kind.INITIATE, Kind.UNLOAD, Kind.CONTEXT_LOADER, Kind.PREPARE, Kind.DEMAND),
    *(Kind.INITIALIZE, Kind.INITIALIZED, Kind.FAIL, Kind.TRANSFORM, Kind.REDEFINE),
}
_INDENT = 6  # pixels for each ancestor


class LoaderBoxes:
    def __init__(self, trace: Trace, only: Only) -> None:
        self._trace, self.namespaces = trace, Namespaces(trace, only)
        self._drawn: dict[tuple[int, int | None, int | None], Part] = {}
        self._changes: list[int] = []  # the events after which the picture may hold more
        classes: set[int | None] = set()
        loaders: set[int | None] = set()
        for index, event in enumerate(trace.events):
            new = event.class_id not in classes or event.loader not in loaders
            if new or event.kind in _CHANGES or index == len(trace.events) - 1:
                self._changes.append(index)
                classes.add(event.class_id)
                loaders.add(event.loader)

    def at(self, position: int) -> Part:
        latest = self._trace.events[position - 1]
        key = bisect_left(self._changes, position), latest.class_id, latest.loader
        if key not in self._drawn:
            if len(self._drawn) > 64:
                self._drawn.clear()
            self._drawn[key] = _boxes(self.namespaces.picture(position))
        return self._drawn[key]


def _boxes(picture: Picture) -> Part:
    """Each card stands below its parent, a little further in, and names it."""
    scene = picture.scene
    parents = {a.head: a.tail for a in scene.arrows if a.attributes.get("dir") == "back"}
    depths: dict[int, int] = {}
    cards: list[Markup] = []
    for number, card in enumerate(scene.cards):
        parent = parents.get(number)
        depths[number] = 0 if parent is None else depths.get(parent, 0) + 1
        if card.hidden or not card.rows:
            continue
        title, *rest = card.rows
        above = "" if parent is None else scene.cards[parent].rows[0].text.text
        rows = (_title(title, above, card.bold), *(_row(r) for r in rest if not r.text.hidden))
        cards.append((_card_start(depths[number], card.bold, card.dashed), *rows, "</div>"))
    cards += map(markup.remark, scene.notes)
    return Part(markup.box("Loaders", cards), (picture.text,))


@lru_cache(maxsize=64)
def _card_start(depth: int, active: bool, dashed: bool) -> str:
    style = f"margin:3px 3px 3px {3 + depth * _INDENT}px;" + "border-style:dashed;" * dashed
    return f'<div class="j-card{" j-active" * active}" style="{style}">'


@lru_cache(maxsize=256)
def _title(row: Row, parent: str, active: bool) -> str:
    kind = row.aside.text if row.aside else ""
    below = (
        span(f" ↑ {parent}", row.aside.ink if row.aside else "", look="j-small") if parent else ""
    )
    tip = f"{row.text.text}, whose parent is {parent}" if parent else row.text.text
    name = span("▶ " * active, AMBER.ink) + span(row.text.text, row.text.ink, bold=True)
    aside = f" {_text(row.aside)}" if kind else ""
    return markup.row(name + below + aside, look="", tip=f"{tip}. {kind}".strip())


@lru_cache(maxsize=1024)
def _row(row: Row) -> str:
    mark = f"{_text(row.mark)} " if row.mark else ""
    if not row.aside:
        return markup.wrapping(mark + _text(row.text), row.fill, look="")
    now = row.fill == BLUE.fill  # the class of the latest event
    text = mark + _text(row.text) + span(" ←", AMBER.ink) * now
    look = "j-now" * now
    return markup.row(text, row.fill, aside=_text(row.aside), look=look, tip=row.text.text)


def _text(text: Text | None) -> str:
    if text is None or text.hidden:
        return ""
    look = " j-code" * text.code + " j-small" * (text.size < 12) + " j-struck" * text.struck
    return span(text.text, text.ink, bold=text.bold, look=look)
