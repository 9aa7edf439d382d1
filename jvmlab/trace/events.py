"""The events of a run. Class names are binary names, with dots: `zoo.Keeper$1`."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, TypedDict

from jvmlab.trace.reasons import Reason

if TYPE_CHECKING:  # a run with no modules or agents starts sooner without these
    from jvmlab.trace.differences import Difference
    from jvmlab.trace.modules import Edge


class Kind(StrEnum):
    """What an event records. The comments name the fields of `Event` that each kind fills."""

    # Loading. A request stays open until its answer, and is the cause of what happens between.
    REQUEST = "request"  # loader is asked for class_name; trigger
    SEARCH = "search"  # loader looks for class_name itself; places, where they are known
    SHORTCUT = "shortcut"  # a built-in loader knows the package's module; text names the module
    STEP = "step"  # loader takes a step of its search order: reason, or a user's member and text
    ANSWER = "answer"  # closes the request in cause; class_id, or None for a miss; maybe error
    LOAD = "load"  # loader defines class_id, after its supertypes
    INITIATE = "initiate"  # loader is recorded as an initiating loader of another's class_id
    UNLOAD = "unload"  # class_id goes with its loader; with none, a loader that defined none goes
    CONTEXT_LOADER = "context-loader"  # the JDK method in member took loader from its thread

    # Linking.
    VERIFY = "verify"  # stage begins for class_name; reason, if it is skipped
    PREPARE = "prepare"  # class_id's static fields get their defaults, and it is linked
    RESOLVE = "resolve"  # see `Event` for its fields

    # Initialisation. A demand stays open until `initialized` or `fail`.
    DEMAND = "demand"  # class_id is marked as in progress (JVMS 5.5, step 6); trigger, member, via
    INITIALIZE = "initialize"  # its own initialiser is about to run, after its supertypes'
    INITIALIZED = "initialized"
    REENTER = "reenter"  # the thread that is initialising class_id uses it (step 3); trigger
    READ = "read"  # member is read before class_id's initialiser sets it, at `ahead`; text
    WRITE = "write"  # class_id's static field in member gets the value described in text
    CHANGE = "change"  # like a write, but what changed is inside the array or collection it holds

    FAIL = "fail"  # a phase failed for class_name, or class_id once defined; stage, error, reason
    MISS = "miss"  # the JDK's code is told no, and the JVM throws nothing; reason
    PRINT = "print"  # text, a line at most unless folded, on the stream in member: "out" or "err"

    # Modules.
    LAYER = "layer"  # the program makes a layer; subject is its position in the module graph
    GRANT = "grant"  # a module gains edge at run time, as by `Module.addOpens`; via
    DENY = "deny"  # reflection, a lookup or ServiceLoader throws error for want of an edge; via

    # Agents. A refused redefinition is a `fail` with the same fields.
    # The transformer in subject and related changes class_name's file, or throws error.
    TRANSFORM = "transform"  # differences; class_id, unless the class is never defined
    REDEFINE = "redefine"  # class_id gets another class file; trigger, differences

    # Threads.
    START = "start"  # thread starts other_thread
    WAIT = "wait"  # thread blocks; reason, other_thread; class_id for an initialiser
    RESUME = "resume"
    END = "end"  # thread ends; error, if an exception was not caught
    # In a replayed schedule, the first few accesses by each thread to a variable with a data race.
    RACY_READ = "racy-read"  # of the variable in subject; text describes the value, if it is told
    RACY_WRITE = "racy-write"


class Trigger(StrEnum):
    """Why a class was asked for, or initialised."""

    MAIN = "main class"
    NEW = "new"
    GETSTATIC = "getstatic"
    PUTSTATIC = "putstatic"
    INVOKESTATIC = "invokestatic"
    SUPERCLASS = "superclass"
    SUPERINTERFACE = "superinterface"
    FOR_NAME = "Class.forName"
    REFLECTION = "reflection"
    METHOD_HANDLE = "method handle"
    PYTHON = "Python"
    AGENT = "agent's class"
    # These only ever load.
    RESOLUTION = "resolution"
    VERIFICATION = "verification"
    NEST_HOST = "nest host"
    LOAD_CLASS = "loadClass"
    DELEGATION = "delegation"
    # These only ever redefine.
    REDEFINE = "redefineClasses"
    RETRANSFORM = "retransformClasses"
    DEBUGGER = "debugger"  # or other native code


SUPERTYPES = (Trigger.SUPERCLASS, Trigger.SUPERINTERFACE)


class Stage(StrEnum):
    """The part of a class's life in which an event lies. Verification has four."""

    LOADING = "loading"
    FORMAT = "format"
    METADATA = "metadata"
    BYTECODE = "bytecode"
    REFERENCES = "symbolic references"
    INITIALIZATION = "initialization"
    REDEFINITION = "redefinition"


