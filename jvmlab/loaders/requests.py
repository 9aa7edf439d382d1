"""Traces the requests that reach a loader, whoever wrote it. No loader has to do that itself."""

from __future__ import annotations

from collections.abc import Callable

from jvmlab.model.classes import JavaClass
from jvmlab.model.loaders import Loader
from jvmlab.model.runtime import Runtime, Thrown
from jvmlab.trace.events import Event, Kind, Trigger

_ASKED_BY_PROGRAM = ("Class.forName", "ClassLoader.loadClass")


def _open_request(loader: Loader, name: str) -> Event | None:
    """The request for this name, to any loader, that the thread is working on."""
    journal = loader.runtime.journal
    cause = journal.cause
    event = None if cause is None else journal.events[cause]
    return event if event and event.kind is Kind.REQUEST and event.class_name == name else None


def loaders_asked(loader: Loader, name: str) -> list[int | None]:
    """The ids of the loaders that have passed on the request for this name, innermost first."""
    events, found = loader.runtime.journal.events, []
    event = _open_request(loader, name)
    while event and event.kind is Kind.REQUEST and event.class_name == name:
        found.append(event.loader)
        event = None if event.cause is None else events[event.cause]
    return found


def is_traced(loader: Loader, name: str, trigger: Trigger) -> bool:
    """What the JDK asks of its own loaders for its own needs is not."""
    if not loader.belongs_to_jdk or trigger is Trigger.PYTHON or _open_request(loader, name):
        return True
    if trigger in (Trigger.FOR_NAME, Trigger.LOAD_CLASS):
        return is_asked_by_program(loader.runtime)
    return False


def is_asked_by_program(runtime: Runtime) -> bool:
    return runtime.location()[1] in _ASKED_BY_PROGRAM and not runtime.thread.uninterruptible


def request(
    loader: Loader, name: str, trigger: Trigger, answer: Callable[[], JavaClass | None]
) -> JavaClass | None:
    """Put the question for a binary name, which `answer` answers."""
    runtime = loader.runtime
    journal = runtime.journal
    passed_on = _open_request(loader, name)
    # One request may pass through several overloads and overrides of `loadClass`.
    if (passed_on and passed_on.loader == loader.id) or not is_traced(loader, name, trigger):
        return answer()
    if passed_on and trigger is Trigger.LOAD_CLASS:
        trigger = Trigger.DELEGATION
    # The name is recorded as it was given: to a loader, `zoo/Dog` is not `zoo.Dog`.
    with journal.causing(journal.record(Kind.REQUEST, name, loader, named=name, trigger=trigger)):
        try:
            found = answer()
        except Thrown as thrown:
            error = runtime.failure(thrown.throwable)
            journal.record(Kind.ANSWER, name, loader, named=name, error=error)
            raise
        journal.record(Kind.ANSWER, found or name, loader, named=None if found else name)
        return found


def note(kind: Kind, loader: Loader, name: str, text: str | None = None) -> None:
    """A step in answering a request."""
    journal = loader.runtime.journal
    # An override of `findClass` that calls its superclass's has made one search, not two.
    last, step = journal.events and journal.events[-1], (kind, name, loader.id, journal.cause)
    repeats = last and (last.kind, last.class_name, last.loader, last.cause) == step
    if not repeats and (not loader.belongs_to_jdk or _open_request(loader, name)):
        places = loader.path if kind is Kind.SEARCH else ()
        journal.record(kind, name, loader, named=name, places=places, text=text)
