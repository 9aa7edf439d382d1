"""The initialisation procedure (JVMS 5.5), with its steps numbered as they are there.

Only one thread runs at a time, and none is interrupted between two of these lines. So the
initialisation lock, which steps 1, 6, 10 and 12 take and release, needs no object of its own.
"""

from __future__ import annotations

from jvmlab.model.classes import JavaClass
from jvmlab.model.journal import Use, use
from jvmlab.model.linking import link
from jvmlab.model.runtime import Thrown
from jvmlab.trace.events import Kind, Stage, State, Trigger


def initialize(cls: JavaClass, trigger: Trigger, by: Use = None) -> None:
    """Initialise `cls` unless that has been done. `trigger` and `by` are for the trace."""
    runtime = cls.runtime
    journal, thread = runtime.journal, runtime.thread
    link(cls)

    # Step 1: take its initialisation lock.
    runtime.lock_initialization(cls)

    # Step 2: another thread is initialising it, so wait until that ends.
    while cls.state is State.INITIALIZING and cls.initializing_thread is not thread:
        runtime.await_initialization(cls)

    # Step 3: this thread is initialising it. Go on, and see its fields as they are so far.
    if cls.state is State.INITIALIZING:
        journal.reentered(cls, trigger, by)
        return

    # Step 4: nothing is left to do.
    if cls.state is State.INITIALIZED:
        return

    # Step 5: it failed once, and is never tried again.
    if cls.state is State.ERRONEOUS:
        message = f"Could not initialize class {cls.binary_name}"
        error = runtime.error("java/lang/NoClassDefFoundError", message, cls.initialization_error)
        raise journal.failed(error, Stage.INITIALIZATION, cls, **use(trigger, by))

    # Step 6: mark it as in progress. HotSpot has given the constant fields their values already.
    cls.state, cls.initializing_thread = State.INITIALIZING, thread
    with journal.initializing(cls, trigger, by):
        try:
            _initialize_supertypes(cls)  # step 7
            _run_initializer(cls)  # steps 8, 9 and 11
        except Exception as error:
            _finish(cls, State.ERRONEOUS)  # step 12, and the end of step 7
            if isinstance(error, Thrown):  # and not a bug in a loader that is written in Python
                _remember(cls, error)
            raise
        _finish(cls, State.INITIALIZED)  # step 10


def _initialize_supertypes(cls: JavaClass) -> None:
    """Step 7: a class's superclass, then those of its interfaces that have default methods."""
    if cls.is_interface:
        return
    if cls.superclass and _may_need_it(cls.superclass):
        initialize(cls.superclass, Trigger.SUPERCLASS)
    _initialize_interfaces(cls, cls, set())


def _initialize_interfaces(cls: JavaClass, subtype: JavaClass, seen: set[JavaClass]) -> None:
    for interface in cls.interfaces:
        if interface not in seen:
            seen.add(interface)
            _initialize_interfaces(interface, subtype, seen)
            if _may_need_it(interface) and interface.declares_default_method():
                initialize(interface, Trigger.SUPERINTERFACE, subtype)


def _may_need_it(cls: JavaClass) -> bool:
    """For a program's class that is ready, step 1 still orders its initialiser before this use."""
    return cls.state is not State.INITIALIZED or not cls.trusted


def _run_initializer(cls: JavaClass) -> None:
    """Step 9. For step 8, the initialiser itself asks whether assertions are enabled."""
    runtime = cls.runtime
    runtime.journal.record(Kind.INITIALIZE, cls)
    try:
        if initializer := cls.method("<clinit>", "()V"):
            runtime.run_initializer(initializer)
    except Thrown as thrown:
        # Step 11: an Error passes as it is, and anything else is wrapped.
        _remember(cls, thrown)
        if thrown.is_a("java/lang/Error"):
            raise
        raise runtime.error(
            "java/lang/ExceptionInInitializerError", None, thrown.throwable
        ) from None


def _remember(cls: JavaClass, thrown: Thrown) -> None:
    """HotSpot keeps a description of the first exception, as the cause of step 5's errors."""
    if cls.initialization_error is None and cls.runtime.wording.remembers_initialization_errors:
        cls.initialization_error = cls.runtime.initialization_error(thrown.throwable)


def _finish(cls: JavaClass, state: State) -> None:
    cls.state, cls.initializing_thread = state, None
    cls.runtime.notify_initialized(cls)
