"""Lays out and renders DOT in this process, with the Graphviz inside pygraphviz."""

from __future__ import annotations

import os
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache

from jvmlab.common.errors import JvmlabError
from jvmlab.views.drawing.dot import MONO, SANS

_one_at_a_time = threading.Lock()  # Graphviz keeps its state in globals

_FONTS = {
    SANS: "Helvetica,Arial,Liberation Sans,sans-serif",
    MONO: "Menlo,Consolas,DejaVu Sans Mono,Liberation Mono,monospace",
}
_FONT = re.compile(f' font-family="({SANS}|{MONO})[^"]*"')
_UNNEEDED = re.compile(
    r"<!--.*?-->|<title>.*?</title>|<g id=\"(?:node|edge|clust)\d+\"[^>]*>|</g>|\n"
    r'| xml:space="preserve"| text-anchor="start"',
    re.DOTALL,
)
_LINE_NUMBER = re.compile(r"line [0-9]+")
_SIZE = re.compile(r'<svg width="(\d+)pt" height="(\d+)pt"')


def render(source: str, format: str, engine: str = "dot") -> bytes:
    from pygraphviz import AGraph

    try:
        with _one_at_a_time, _quiet():
            graph = AGraph(string=source)
            try:
                if graph.number_of_nodes() > 1000:  # `draw` would warn on sys.stderr
                    raise ValueError("it has more than 1,000 nodes")
                engine = graph.graph_attr.get("layout") or engine
                drawn: bytes = graph.draw(format=format, prog=engine)
            finally:
                graph.close()
    except OSError as error:  # pygraphviz hands the text over in a temporary file
        raise JvmlabError(
            f"The picture could not be drawn: {error}. Make room in the temporary folder."
        ) from None
    except TypeError:  # how pygraphviz fails on a format that it has no renderer for
        raise JvmlabError(f"Graphviz cannot write {format} here. Use svg, png or pdf.") from None
    except ValueError as error:
        raise JvmlabError(f"Graphviz could not lay out the graph with {engine}: {error}") from None
    return drawn


def scene_svg(source: str) -> str:
    """`svg` for our own DOT. Many edits only move lines, and all digits are equally wide. So it
    is laid out with placeholders for its line numbers, and that layout serves again."""
    placeholders: dict[str, str] = {}
    taken: Counter[int] = Counter()  # by the number of digits
    for line in dict.fromkeys(_LINE_NUMBER.findall(source)):
        digits = len(line) - len("line ")
        placeholders[line] = f"line {taken[digits]:0{digits}}"
        taken[digits] += 1
    real = {placeholder: line for line, placeholder in placeholders.items()}
    drawn = svg(_LINE_NUMBER.sub(lambda found: placeholders[found[0]], source))
    return _LINE_NUMBER.sub(lambda found: real.get(found[0], found[0]), drawn)


@lru_cache(maxsize=64)
def svg(source: str, engine: str = "dot") -> str:
    """For a web page: small, with no ids to clash, and with a point drawn as a pixel."""
    text = render(source, "svg", engine).decode()
    text = _UNNEEDED.sub("", text[text.index("<svg") :]).replace("</svg>", "</g></svg>")
    text = _FONT.sub(lambda m: f' font-family="{_FONTS[MONO]}"' if m[1] == MONO else "", text)
    root = rf'<svg width="\1" height="\2" xml:space="preserve" font-family="{_FONTS[SANS]}"'
    return _SIZE.sub(root, text.replace(' id="graph0"', "", 1), 1)


@contextmanager
def _quiet() -> Iterator[None]:
    """Fontconfig and Graphviz warn on descriptor 2, and nbgrader takes that for a wrong answer."""
    with ExitStack() as undo:
        with suppress(OSError):  # a process may have no descriptor 2
            saved = os.dup(2)
            undo.callback(os.close, saved)
            undo.callback(os.dup2, saved, 2)
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), 2)
        yield
