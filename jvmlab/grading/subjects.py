"""What a check is given: a run or a JVM, names, loaders, and the student's code to call."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

from jvmlab import workspace
from jvmlab.api import JVM, ClassLoader, ClassNotFound, JavaClass, JavaError
from jvmlab.api.loaders import JavaClassLoader
from jvmlab.classfile.descriptors import is_short_for
from jvmlab.common.errors import JvmlabError
from jvmlab.grading.verdicts import WrongAnswer, lesson_of, misuse
from jvmlab.running.result import Run
from jvmlab.trace.events import Failure, Kind
from jvmlab.trace.record import Ending, Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import words
from jvmlab.workspace import classpath

T = TypeVar("T")
Names = str | Iterable[str]

# For `attempt`: when Java code threw, and when Python code did.
_CALL = "The call threw {error}", "The call failed. {error}"
_REQUEST = (
    "Asked for {name}, loader {loader} threw {error}",
    "Asked for {name}, loader {loader} failed. {error}",
)
_ENDINGS = {
    Ending.DEADLOCK: "A thread that uses a class waits while another thread initialises it "
    "(JVMS 5.5). Which thread holds what, and what does each need next?",
    Ending.LIMIT: "Look for a loop or a recursion that never ends.",
    Ending.EXIT: "System.exit ends the whole JVM, and the test with it. Return, or throw.",
}


def trace_of(subject: object, may_fail: bool = False) -> Trace:
    """The trace of a run or a JVM. A failed program is a wrong answer, unless `may_fail`."""
    if not isinstance(subject, (Run, JVM)):
        raise misuse("a Run or a JVM", subject, takes_run=True)
    trace = subject.trace
    outcome, uncaught = trace.outcome, trace.outcome.exception
    if isinstance(subject, Run):
        failure = subject.failure
    elif outcome.ending is not Ending.RUNNING:
        failure = outcome.message or f"The JVM has stopped: {outcome.ending}."
    else:
        ends = (trace.events[index] for index in timeline(trace).of_kind(Kind.END))
        uncaught = next((end.error for end in ends if end.error), None)
        failure = f"A thread threw {uncaught}, and nothing caught it." if uncaught else None
    if failure and not may_fail:
        seen = words.clip(failure, 600) + _caused_by(uncaught)
        lesson = lesson_of(uncaught) or _ENDINGS.get(outcome.ending)
        raise WrongAnswer(seen, lesson, thrown=uncaught, ending=outcome.ending)
    return trace


def whole_trace_of(subject: object, may_fail: bool = False) -> Trace:
    """The trace, if it has every event. Else a check might take a lost event for an absent one."""
    trace = trace_of(subject, may_fail)
    if trace.dropped:
        raise WrongAnswer(
            "The run had more events than its trace can hold, so it cannot be judged.",
            "Look for a loop that does far more than it needs to.",
        )
    return trace


def _caused_by(failure: Failure | None) -> str:
    cause = failure and failure.cause
    return f"\nCaused by {words.error_name(cause)}" if cause else ""


def names_of(given: Names) -> list[str]:
    """One binary name, or several."""
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for name in names:
        if not isinstance(name, str) or name.split() != [name] or {*name} & {*"/,;"}:
            raise misuse('binary names, such as ["zoo.Dog", "zoo.Dog$Tail"]', name)
    return names


def exists(trace: Trace, name: str) -> bool:
    """Whether the run defined such a class, or the notebook or a loader's path has one."""
    space, file = workspace.current(), classpath.class_file(name)
    entries = (re.sub(r"^(jar:)?file:|!/$", "", e) for loader in trace.loaders for e in loader.path)
    return (
        bool(timeline(trace).definitions(name))
        or any(entry.name == name for entry in space.catalogue)
        or any(_holds(path, file) for entry in entries for path in space.resolve(unquote(entry)))
    )


def _holds(entry: Path, file: str) -> bool:
    try:
        return classpath.holds(entry, file)
    except JvmlabError:  # a loader passes over a file that is no jar
        return False


def check_full_name(trace: Trace, name: str, present: Iterable[str]) -> None:
    """Fail if no class has this name, but it is short for the name of a class in `present`."""
    other = next((each for each in present if is_short_for(name, each)), None)
    if other and not exists(trace, name):
        raise WrongAnswer(
            f"There is no class {name}. There is {other}, which is another name.",
            "A binary name has the class's package, and a $ for each class that it is nested in.",
        )


def loader_name(loader: object) -> str:
    """A loader's name in the trace. A string is taken to be that name already."""
    if isinstance(loader, ClassLoader):
        return loader.trace_name
    if not isinstance(loader, str):
        raise misuse("a loader or a loader's name", loader)
    return loader


def attempt(action: Callable[[], T], messages: tuple[str, str] = _CALL, **slots: str) -> T:
    """Call the student's code. However it fails, in Java or in Python, the answer is wrong."""
    try:
        return action()
    except WrongAnswer:
        raise
    except JavaError as error:
        text = words.error_name(error.failure) + _caused_by(error.failure)
        seen = messages[0].format(error=text, **slots)
        raise WrongAnswer(seen, lesson_of(error.failure), thrown=error.failure) from None
    except Exception as error:
        kind = "" if isinstance(error, JvmlabError) else f"{type(error).__name__}: "
        text = kind + words.clip(str(error), 600)
        raise WrongAnswer(messages[1].format(error=text, **slots)) from None


def load(loader: ClassLoader, name: str) -> JavaClass | None:
    """Ask the loader for a class. None means that it threw ClassNotFoundException."""

    def ask() -> JavaClass | None:
        try:
            return loader.load_class(name)
        except ClassNotFound as miss:
            if miss.throwable is None and _written_in_java(loader):
                raise WrongAnswer(
                    f"Asked for {name}, loader {loader_name(loader)} returned null.",
                    "loadClass and findClass never return null. How do they report a miss?",
                ) from None
            return None

    found = attempt(ask, _REQUEST, name=name, loader=loader_name(loader))
    if found is not None and found.name != name:
        raise WrongAnswer(
            f"Asked for {name}, loader {loader_name(loader)} returned {found.name}.",
            "The JVM accepts only a class of the name that it asked for (JVMS 5.3.2).",
        )
    return found


def require(loader: ClassLoader, name: str) -> JavaClass:
    if (found := load(loader, name)) is None:
        seen = f"Loader {loader_name(loader)} did not find {name}."
        raise WrongAnswer(seen, lesson_of(ClassNotFound(name).failure))
    return found


def _written_in_java(loader: ClassLoader) -> bool:
    jvm = loader.jvm
    built_in = jvm.bootstrap_loader, jvm.platform_loader, jvm.app_loader
    return isinstance(loader, JavaClassLoader) and loader not in built_in
