"""A block of a test cell that checks one requirement, and says whether the answer meets it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from IPython.utils.capture import capture_output

from jvmlab.api import JavaError
from jvmlab.common.errors import JvmlabError
from jvmlab.grading.verdicts import WrongAnswer, lesson_of
from jvmlab.trace.queries import JDK_PREFIXES
from jvmlab.trace.record import Ending
from jvmlab.views import words
from jvmlab.workspace.diagnostics import CompileError

_JAVA_ASSERTION = "java.lang.AssertionError"
_JAVAC_ERROR = re.compile(r"(?m)^(?=\S+\.java:\d+: error: )")
_UNCOMPILED = (
    "The test does not compile with your answer. Has the answer's cell been run without an error, "
    "and has it every class and member that the text names? The first error is:"
)
_STOPPED = {
    Ending.DEADLOCK: "The program deadlocked.",
    Ending.LIMIT: "The program was stopped at a limit. Does it end?",
    Ending.EXIT: "The program called System.exit.",
}


@contextmanager
def requirement(text: str, *, hint: str | None = None, hidden: bool = False) -> Iterator[None]:
    """Print that the block passed, or raise a `WrongAnswer` that begins with `text`.

    A `hidden` block shows none of its output, and of a failure only the kind, with no values.
    """
    __tracebackhide__ = True
    try:
        with capture_output() if hidden else nullcontext():
            yield
    except Exception as error:
        wrong = _as_wrong_answer(error)
        if hidden:
            lines, lesson = [f"Failed, in a hidden test: {text}", _kind_of(wrong)], hint
        else:
            lines = [f"Failed: {text}", wrong.seen]
            lesson = None if isinstance(error, CompileError) else hint or wrong.lesson
        raise WrongAnswer("\n".join(filter(None, lines)), lesson) from None
    print(f"Passed, in a hidden test: {text}" if hidden else f"Passed: {text}")


def _as_wrong_answer(error: Exception) -> WrongAnswer:
    """An `assert` that failed, in Java or in Python, is told by its message alone."""
    if isinstance(error, JavaError):
        seen = f"The call threw {words.error_name(error.failure)}"
        error = WrongAnswer(seen, lesson_of(error.failure), thrown=error.failure)
    if isinstance(error, WrongAnswer):
        if error.thrown and error.thrown.type == _JAVA_ASSERTION:
            return WrongAnswer(error.thrown.message or "")
        return error
    if isinstance(error, CompileError):
        first = "".join(_JAVAC_ERROR.split(str(error))[:2]).rstrip()
        return WrongAnswer(f"{_UNCOMPILED}\n{first}")
    if isinstance(error, (AssertionError, JvmlabError)):
        return WrongAnswer(str(error))
    return WrongAnswer(f"{type(error).__name__}: {error}")


def _kind_of(wrong: WrongAnswer) -> str:
    """The name of an exception is told only if it is the JDK's, since a test may define others."""
    if wrong.ending in _STOPPED:
        return _STOPPED[wrong.ending]
    if wrong.thrown and wrong.thrown.type.startswith(JDK_PREFIXES):
        return f"{words.simple(wrong.thrown.type)} was thrown."
    return ""
