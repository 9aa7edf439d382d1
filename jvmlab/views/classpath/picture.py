"""The entries in the order of the search, with arrows for conflicts and for what hides what."""

from __future__ import annotations

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from jvmlab.common.notation import count
from jvmlab.trace.classpath_report import EntryInfo, Report, Via
from jvmlab.views.classpath.names import short_names
from jvmlab.views.drawing.colors import AMBER, GREEN, GREY, MUTED, PLAIN, RED, Tone
from jvmlab.views.drawing.scene import Arrow, Card, Picture, Row, Scene, Text
from jvmlab.views.words import clip

TITLE = "Class path, searched from the top"
MOST_ARROWS = 4  # on each side
MOST_ENTRIES = 8  # unless more have arrows; the others are folded
_GAP, _LANE = 8, 16


class _Link(NamedTuple):
    tail: str
    head: str
    label: str  # it stands in the tail's card, on the line from which the arrow starts
    tone: Tone


def picture(report: Report) -> Picture:
    scene, names = Scene(TITLE, None), short_names(report)
    sides = _conflicts(report, names), _hidings(report, names)
    if left_out := sum(len(side[MOST_ARROWS:]) for side in sides):
        scene.notes.append(f"Left out: {count(left_out, 'arrow')}.")
    links = [link for side in sides for link in side[:MOST_ARROWS]]
    shown = {name for link in links for name in link[:2]}
    others = [entry.name for entry in report.entries if entry.name not in shown]
    shown.update(others[: max(0, MOST_ENTRIES - len(shown))])

    cards, lines = {}, []
    for is_shown, run in groupby(enumerate(report.entries, 1), lambda e: e[1].name in shown):
        numbered = list(run)
        if not is_shown:
            lines.append(count(len(numbered), "other entry", "other entries"))
            scene.add(Card([Row(Text(lines[-1], 11, MUTED))], GREY, dashed=True))
        for number, entry in numbered if is_shown else ():
            own = [link for link in links if link.tail == entry.name]
            cards[entry.name] = scene.add(_card(report, number, entry, own, names))
            lines.append(f"{number}. {names[entry.name]}")
    _stack(scene.cards)
    for side, direction in zip(sides, (-1, 1), strict=True):
        drawn = [link for link in side[:MOST_ARROWS] if link.head in cards.keys() - {link.tail}]
        drawn.sort(key=lambda link: abs(cards[link.head] - cards[link.tail]))
        for lane, link in enumerate(drawn, 1):
            _connect(scene, link, cards[link.tail], cards[link.head], direction, lane)
    return Picture(scene, lines)


def _conflicts(report: Report, names: dict[str, str]) -> list[_Link]:
    pairs = Counter((each.referrer_entry, each.target_entry or "") for each in report.conflicts)
    found = []
    for (referrer, target), number in pairs.most_common():
        other = "its own classes" if target == referrer else clip(names.get(target, "others"), 32)
        found.append(_Link(referrer, target, f"{count(number, 'conflict')} with {other}", RED))
    return found


def _hidings(report: Report, names: dict[str, str]) -> list[_Link]:
    """Those that cause a conflict come first."""
    entries = {entry.name for entry in report.entries}
    causes = {(each.target_entry, other) for each in report.conflicts for other in each.works_with}
    found = []
    for pair in sorted(report.duplicates, key=lambda each: each[:2] not in causes):
        noun = "class" if pair.different else "identical class"
        classes = count(len(pair.different) + len(pair.identical), noun)
        label = f"hides {classes} of {clip(names[pair.hidden], 32)}"
        found.append(_Link(pair.used, pair.hidden, label, AMBER if pair.different else GREY))
    return [link for link in found if link.tail in entries]


def _card(
    report: Report, number: int, entry: EntryInfo, links: list[_Link], names: dict[str, str]
) -> Card:
    hidden = f", {entry.hidden:,} hidden" if entry.hidden else ""
    rows = [
        Row(Text(f"{number}. {clip(names[entry.name], 44)}", code=True, bold=True)),
        Row(Text(count(entry.classes, "class") + hidden, 11, MUTED)),
    ]
    if entry.module:
        rows.append(Row(Text(f"module {clip(entry.module, 32)}, on the module path", 11, MUTED)))
    if entry.via is Via.MANIFEST and entry.parent:
        rows.append(Row(Text(f"from the manifest of {clip(names[entry.parent], 32)}", 11, MUTED)))
    rows += [Row(Text(link.label, 11, link.tone.ink)) for link in links]
    if cured := sum(entry.name in each.works_with for each in report.conflicts):
        rows.append(Row(Text(f"its copies would end {count(cured, 'conflict')}", 11, GREEN.ink)))
    return Card(rows, RED if any(link.tone is RED for link in links) else GREEN if cured else PLAIN)


def _stack(cards: list[Card]) -> None:
    width, top = max(card.size[0] for card in cards), 0
    for card in cards:
        card.room, card.at = width, (0, top + card.size[1] / 2)
        top += card.size[1] + _GAP


def _connect(scene: Scene, link: _Link, tail: int, head: int, direction: int, lane: int) -> None:
    """From the label's line, along its own lane, to the other entry's name."""
    start, end = scene.cards[tail], scene.cards[head]
    edge = direction * start.size[0] / 2
    out = edge + direction * (_GAP + lane * _LANE)
    row = [each.text.text for each in start.rows].index(link.label)
    first, last = _level(start, row), _level(end, 0)
    route = (edge, first), (out, first), (out, last), (edge, last)
    style = "solid" if link.tone is RED else "dashed"
    scene.arrows.append(Arrow(tail, head, ink=link.tone.ink, style=style, route=route))


def _level(card: Card, row: int) -> float:
    assert card.at is not None
    above = sum(each.height for each in card.rows[:row]) + card.rows[row].height / 2
    return card.at[1] - (card.size[1] - card.padding) / 2 + above
