"""What a picture is made of: cards of text, and arrows. Sizes are in pixels."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from jvmlab.common.notation import escape
from jvmlab.views.drawing.colors import INK, MUTED, PLAIN, Tone

PADDING = 8
MARK_WIDTH = 18

Point = tuple[float, float]  # from the left, and down from the top


class Text(NamedTuple):
    """One line in one style. Any string may stand here: `dot` escapes it."""

    text: str
    size: int = 12
    ink: str = INK
    code: bool = False
    bold: bool = False
    struck: bool = False
    room: int = 0  # at least this wide, so that other words can take its place
    hidden: bool = False  # it takes its room, and is not drawn

    @property
    def width(self) -> int:
        """A high estimate: the browser chooses the font, and the kernel may lack it."""
        ems = _ems(self.text, self.code) * (1.1 if self.bold and not self.code else 1)
        return max(self.room, int(ems * self.size) + 5)


class Row(NamedTuple):
    """With no `aside`, the text may run on under the other rows' asides."""

    text: Text
    mark: Text | None = None
    aside: Text | None = None
    fill: str | None = None
    gap: int = 0  # extra height

    @property
    def height(self) -> int:
        return self.text.size + 6 + self.gap

    def hide(self) -> Row:
        mark, aside = (part and part._replace(hidden=True) for part in (self.mark, self.aside))
        return Row(self.text._replace(hidden=True), mark, aside, None, self.gap)


@dataclass
class Card:
    rows: list[Row]
    tone: Tone | None = PLAIN  # None is bare text
    dashed: bool = False
    bold: bool = False  # its border
    hidden: bool = False
    at: Point | None = None  # its centre, in a placed scene
    room: int = 0  # at least this wide

    def columns(self) -> tuple[int, int, int]:
        """The widths for marks, texts and asides."""
        marks, texts, asides = _columns(tuple(self.rows))
        return marks, max(texts, 1, self.room - marks - asides - 2 * self.padding), asides

    @property
    def padding(self) -> int:
        return PADDING if self.tone else 0

    @property
    def size(self) -> tuple[int, int]:
        height = sum(row.height for row in self.rows)
        return sum(self.columns()) + 2 * self.padding, height + self.padding


@lru_cache(maxsize=256)  # a card is measured many times on its way to DOT
def _columns(rows: tuple[Row, ...]) -> tuple[int, int, int]:
    marks = max((max(MARK_WIDTH, row.mark.width + 6) for row in rows if row.mark), default=0)
    asides = max((row.aside.width for row in rows if row.aside), default=0)
    texts = max(
        row.text.width - (0 if row.mark else marks) - (-12 if row.aside else asides) for row in rows
    )
    return marks, texts, asides


def block(lines: Iterable[Text]) -> Card:
    """Bare text."""
    return Card([Row(line) for line in lines], None)


@dataclass
class Arrow:
    tail: int
    head: int
    label: tuple[Text, ...] = ()
    ink: str = MUTED
    style: str = "solid"  # any of Graphviz's
    attributes: dict[str, str] = field(default_factory=dict)  # ours, never a user's text
    route: tuple[Point, ...] = ()  # in a placed scene: level and upright lines from end to end
    label_at: Point | None = None


@dataclass
class Group:
    """A box with a title round some cards, and round other groups."""

    title: Text
    tone: Tone
    cards: list[int] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)


@dataclass
class Scene:
    """Graphviz places the cards, unless `direction` is None and each has its own place."""

    title: str
    direction: str | None = "TB"
    notes: list[str] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)  # only where Graphviz places the cards
    spacing: float = 0.2  # in inches, between the cards that it places

    def add(self, card: Card) -> int:
        self.cards.append(card)
        return len(self.cards) - 1

    def point(self, at: Point | None = None) -> int:
        """Something for an arrow to start or end at, which is not seen."""
        return self.add(Card([], at=at))

    def connect(
        self,
        tail: int,
        head: int,
        *label: Text,
        ink: str = MUTED,
        style: str = "solid",
        **attributes: str,
    ) -> None:
        self.arrows.append(Arrow(tail, head, label, ink, style, attributes))


class Picture(NamedTuple):
    """One view of a trace, in both of its forms."""

    scene: Scene
    lines: list[str]

    @property
    def text(self) -> str:
        body = (f"  {line}".rstrip() for line in (*self.lines, *self.scene.notes))
        return "\n".join(map(printable, (self.scene.title, *body)))


def printable(text: str) -> str:
    """Spell what XML or UTF-8 cannot hold, and what would not be seen, as Java's escapes."""
    if text.isprintable():
        return text
    return "".join(c if _can_be_shown(c) else escape(c) for c in text)


def _can_be_shown(character: str) -> bool:
    unseen = unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")
    return not unseen and character not in "\ufffe\uffff"


@lru_cache(maxsize=4096)
def _ems(text: str, code: bool) -> float:
    return sum(_em(character, code) for character in printable(text))


def _em(character: str, code: bool) -> float:
    if not character.isascii():
        return 1 if unicodedata.east_asian_width(character) in "WFA" else 0.62 if code else 0.75
    if code:
        return 0.62
    if character in " fijlrtI.,:;'!|()[]/-":
        return 0.34
    return 1 if character in "mwMW@%" else 0.76 if character.isupper() else 0.62
