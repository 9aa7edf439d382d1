"""The views by name, in each form that a caller may want."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from jvmlab.common.errors import JvmlabError
from jvmlab.common.saving import write_whole
from jvmlab.trace.queries import until
from jvmlab.trace.record import Trace
from jvmlab.views import delegation, initialization, loaders, startup, statics, threads, words
from jvmlab.views.drawing import dot, layout
from jvmlab.views.drawing.display import Figure
from jvmlab.views.drawing.folding import Only
from jvmlab.views.drawing.scene import Card, Picture, Row, Scene, Text
from jvmlab.views.subjects import Traced, trace_of

if TYPE_CHECKING:
    from jvmlab.views.drawing.digraph import Diagram

_View = Callable[[Trace, Only, int | None], Picture]  # given a position, or None for the end


def _up_to_position(draw: Callable[[Trace, Only], Picture]) -> _View:
    """Adapt a view that takes no position: it is given the trace up to that position."""
    return lambda trace, only, position: draw(until(trace, position), only)


def _modules(trace: Trace, only: Only, position: int | None) -> Picture:
    from jvmlab.views.modules import picture  # most programs have no modules

    return picture.picture(trace, only, position)


_VIEWS: dict[str, _View] = {
    "init": _up_to_position(initialization.picture),
    "loaders": loaders.picture,
    "modules": _modules,
    "delegation": _up_to_position(delegation.picture),
    "statics": _up_to_position(statics.picture),
    "threads": _up_to_position(threads.picture),
    "startup": _up_to_position(startup.picture),
}
VIEWS = tuple(_VIEWS)
SUFFIXES = (".svg", ".png", ".pdf", ".dot", ".gv", ".html", ".txt")


def picture(subject: Traced, view: str, position: int | None = None, only: Only = None) -> Picture:
    trace = trace_of(subject)
    if not isinstance(view, str) or view not in _VIEWS:
        raise JvmlabError(f"There is no view {view!r}. The views are {words.listed(VIEWS)}.")
    if position is not None and not (
        isinstance(position, int) and 0 <= position <= len(trace.events)
    ):
        raise JvmlabError(
            f"There is no position {position!r}. It counts the events that have happened, "
            f"from 0 to {len(trace.events)}."
        )
    return _VIEWS[view](trace, only, position)


def diagram(trace: Traced, view: str, *, position: int | None = None, only: Only = None) -> Diagram:
    from jvmlab.views.drawing.digraph import (
        Diagram,  # a cell's own figure does not need the library
    )

    return Diagram.of(picture(trace, view, position, only))


def text(trace: Traced, view: str, *, position: int | None = None, only: Only = None) -> str:
    return picture(trace, view, position, only).text


def figure(
    trace: Traced, views: Iterable[str] = ("init", "loaders"), *, only: Only = None
) -> Figure:
    names = [views] if isinstance(views, str) else views
    return Figure([picture(trace, view, only=only) for view in names])


def write(trace: Traced, view: str, path: str | os.PathLike[str], only: Only = None) -> None:
    """The file's suffix chooses its format."""
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise JvmlabError(f"{path} does not say what to write. End it in {', '.join(SUFFIXES)}.")
    drawn = picture(trace, view, only=only)
    if suffix == ".txt":
        data = f"{drawn.text}\n".encode()
    elif suffix == ".html":
        data = f'<!DOCTYPE html>\n<meta charset="utf-8">\n{Figure([drawn]).html()}\n'.encode()
    elif suffix == ".svg":
        data = layout.svg(dot.source(drawn.scene)).encode()
    elif suffix in (".dot", ".gv"):
        data = dot.source(drawn.scene).encode()
    else:
        data = layout.render(dot.source(drawn.scene), suffix[1:])
    try:
        write_whole(path, data)
    except OSError as error:
        raise JvmlabError(f"{path} could not be written: {error.strerror}.") from None


def warm_up() -> None:
    """Load Graphviz and its fonts now, so that the first picture does not wait for them."""
    rows = [
        Row(Text("a", code=code, bold=bold)) for code in (False, True) for bold in (False, True)
    ]
    with suppress(JvmlabError):  # the first real picture will report it
        layout.render(dot.source(Scene("a", cards=[Card(rows)])), "svg")
