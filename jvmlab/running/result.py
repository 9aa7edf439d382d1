"""What a run leaves for Python to look at."""

from __future__ import annotations

import html
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from jvmlab import views
from jvmlab.common.errors import JvmlabError
from jvmlab.common.notation import encodable
from jvmlab.trace import queries
from jvmlab.trace.events import Failure
from jvmlab.trace.record import Trace
from jvmlab.views.drawing.display import NO_MATH, bundle
from jvmlab.views.long_output import shortened

if TYPE_CHECKING:
    import graphviz

    from jvmlab.trace.exploration import Exploration
    from jvmlab.views.comparison import Comparison
    from jvmlab.widgets import StepThrough


class RunFailed(JvmlabError):
    """The Java program failed, so its cell does."""


class CheckFailed(JvmlabError):
    """The model and HotSpot did not agree."""


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """One run of a Java program. In a notebook it displays as its output and its diagrams."""

    trace: Trace
    stdout: str = ""
    stderr: str = ""
    failure: str | None = None  # why the run fails its cell, if it does
    notes: tuple[str, ...] = ()  # what else the user should know: files written, stale cells
    comparison: Comparison | None = None  # with HotSpot, if a check was asked for
    exploration: Exploration | None = None  # of the schedules, if one was asked for

    @property
    def engine(self) -> str:
        """Where the program ran: "model" or "hotspot"."""
        return self.trace.engine

    def __post_init__(self) -> None:
        """Lines end in `\\n` on every system, so that a test gives the same mark on each."""
        for name in ("stdout", "stderr"):
            object.__setattr__(self, name, getattr(self, name).replace("\r\n", "\n"))

    @property
    def exit_code(self) -> int:
        return self.trace.outcome.exit_code

    @property
    def exception(self) -> Failure | None:
        """The first exception that no thread caught, with its `type`, `message` and `cause`."""
        return self.trace.outcome.exception

    @property
    def init_order(self) -> list[str]:
        """The binary names of the program's own classes, in the order of their initialisers."""
        return queries.init_order(self.trace)

    @property
    def load_order(self) -> list[str]:
        """The binary names of the program's own classes, once for each definition."""
        return queries.load_order(self.trace)

    def why(self, name: str, loader: str | None = None) -> object:
        """Why this class was initialised, or why not. Prints as text, displays as a picture."""
        return views.why(self.trace, name, loader)

    def explain(self) -> object:
        """The explanation that a cell shows under this run's errors; None if there is none."""
        return views.explain(self.trace)

    def diagram(self, view: str = "init", *, only: str | None = None) -> graphviz.Digraph:
        """One view, to restyle or export."""
        return views.diagram(self.trace, view, only=only)

    def steps(
        self, *, detail: str | None = None, practice: bool = False, only: str | None = None
    ) -> StepThrough:
        """The step-through. `detail` is initialisation, phases, delegation or lines."""
        from jvmlab.widgets import steps

        return steps(self.trace, detail=detail, practice=practice, only=only)

    def __repr__(self) -> str:
        ending = self.failure or f"exit code {self.exit_code}"
        return encodable(f"<Run of {self.trace.main_class or 'a JVM'}: {ending}>")

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, str]:
        printed = shortened(self.stdout + self.stderr).rstrip("\n")
        words = "\n".join(filter(None, [printed, self.failure, *self.notes]))
        figure = views.figure(self.trace)
        above = f'<pre class="{NO_MATH}">{html.escape(words)}</pre>'
        text = f"{words}\n\n{figure}".lstrip("\n")
        return bundle(text, above + figure.html(), include, exclude, words)
