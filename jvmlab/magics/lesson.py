"""`%lesson`: predictions and exercises, in cells whose first line is a label.

    # Prediction 1: b       the output is held back until an answer follows the colon
    # After prediction 1    the output is held back until that prediction is made
    # Exercise 1            the cell is checked each time that it is run
    # Exercise 1, after prediction 2

There are no widgets, so it works in any front end, and the answers are saved with the notebook.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import TYPE_CHECKING

from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult, InteractiveShell
from IPython.core.magic import Magics, line_magic, magics_class, no_var_expand
from IPython.display import publish_display_data
from IPython.utils.capture import capture_output

from jvmlab.common.errors import JvmlabError
from jvmlab.magics.commands import Jvmlab
from jvmlab.running.result import Run
from jvmlab.views.drawing.display import NO_MATH
from jvmlab.workspace import current

if TYPE_CHECKING:
    from jvmlab.grading.lessons import Exercise, Key, Prediction

_LABEL = re.compile(
    r"\s*# *(?:prediction +(?P<prediction>\d{1,4})\b[ :：]*(?P<answer>.*)"
    r"|(?:exercise +(?P<exercise>\d{1,4})\b[ ,]*)?(?:after prediction +(?P<after>\d{1,4})\b)?)",
    re.IGNORECASE,
)
_ASK = (
    "**Make your prediction first.** Write it after the colon in the cell's first line, and run "
    "the cell again. {request} Or write `?` to see the answer."
)
_WAIT = "This output would tell the answer. Make prediction {number}, then run this cell again."


@magics_class
class Lesson(Magics):
    shell: InteractiveShell

    def __init__(self, shell: InteractiveShell, java: Jvmlab) -> None:
        super().__init__(shell)
        self._java = java
        self._key: Key | None = None
        self._answered: set[int] = set()
        self._unread: dict[int, list[tuple[str, str]]] = {}  # by exercise: what `%hint` has left
        self._cell = ExitStack()  # what is to be done when the cell ends
        self._succeeded = False
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)

    @line_magic
    @no_var_expand
    def lesson(self, line: str) -> None:
        """Turn on a lesson's predictions and exercises, from the file keys/NAME.toml.

        Usage: %lesson NAME
        """
        from jvmlab.grading.lessons import read_key

        if not line.strip():
            raise JvmlabError("Usage: %lesson NAME")
        self._key = read_key(line.strip(), current().notebook_dir)
        self._answered, self._unread = set(), {}

    @line_magic
    @no_var_expand
    def hint(self, line: str) -> None:
        """Give an exercise's next hint, and after the last its solution.

        Usage: %hint NUMBER
        """
        if not line.strip().isdecimal() or not (unread := self._unread.get(int(line))):
            raise JvmlabError("Run the exercise's cell first. Then give its number: %hint 1")
        title, text = unread.pop(0) if len(unread) > 1 else unread[0]
        _say(f"**{title}**\n\n{text}")

    def _before(self, info: ExecutionInfo) -> None:
        self._cell.close()
        if self._key is None or not (label := _LABEL.match(info.raw_cell or "")):
            return
        asked, after, task = (int(label[kind] or 0) for kind in ("prediction", "after", "exercise"))
        step: AbstractContextManager[None]
        if prediction := self._key.predictions.get(asked):
            step = self._predicting(asked, prediction, label["answer"].strip())
        elif after in self._key.predictions and after not in self._answered:
            step = self._holding_back(_WAIT.format(number=after))
        elif exercise := self._key.exercises.get(task):
            step = self._checking(task, exercise, info.raw_cell or "")
        elif after:
            step = nullcontext()
        else:
            return
        # A program may fail here with no --no-raise-error, which would tell that it does.
        self._cell.enter_context(_changed(self._java, "raise_error", False))
        self._cell.enter_context(step)

    def _after(self, result: ExecutionResult | None) -> None:
        self._succeeded = result is not None and result.success
        self._cell.close()

    @contextmanager
    def _holding_back(self, message: str) -> Iterator[None]:
        """The cell runs all the same, since later cells may need its classes."""
        _say(message)
        with capture_output(), _changed(self.shell, "ast_node_interactivity", "none"):
            yield

    @contextmanager
    def _predicting(self, number: int, prediction: Prediction, text: str) -> Iterator[None]:
        given = prediction.read(text)
        if given is None and text.strip("_ ") not in ("?", "？"):
            self._answered.discard(number)
            with self._holding_back(_ASK.format(request=prediction.request)):
                yield
            return
        self._answered.add(number)
        _say(prediction.verdict(given))
        yield
        if self._succeeded:
            _say(prediction.why)

    @contextmanager
    def _checking(self, number: int, exercise: Exercise, source: str) -> Iterator[None]:
        earlier = self._java.last_run
        with _changed(self._java, "holds_back_cures", True):
            yield
        run = None if self._java.last_run is earlier else self._java.last_run
        fault: str | None = "The cell did not run to its end."
        if self._succeeded:
            with capture_output():  # a check may run Java of its own
                fault = exercise.fault({**self.shell.user_ns, "run": run, "source": source})
        steps = [("A solution", exercise.solution)]
        if fault is None:
            shown = plain = "**✓ Solved.**"
        else:
            hints = [exercise.hints[0], *_explanation(run), *exercise.hints[1:]]
            steps[:0] = [(f"Hint {n}", hint) for n, hint in enumerate(hints, 1)]
            shown, plain = f"**✗ Not yet.**\n\n{_verbatim(fault)}", f"**✗ Not yet.** {fault}"
        self._unread[number] = steps
        _say(f"{shown}\n\n{_folded(steps)}", f"{plain}\n{steps[0][0]}: run `%hint {number}`.")


@contextmanager
def _changed(owner: object, name: str, value: object) -> Iterator[None]:
    old = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, old)


def _say(markdown: str, plain: str | None = None) -> None:
    """As a quotation, which sets it apart from the notebook's text and the program's output."""
    quoted = "\n".join(f"> {line}" for line in markdown.splitlines())
    publish_display_data({"text/markdown": quoted, "text/plain": plain or markdown})


def _explanation(run: Run | None) -> list[str]:
    """What any other cell would show under an error, as a hint."""
    why = run.explain() if run else None
    return [f"jvmlab explains the error:\n\n{_verbatim(str(why))}"] if why else []


def _verbatim(text: str) -> str:
    """Markdown for a text that may quote the student's program."""
    lines = "<br>".join(html.escape(text, quote=False).replace("$", "&#36;").splitlines())
    return f'<pre class="{NO_MATH}" style="white-space:pre-wrap;word-break:normal">{lines}</pre>'


def _folded(steps: list[tuple[str, str]]) -> str:
    """Each fold is inside the one before, so they open in order."""
    opening = (f"<details><summary>{title}</summary>\n\n{text}\n\n" for title, text in steps)
    return "".join(opening) + "</details>" * len(steps)
