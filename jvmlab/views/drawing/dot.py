"""A scene in Graphviz's language. Every label is escaped here, and nowhere else."""

from __future__ import annotations

import html
import math
from collections.abc import Iterator

from jvmlab.views.drawing.colors import FAINT, RULE
from jvmlab.views.drawing.scene import (
    PADDING,
    Arrow,
    Card,
    Group,
    Point,
    Row,
    Scene,
    Text,
    block,
    printable,
)
from jvmlab.views.words import wrap

SANS = "Helvetica"  # Graphviz adds a generic family to these two in an SVG
MONO = "Courier"
PLACED = "nop2"  # the layout that keeps the places that nodes and edges have
_CORNER, _ARROWHEAD = 7, 9


def defaults(scene: Scene) -> dict[str, dict[str, str]]:
    """The attributes of the graph, of its nodes and of its edges, which a user may change."""
    graph = {"bgcolor": "white", "pad": "0.12", "labelloc": "t", "labeljust": "l"}
    if scene.direction is None:
        graph |= {"layout": PLACED, "splines": "line", "outputorder": "edgesfirst"}
    else:
        spacing = str(scene.spacing)
        graph |= {"rankdir": scene.direction, "nodesep": spacing, "ranksep": spacing}
    return {
        "graph": {**graph, "fontname": SANS},
        "node": {
            "shape": "box",
            "margin": f"{PADDING / 72:.4f},{PADDING / 144:.4f}",
            "width": "0",
            "height": "0",
            "fontname": SANS,
        },
        "edge": {"arrowsize": "0.7", "penwidth": "1.2", "fontname": SANS},
    }


def body(scene: Scene) -> list[str]:
    heading = [Row(Text(scene.title, 14, bold=True), gap=4)]
    heading += [Row(Text(line, 11, FAINT)) for note in scene.notes for line in wrap(note, 64)]
    heading[-1] = heading[-1]._replace(gap=8)
    lines = [f"label={_table(Card(heading, None))}"]
    lines += [f"n{i} [{_node(card)}]" for i, card in enumerate(scene.cards)]
    lines += _clusters(scene.groups, "cluster")
    lines += [f"n{arrow.tail} -> n{arrow.head} [{_edge(arrow)}]" for arrow in scene.arrows]
    return [f"\t{line}\n" for line in lines]


def _clusters(groups: list[Group], prefix: str) -> Iterator[str]:
    for number, group in enumerate(groups):
        look = {"style": "rounded,filled", "color": RULE, "fillcolor": group.tone.fill}
        yield f"subgraph {prefix}_{number} {{"
        yield f"graph [label={_table(block([group.title]))} {_list(look)}]"
        yield from _clusters(group.groups, f"{prefix}_{number}")
        yield from (f"n{card}" for card in group.cards)
        yield "}"


def source(scene: Scene) -> str:
    head = "".join(f"\t{kind} [{_list(values)}]\n" for kind, values in defaults(scene).items())
    return f"digraph {{\n{head}{''.join(body(scene))}}}\n"


def _list(attributes: dict[str, str]) -> str:
    return " ".join(f'{name}="{value}"' for name, value in attributes.items())


def _node(card: Card) -> str:
    attributes = {"pos": _point(card.at)} if card.at else {}
    if not card.rows:
        return _list({"shape": "point", "width": "0.001", "style": "invis", **attributes})
    if card.tone is None:
        attributes["shape"] = "plain"
    else:
        style = "rounded,filled,dashed" if card.dashed else "rounded,filled"
        attributes |= {"style": style, "color": card.tone.ink, "fillcolor": card.tone.fill}
    if card.bold:
        attributes["penwidth"] = "2.5"
    if card.hidden:
        attributes["style"] = "invis"
    return f"label={_table(card)} {_list(attributes)}"


def _edge(arrow: Arrow) -> str:
    attributes = {"color": arrow.ink, "style": arrow.style, **arrow.attributes}
    if arrow.route:
        attributes["pos"] = _spline(arrow.route)
    if not arrow.label:
        return _list(attributes)
    if arrow.label_at:
        attributes["lp"] = _point(arrow.label_at)
    label = _table(block(arrow.label), spacing=0 if arrow.label_at else 3)
    return f"label={label} {_list(attributes)}"


def _point(point: Point) -> str:
    return f"{point[0]:.1f},{-point[1]:.1f}"


def _spline(route: tuple[Point, ...]) -> str:
    """The tip of the arrow, then Bézier points with round corners as far as its base."""
    points = [route[0]]
    for before, corner, after in zip(route, route[1:], route[2:], strict=False):
        enter, leave = _towards(corner, before, _CORNER), _towards(corner, after, _CORNER)
        points += [points[-1], enter, enter, corner, corner, leave]
    base = _towards(route[-1], route[-2], _ARROWHEAD)
    return f"e,{' '.join(map(_point, (route[-1], *points, points[-1], base, base)))}"


def _towards(start: Point, end: Point, distance: float) -> Point:
    share = min(1, distance / math.dist(start, end))
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _table(card: Card, spacing: int = 0) -> str:
    """Every cell has a fixed size, so the layout does not depend on the fonts installed."""
    marks, texts, asides = card.columns()
    widths = [width for width in (marks, texts, asides) if width]
    rows = []
    for row in card.rows:
        fill = f' bgcolor="{row.fill}"' if row.fill else ""
        look = f'fixedsize="true" align="left" height="{row.height}"{fill}'
        width = texts + (0 if row.mark else marks) + (0 if row.aside else asides)
        span = len(widths) - bool(row.mark) - bool(row.aside)
        cells = [
            _cell(row.mark, f'{look} width="{marks}"'),
            _cell(row.text, f'{look} width="{width}" colspan="{span}"'),
            _cell(row.aside, f'{look} width="{asides}"'),
        ]
        rows.append(f"<tr>{''.join(cells)}</tr>")
    if marks and asides and not any(row.mark and row.aside for row in card.rows):
        # Graphviz shares out a spanning cell evenly, unless some row fixes every column.
        ruler = "".join(f'<td fixedsize="true" height="1" width="{w}"></td>' for w in widths)
        rows.append(f"<tr>{ruler}</tr>")
    return f'<<table border="0" cellspacing="{spacing}" cellpadding="0">{"".join(rows)}</table>>'


def _cell(text: Text | None, attributes: str) -> str:
    if text is None:
        return ""
    if text.hidden or not text.text.strip():
        return f"<td {attributes}></td>"
    content = escape(text.text)
    if text.bold:
        content = f"<b>{content}</b>"
    if text.struck:
        content = f"<s>{content}</s>"
    face = f' face="{MONO}"' if text.code else ""
    font = f'<font point-size="{text.size}" color="{text.ink}"{face}>'
    return f"<td {attributes}>{font}{content}</font></td>"


def escape(text: str) -> str:
    """Even in an HTML-like label, Graphviz expands `\\N` and the like."""
    return html.escape(printable(text)).replace("\\", "\\\\")
