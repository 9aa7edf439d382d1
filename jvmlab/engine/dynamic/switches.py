"""Pattern switches, as `SwitchBootstraps` would link them."""

from __future__ import annotations

from collections.abc import Callable

from jvmlab.classfile.attributes import bootstrap_methods
from jvmlab.classfile.descriptors import class_name_of, internal_name, split_method
from jvmlab.classfile.pool import Tag
from jvmlab.classfile.structure import Access, ClassFile
from jvmlab.engine.dispatch import Function
from jvmlab.engine.dynamic.call_site import CallSite
from jvmlab.engine.handles.types import resolve_type
from jvmlab.engine.values import UNWRAPPED, text_of
from jvmlab.model import loading, resolution
from jvmlab.model.runtime import Thrown, Value
from jvmlab.trace.events import Trigger

_Test = Callable[[Value], object]
_GENERATED_SINCE = 22
_NO_SUCH_CONSTANT = ("java/lang/ClassNotFoundException", "java/lang/IllegalArgumentException")


def link(site: CallSite) -> Function | None:
    if not _is_usual(site):
        return None
    tags, of_enum = set(map(site.referrer.file.pool.tag, site.arguments)), site.name == "enumSwitch"
    by_table = of_enum and Tag.CLASS not in tags  # then no class is generated until a guard fails
    has_constants = (Tag.STRING if of_enum else Tag.DYNAMIC) in tags
    parameters = ("java/util/function/BiPredicate", "java/util/List") if has_constants else ()
    if not by_table:
        _use(site, *parameters, trigger=Trigger.FOR_NAME)
    tests = [_test(site, index, by_table) for index in site.arguments]
    started = False

    def first_match(target: Value, start: int) -> int:
        nonlocal started
        if not started and (start or not by_table):
            _use(site, *parameters, trigger=Trigger.FOR_NAME)
            _use(site, "java/util/Objects")
            started = True
        if not 0 <= start <= len(tests):
            site.vm.call_static("java/util/Objects", "checkIndex(II)I", start, len(tests) + 1)
        if target is None:
            return -1
        return next((i for i in range(start, len(tests)) if tests[i](target)), len(tests))

    return first_match


def _is_usual(site: CallSite) -> bool:
    """Whether it selects on an object, by the labels that javac writes without a preview."""
    file = site.referrer.file
    parameters, result = split_method(site.descriptor)
    if (*parameters[1:], result) != ("I", "I") or len(parameters[0]) == 1:
        return False
    if site.name == "enumSwitch":
        selector = resolve_type(site.referrer, parameters[0])
        tags = set(map(file.pool.tag, site.arguments))
        return bool(selector.access & Access.ENUM) and tags <= {Tag.CLASS, Tag.STRING}
    return site.name == "typeSwitch" and all(
        file.pool.dynamic(index).descriptor == "Ljava/lang/Enum$EnumDesc;"
        if file.pool.tag(index) == Tag.DYNAMIC
        else file.pool.tag(index) in (Tag.CLASS, Tag.STRING, Tag.INTEGER)
        for index in site.arguments
    )


def _use(site: CallSite, *names: str, trigger: Trigger = Trigger.RESOLUTION) -> None:
    """Newer JDKs generate a class beside the switch's own. That loader is asked for its needs."""
    if site.vm.feature >= _GENERATED_SINCE:
        for name in names:
            loading.require(site.referrer.loader, name, trigger)


def _test(site: CallSite, index: int, by_table: bool) -> _Test:
    file = site.referrer.file
    tag = file.pool.tag(index)
    if tag == Tag.CLASS:
        cls = resolution.resolve_class(site.referrer, index)
        return lambda target: target._class.is_subtype_of(cls)
    if tag == Tag.INTEGER:
        return _number_test(site, file.pool.number(index))
    if tag == Tag.DYNAMIC:  # an EnumDesc, made from a ClassDesc and a name
        *_, class_desc, name = _arguments(file, index)
        enum = internal_name(file.pool.text(_arguments(file, class_desc)[-1]))
        return _constant_test(site, enum, file.pool.text(name), by_table)
    text = file.pool.text(index)
    if site.name == "enumSwitch":
        enum = class_name_of(split_method(site.descriptor)[0][0])
        return _constant_test(site, enum, text, by_table)
    return lambda target: target._class.name == "java/lang/String" and text_of(target) == text


def _number_test(site: CallSite, number: float) -> _Test:
    def test(target: Value) -> bool:
        _use(site, "java/lang/Number")
        if "java/lang/Number" not in target._class.supertypes:
            _use(site, "java/lang/Character")
        return target._class.name in UNWRAPPED and target.value == number

    return test


def _constant_test(site: CallSite, enum_name: str, name: str, by_table: bool) -> _Test:
    """The label's enum is loaded only once a constant of some enum is held against it."""
    vm = site.vm
    constants: list[Value] = []  # the label's, once it is known; None if there is no such constant

    def test(target: Value) -> bool:
        if not constants:
            if not by_table:
                _use(site, "java/lang/Integer")
            if "java/lang/Enum" not in target._class.supertypes:
                return False
            try:
                enum = loading.load(site.referrer.loader, enum_name, Trigger.FOR_NAME)
                if enum not in target._class.supers:
                    return False
                arguments = vm.mirror(enum), vm.intern(name)
                constants.append(vm.call_static("java/lang/Enum", "valueOf", *arguments))
            except Thrown as thrown:
                if not any(map(thrown.is_a, _NO_SUCH_CONSTANT)):
                    raise
                constants.append(None)
        return target is constants[0]

    return test


def _arguments(file: ClassFile, index: int) -> tuple[int, ...]:
    return bootstrap_methods(file)[file.pool.dynamic(index).bootstrap]
