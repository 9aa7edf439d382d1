"""The reasons that a trace records. Each comment names the fields that hold the subjects.

A value is what a saved trace holds, and so never changes. `views/` has the words for people.
"""

from __future__ import annotations

from enum import StrEnum
from typing import TypeAlias


class Fault(StrEnum):
    """Why a `fail` event's class could not be loaded, linked or cast."""

    NOT_FOUND = "not found"
    WRONG_NAME = "wrong name"  # its class file declares another name
    PROHIBITED_PACKAGE = "prohibited package"
    CIRCULARITY = "circularity"
    DUPLICATE = "duplicate"  # related is the class that the loader has under this name
    CONSTRAINT = "constraint"  # two loaders mean different classes by the name in subject
    FAILED_BEFORE = "failed before"  # the same reference failed earlier (JVMS 5.4.3)

    # What is wrong with related, which is a supertype or a class that a reference names.
    IS_INTERFACE = "is an interface"
    IS_CLASS = "is a class"
    FINAL_CLASS = "final class"
    FINAL_METHOD = "final method"
    SEALED = "sealed"
    NOT_INSTANTIABLE = "not instantiable"
    INNER_CLASSES = "inner classes"  # the two classes' InnerClasses attributes disagree

    # What is wrong with related's member, which has this descriptor.
    NO_FIELD = "no field"
    NO_METHOD = "no method"
    NO_CONSTRUCTOR = "no constructor"
    IS_STATIC = "is static"
    NOT_STATIC = "not static"
    FINAL_FIELD = "final field"

    # Why related, or its member, is not accessible.
    PACKAGE_ACCESS = "package access"  # or protected access
    PRIVATE_ACCESS = "private access"
    BROKEN_NEST = "broken nest"  # it is private, and a nest host was not confirmed
    NOT_READ = "not read"  # the module of the class does not read that of related
    NOT_EXPORTED = "not exported"  # related's module does not export its package to the class's

    # Why the class of an object has no method to run for related's member.
    NO_BODY = "no body"
    CONFLICTING_DEFAULTS = "conflicting defaults"
    NOT_PUBLIC = "not public"
    NOT_IMPLEMENTED = "not implemented"  # it does not implement the interface in subject

    NO_NATIVE_METHOD = "no native method"  # member
    NO_NATIVE_LIBRARY = "no native library"  # subject is the library; places
    CAST = "cast"  # related is the class that it was cast to
    ARRAY_CAST = "array cast"  # the same, but the event names an array type by its element class


class Miss(StrEnum):
    """What a `miss` event did not find."""

    NAMESAKE = "namesake"  # class_id is no subtype of related, but of another class of that name
    NO_PROVIDER = "no provider"  # of the service class_id, that loader can see


class Wait(StrEnum):
    """What a thread waits for. `other_thread` is the one that it depends on, if that is known."""

    INITIALIZATION = "initialization"  # of the class in subject
    LINKING = "linking"  # of the class in subject
    MONITOR = "monitor"  # of an instance of the class in subject
    CLASS_MONITOR = "class monitor"  # of the Class object of the class in subject
    NOTIFICATION = "notification"  # on an instance of the class in subject
    CLASS_NOTIFICATION = "class notification"
    JOIN = "join"
    SLEEP = "sleep"  # nanos
    PARK = "park"  # subject is the kind of lock, if there is one
    SPIN = "spin"  # in a loop, for a change that no thread can make; only a search sees this


class Skip(StrEnum):
    """Why a class's bytecode is not verified."""

    BOOTSTRAP = "bootstrap"
    OLD_CLASS_FILE = "old class file"  # only in traces of format 1; subject is the version


class Constant(StrEnum):
    """What a `resolve` event resolved, if its constant names no class."""

    CALL_SITE = "call site"
    METHOD_TYPE = "method type"
    METHOD_HANDLE = "method handle"
    DYNAMIC = "dynamic constant"


class Generated(StrEnum):
    """The class for which a superinterface is initialised, if the trace leaves that class out."""

    LAMBDA = "lambda"
    PROXY = "proxy"


class Step(StrEnum):
    """A step in the search order of a web application's loader, or of a bundle's."""

    WEBAPP_STOPPED = "webapp stopped"
    WEBAPP_LOADED = "webapp loaded"
    WEBAPP_JDK = "webapp jdk"
    WEBAPP_DELEGATES = "webapp delegates"
    WEBAPP_FILTERED = "webapp filtered"
    WEBAPP_OWN = "webapp own"
    WEBAPP_PARENT = "webapp parent"

    BUNDLE_LOADED = "bundle loaded"
    BUNDLE_JAVA = "bundle java"
    BUNDLE_BOOT = "bundle boot"
    BUNDLE_IMPORTED = "bundle imported"  # subject is the exporter
    BUNDLE_REQUIRED = "bundle required"  # subject is the required bundle
    BUNDLE_OWN = "bundle own"
    BUNDLE_STOP = "bundle stop"
    BUNDLE_DYNAMIC = "bundle dynamic"  # subject is the exporter
    BUNDLE_NO_EXPORTER = "bundle no exporter"


Reason: TypeAlias = Fault | Miss | Wait | Skip | Constant | Generated | Step


class Hold(StrEnum):
    """How one link in a path of references keeps its target alive."""

    # The roots.
    LIVE_THREAD = "live thread"
    THREAD = "thread"  # the JVM keeps it for this thread
    RUNNING = "running"  # thread is running the method in through
    LOCAL = "local"  # of the method in through
    BUILT_IN_LOADER = "built-in loader"  # the one in through defined it
    PYTHON = "python"
    SERVER = "server"
    JVM = "jvm"
    STRING = "string"
    FINALIZER = "finalizer"

    # From the target of the link before.
    FIELD = "field"  # the one in through
    STATIC_FIELD = "static field"  # the one in through
    ELEMENT = "element"
    FRAME = "frame"
    CONSTANT = "constant"
    FAILURE = "failure"
    CLASS = "class"
    SUPERCLASS = "superclass"
    LOADER = "loader"
    PARENT = "parent"
    LOADED = "loaded"


class Target(StrEnum):
    """What a link in a path of references leads to."""

    OBJECT = "object"
    CLASS = "class"
    LOADER = "loader"
    THREAD = "thread"


class Limit(StrEnum):
    """The limit at which a run was stopped."""

    STEPS = "steps"
    OUTPUT = "output"
    STACKS = "stacks"  # the memory of all threads' stacks
    THREADS = "threads"
    TIME = "time"


class Unrepeatable(StrEnum):
    """Something that a program read, and that differs from one run of `java` to the next."""

    CLOCK = "the clock"
    RANDOMNESS = "unseeded randomness"
    IDENTITY_HASHES = "identity hashes"
    SET_ORDER = "the order of a Set.of or Map.of"
    THREAD_IDS = "thread ids"
    PROCESS_ID = "the process id"
    TEMPORARY_NAME = "a temporary file's name"
    NETWORK = "the network"
    STACK_SIZE = "the size of the stack"
    HEAP_SIZE = "the heap's size"
    CLASS_COUNT = "the number of the JDK's classes"


class Detail(StrEnum):
    """Something that a trace may lack, because its engine cannot observe it."""

    CAUSES = "causes"  # why each initialisation began, and when it ended
    REQUESTS = "requests"
    MISSES = "misses"  # `miss` events
    RESOLUTIONS = "resolutions"
    STATICS = "statics"
    CYCLES = "cycles"  # `reenter` events
    WAITS = "waits"  # other than those of a deadlock
    RETENTIONS = "retentions"
