"""The rule behind an event, in a sentence, for the step-through."""

from __future__ import annotations

from jvmlab.trace.events import Event, Kind, Stage, Trigger
from jvmlab.trace.reasons import Skip
from jvmlab.trace.record import Trace
from jvmlab.views import sentences

_STAGES = {
    Stage.LOADING: "a loader must produce a class of the name that it was asked for",
    Stage.FORMAT: "the bytes must be a well-formed class file before a class is made of them",
    Stage.METADATA: "its supertypes are loaded first, and must allow it to extend them",
    Stage.BYTECODE: "no instruction may ever meet a value of the wrong type",
    Stage.REFERENCES: "what a reference names must exist, and be accessible",
    Stage.REDEFINITION: "only the code of methods may change, and the new file must be sound",
}
_KINDS = {
    Kind.REQUEST: "a name means a class only once a loader has answered for it",
    Kind.SEARCH: "a loader that does not take another's class must find the bytes itself",
    Kind.SHORTCUT: "each of the JDK's packages belongs to one module, and so to one loader",
    Kind.STEP: "a loader chooses for itself whom to ask, and in what order",
    Kind.ANSWER: "a loader may answer with a class that another loader defined",
    Kind.LOAD: "a class is its name together with its defining loader; loading runs no code of it",
    Kind.INITIATE: "from now on the name means this class to that loader, which is not asked again",
    Kind.UNLOAD: "a class can go only together with its defining loader",
    Kind.CONTEXT_LOADER: "a parent cannot see its children's classes, so it borrows a loader",
    Kind.LAYER: "a layer gives each of its modules to a loader, and loads no class",
    Kind.GRANT: "a module may gain reads, exports and opens, and never loses one",
    Kind.DENY: "reflection keeps to the limits of modules, as bytecode does",
    Kind.TRANSFORM: "an agent may replace a class file before the JVM reads it",
    Kind.REDEFINE: "static fields and objects keep their values, and no initialiser runs again",
    Kind.PREPARE: "preparation makes room for the static fields, and runs no code",
    Kind.RESOLVE: "a reference is resolved once, on first use; that initialises nothing",
    Kind.INITIALIZE: "its field initialisers and static blocks run once, in the source's order",
    Kind.INITIALIZED: "any thread may now use the class without waiting",
    Kind.REENTER: "a thread does not wait for itself, so it may see fields that are not yet set",
    Kind.READ: "a field holds its default until the initialiser reaches the line that sets it",
    Kind.WRITE: "a static field holds its default until code assigns to it",
    Kind.RACY_READ: "with nothing to order it and another thread's write, it may get an old value",
    Kind.RACY_WRITE: "with nothing to order it and another thread's access, it may be seen late",
    Kind.CHANGE: "the field refers to the same object, whose contents have changed",
}


def principle(trace: Trace, index: int) -> str:
    """Its section of the specification, if it has one, and what that comes to."""
    section, said = sentences.rule(trace, index), _said(trace.events[index])
    if section and said:
        return f"{section}: {said}."
    return f"{said[0].upper()}{said[1:]}." if said else f"{section}." if section else ""


def _said(event: Event) -> str | None:
    match event.kind:
        case Kind.FAIL if event.stage is Stage.INITIALIZATION:
            return "an initialiser that has failed is never run again, and the class stays unusable"
        case Kind.FAIL if event.stage is None and event.related is not None:
            return "two classes are the same only if their names and their defining loaders are"
        case Kind.FAIL | Kind.VERIFY if event.stage and not isinstance(event.reason, Skip):
            return _STAGES[event.stage]
        case Kind.WAIT if event.class_id is not None:
            return "one thread initialises a class, and the others that need it wait"
        case Kind.REQUEST if event.trigger is Trigger.DELEGATION:
            return "a loader may delegate, and as a rule asks its parent before it searches"
        case Kind.ANSWER if event.class_id is None:
            return "a miss goes back to whoever asked, who may then search elsewhere"
    return _KINDS.get(event.kind)
