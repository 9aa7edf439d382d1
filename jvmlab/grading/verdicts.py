"""How a check fails: with what was seen, and a hint that does not give the answer away."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager

from jvmlab.common.errors import JvmlabError
from jvmlab.trace.events import Failure
from jvmlab.trace.queries import chain_of
from jvmlab.trace.record import Ending
from jvmlab.views import words

_WIDTH = 96

# What an error says about class loading, by its simple name.
_LESSONS = {
    "ClassNotFoundException": "A loader that only asks its parent sees its own classes and its "
    "ancestors', and never those of a child or a sibling. Which loader was asked, and where did it "
    "look?",
    "NoClassDefFoundError": "The JVM looks for a class that some code names through the loader "
    "that defined that code (JVMS 5.3). It also throws this for a class whose initialiser failed.",
    "ExceptionInInitializerError": "A static initialiser threw: see the cause. If that is a null "
    "or a zero, note that a field keeps its default until its own line has run (JLS 12.4.2).",
    "ClassCastException": "Might two loaders have defined one of these classes? A class is a name "
    "together with a defining loader (JVMS 5.3). Two classes of one name are unrelated types.",
    "LinkageError": "A loader may define a name only once, and loaders whose classes pass objects "
    "to each other must agree on those objects' classes (JVMS 5.3.4).",
    "NoSuchMethodError": "The code may have been compiled against one version of a class, and be "
    "running against another. Which loader defined it?",
    "ClassFormatError": "defineClass needs the bytes of a class file, exactly as javac wrote them.",
    "SecurityException": "If the message names a package java.*: only the JDK's own loaders may "
    "define a class there. A sealed or signed jar also keeps other classes out of its packages.",
    "StackOverflowError": "Two methods may be calling each other for ever. loadClass calls "
    "findClass, so what must findClass not call?",
    "ServiceConfigurationError": "ServiceLoader found a list of providers, but could not use an "
    "entry. Each is the binary name of a public class with a public constructor.",
}


class WrongAnswer(JvmlabError, AssertionError):
    """A check did not pass. A check that is called wrongly raises a plain JvmlabError."""

    def __init__(
        self,
        seen: str,
        lesson: str | None = None,
        *,
        thrown: Failure | None = None,
        ending: Ending | None = None,
    ) -> None:
        super().__init__(seen, lesson)
        self.seen, self.lesson = seen, lesson
        self.thrown, self.ending = thrown, ending  # if the student's program failed, how

    def __str__(self) -> str:
        return f"{self.seen}\nHint: {self.lesson}" if self.lesson else self.seen

    def _render_traceback_(self) -> list[str]:
        """nbgrader's feedback page does not wrap a long line."""
        wrapper = textwrap.TextWrapper(_WIDTH, subsequent_indent="  ", break_on_hyphens=False)
        return [part for line in str(self).splitlines() for part in wrapper.wrap(line)]


@contextmanager
def judging(hint: str | None) -> Iterator[None]:
    """The body of every check. The instructor's `hint` takes the place of ours."""
    __tracebackhide__ = True
    try:
        yield
    except WrongAnswer as wrong:
        wrong.lesson = hint or wrong.lesson
        raise wrong.with_traceback(None) from None


def lesson_of(failure: Failure | None) -> str | None:
    lessons = (_LESSONS.get(words.simple(each.type)) for each in chain_of(failure))
    return next(filter(None, lessons), None)


def misuse(expected: str, given: object, *, takes_run: bool = False) -> JvmlabError:
    """The error for a check that was given the wrong kind of argument."""
    message = f"This check takes {expected}, not {given!r:.60}."
    if takes_run and given is None:
        message += " jvmlab.run gives None when the source has no main."
    return JvmlabError(message)