class State(StrEnum):
    LOADED = "loaded"
    LINKED = "linked"
    INITIALIZING = "initializing"
    INITIALIZED = "initialized"
    ERRONEOUS = "erroneous"

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True, slots=True)
class Location:
    """An instruction in one of the program's own methods."""

    class_id: int
    method: str
    descriptor: str
    offset: int
    instruction: str
    line: int | None
    operand: str = field(default="", compare=False)  # in short: "Dog.legs"
    version: int = 0  # of the class file: 0, or a place in `ClassInfo.versions`, from 1


@dataclass(frozen=True, slots=True)
class Failure:
    """A Java exception."""

    type: str
    message: str | None = None
    cause: Failure | None = None

    def __str__(self) -> str:
        return self.type if self.message is None else f"{self.type}: {self.message}"


@dataclass(frozen=True, slots=True)
class Event:
    """One step of a run. Ids are positions in the lists of the `Trace`.

    In a `resolve` event, `at` is the instruction and `pool_index` its constant. `class_name` is
    the class that the constant names, `class_id` the class found (for a member, the one that
    declares it; for an array, its element class), and `member` the field or method, if any. For
    a constant that names no class, `reason` says what it is: a call site, a method handle.

    A failed cast is a `fail` event with no stage: `class_id` is the object's class, and `related`
    the class that it was cast to.
    """

    kind: Kind
    thread: int = 0
    cause: int | None = None  # the innermost request, verification or demand open on the thread
    at: Location | None = None  # the innermost frame of the program's own code
    class_name: str | None = None
    class_id: int | None = None
    loader: int | None = None
    trigger: Trigger | None = None
    member: str | None = None  # for a demand, as the instruction spells it: "Dog.legs"
    via: str | None = None  # the JDK method that `at` called, when the event came from inside it
    stage: Stage | None = None
    text: str | None = None
    places: tuple[str, ...] = ()
    error: Failure | None = None
    related: int | None = None  # a second class that a failure is about
    other_thread: int | None = None
    pool_index: int | None = None
    folded: int = 0  # how many earlier events like this one were left out
    reason: Reason | None = None
    subject: str | None = None  # a name that the reason is about, if no other field holds it
    descriptor: str | None = None  # of member
    nanos: int | None = None
    time: int | None = None  # microseconds since the JVM started, if the engine has a real clock
    callers: tuple[Location, ...] = ()  # beyond `at`, the nearest frame in each other jar or folder
    ahead: Location | None = None  # code not reached yet: a read's write, or the call of a wait
    edge: Edge | None = None
    differences: tuple[Difference, ...] = ()  # from the class file before


class Details(TypedDict, total=False):
    """The fields of an `Event` that the code which reports it may give."""

    trigger: Trigger | None
    member: str | None
    descriptor: str | None
    text: str | None
    places: tuple[str, ...]
    error: Failure | None
    other_thread: int | None
    pool_index: int | None
    folded: int
    reason: Reason | None
    subject: str | None
    nanos: int | None
    ahead: Location | None
    edge: Edge | None
