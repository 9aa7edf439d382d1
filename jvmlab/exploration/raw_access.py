"""Treatments for the bodies in Python that read or write fields and array elements."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from jvmlab.engine.layout import attribute_of, layout_of
from jvmlab.engine.values import ArrayInstance, Instance, text_of
from jvmlab.exploration import variables
from jvmlab.exploration.calls import Call, quietly, run_in
from jvmlab.exploration.history import Mode, Part
from jvmlab.exploration.variables import Variable
from jvmlab.model.classes import Field
from jvmlab.model.runtime import Value
from jvmlab.natives.misc.unsafe import places_at
from jvmlab.natives.reflect.members import member_of
from jvmlab.trace.events import Trigger
from jvmlab.trace.exploration import Assumption, Obstacle

if TYPE_CHECKING:
    from jvmlab.exploration.memory import Watch

ACCESS = re.compile(
    r"(?:.*\.)?(?P<operation>get|put|\w+And\w+?)"
    r"(?P<type>Reference|Boolean|Byte|Char|Short|Int|Long|Float|Double)"
    r"(?P<order>|Volatile|Acquire|Release|Opaque|Plain|Unaligned)"
)
_STREAM = Variable("an open stream", "I", in_library=True, is_understood=False)


def arraycopy(watch: Watch, call: Call) -> Value:
    source, start, target, to, count = call.arguments
    watch.elements(source, False, start, count)
    watch.elements(target, True, to, count)
    return call.proceed()


def clone(watch: Watch, call: Call) -> Value:
    this = call.arguments[0]
    if this._class.component:
        watch.elements(this, writes=False)
    elif watch.on:
        for attribute in layout_of(this._class).defaults:
            watch.field(this, attribute, writes=False)
    return call.proceed()


def identity_hash(watch: Watch, call: Call) -> Value:
    """Each thread has a series of its own, so that what one gets does not depend on the others."""
    this, me = call.arguments[0], watch.me
    is_housekeeping = me.mode is Mode.QUIET or me.thread.uninterruptible
    if this is not None and not this._hash and not is_housekeeping:
        me.hashes += 1
        this._hash = ((me.id << 20) + me.hashes) * 0x1B6D3586 % 0x7FFFFFFF
    return call.proceed()


def intern(watch: Watch, call: Call) -> Value:
    """The first String to be interned with its text is the one that all get."""
    if watch.on and watch.me.mode is Mode.OPEN:
        watch.scheduler.point()
        text = text_of(call.arguments[0])
        watch.depend(watch.history.locate(watch.history, f"interned {text}"), writes=True)
    return call.proceed()


def reflected_element(watch: Watch, call: Call) -> Value:
    watch.elements(call.arguments[0], call.method.name.startswith("set"), call.arguments[1], 1)
    return call.proceed()


def reflected_field(watch: Watch, call: Call) -> Value:
    field, instance = member_of(call.arguments[0]), call.arguments[1]
    writes, variable = call.method.name.startswith("set"), variables.of_field(field)
    if watch.on and field.is_static:
        watch.vm.initialize(field.owner, Trigger.REFLECTION)  # it must come before the access
    if watch.on and variable is None and writes:
        watch.vm.note_unseen(call.name)
    elif watch.on and variable and field.is_static:
        watch.access(field, "value", variable, writes)
    elif watch.on and instance is not None and field.owner in instance._class.supers:
        watch.field(instance, attribute_of(field), writes)
    return quietly(watch, call)


def referent(watch: Watch, call: Call) -> Value:
    """`get`, `refersTo` and `clear` of a weak, soft or phantom reference."""
    me, this = watch.me, call.arguments[0]
    if me.mode is Mode.OPEN and not me.thread.uninterruptible:
        watch.vm.assumptions.add(Assumption.NO_COLLECTION)
        if watch.on:
            watch.field(this, "referent", writes=call.method.name == "clear0")
    return call.proceed()


def stream(watch: Watch, call: Call) -> Value:
    """An open file or an inflater, whose state is in Python. No file changes during a search."""
    if not watch.on or call.method.is_static:
        return call.proceed()
    this, *arguments = call.arguments
    descriptor = getattr(this, "fd", None)  # two streams may have the same
    watch.access(descriptor if isinstance(descriptor, Instance) else this, "<state>", _STREAM, True)
    arrays = [each for each in arguments if isinstance(each, ArrayInstance)]
    for array in arrays:
        watch.elements(array, array is arrays[-1])
    return call.proceed()


def resource_stream(watch: Watch, call: Call) -> Value:
    """A stream that quiet code has opened is one variable. Its buffers are not worth watching."""
    if not watch.on or call.method.is_static or watch.me.mode is not Mode.OPEN:
        return call.proceed()
    if watch.history.made_in(call.arguments[0]) is not Mode.QUIET:
        return call.proceed()
    result = stream(watch, call._replace(function=lambda *_: run_in(Mode.QUIET, watch, call)))
    if isinstance(result, ArrayInstance):
        watch.me.unshared.add(result)
    return result


def unsafe(watch: Watch, call: Call) -> Value:
    """Also for VarHandles and the atomic classes, which come down to `Unsafe`."""
    if not watch.on or watch.me.thread.uninterruptible:
        return call.proceed()
    base, offset = call.arguments[1:3]
    name = ACCESS.fullmatch(call.method.name)
    assert name is not None
    if base is None:
        watch.vm.note_unseen("memory outside the heap")
        return call.proceed()
    for owner, part in places_at(base, offset, name["type"]):
        if variable := _variable(watch, owner, part):
            _access(watch, owner, part, variable, name["operation"], name["order"])
    result = call.proceed()
    if watch.me.mode is Mode.OPEN:
        watch.settle()
    return result


def _variable(watch: Watch, owner: Value, part: Part) -> Variable | None:
    if isinstance(owner, Field):
        return variables.of_field(owner)
    if isinstance(owner, ArrayInstance):
        return None if watch.is_constant(owner) else variables.of_elements(owner._class.name)
    return watch.vm.variables[owner._class].get(str(part))


def _access(
    watch: Watch, owner: Value, part: Part, variable: Variable, operation: str, order: str
) -> None:
    me, writes = watch.me, operation != "get"
    is_plain = operation in ("get", "put") and order in ("", "Unaligned")
    if is_plain:
        watch.access(owner, part, variable._replace(is_volatile=False), writes)
    elif me.mode is not Mode.OPEN:  # as for a field updater, the variable may be the program's
        watch.access(owner, part, variable._replace(is_volatile=True, is_internal=True), writes)
    else:
        if order not in ("", "Volatile"):  # these allow more than any one interleaving shows
            watch.vm.note_unseen(order.lower(), Obstacle.WEAK_ORDER)
        me.unshared.clear()
        watch.scheduler.point()
        location = watch.locate(owner, part, variable)
        if order in ("Opaque", "Plain") or operation == "put":
            watch.depend(location, writes)
        else:
            watch.touch(location, writes)
        if not variable.is_volatile:
            laps = me.observations.laps
            watch.detector.check(location, variable, me.thread, me.clock, laps, writes, True)
        if operation == "put" and order != "Opaque":
            me.clock.release(location)
