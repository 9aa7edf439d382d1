"""What an instruction does on its first execution: resolve, check, and initialise if it must."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from jvmlab.engine import clues, dispatch, frames
from jvmlab.engine.dispatch import Function
from jvmlab.engine.layout import attribute_of, identifier
from jvmlab.engine.translations import Translation
from jvmlab.model import instructions, resolution, selection
from jvmlab.model.classes import Field, JavaClass, Method
from jvmlab.model.journal import WRITES_KEPT
from jvmlab.model.runtime import Thrown, Value
from jvmlab.trace.events import State, Trigger

if TYPE_CHECKING:
    from jvmlab.engine.machine import Machine


class Site:
    """`here` in a translated method. Each of these stores its answer in the function's globals,
    where the instruction finds it next time, unless a class is still being initialised."""

    __slots__ = ("__weakref__", "method", "names", "referrer", "translation", "vm")

    def __init__(
        self, vm: Machine, method: Method, translation: Translation, names: dict[str, Any]
    ) -> None:
        self.vm = vm
        self.method = method
        self.referrer = method.owner
        self.translation = translation
        self.names = names

    def mirror(self) -> Value:
        return self.vm.mirror(self.referrer)

    def constant(self, index: int) -> Value:
        value = self.names[f"constant{index}"] = self.vm.constant(self.referrer, index)
        return value

    def type(self, index: int) -> JavaClass:
        cls = self.names[f"type{index}"] = resolution.resolve_class(self.referrer, index)
        return cls

    def new(self, index: int) -> list[Value]:
        """Blank instances, of which the instruction takes one. It asks again when none is left."""
        vm, name = self.vm, f"new{index}"
        if known := self.names.get(name + "_class"):
            return vm.blanks(known)
        cls = instructions.instantiable(self.referrer, index)
        ready = self._initialize(cls, Trigger.NEW, 0)
        blanks = vm.blanks(cls)
        if ready:
            self.names[name], self.names[name + "_class"] = blanks, cls
        return blanks

    def construct(self, index: int, instance: Value) -> None:
        """In place of a call of `Object`'s constructor, which matters only to finalizers."""
        vm = self.vm
        if not self.names[f"special{index}"]:
            self.special(index)
        vm.constructed(instance)
        if not vm.has_finalizers:
            self.names[f"plain{index}"] = True
            vm.plain_constructors.add(self)

    def expect_finalizers(self) -> None:
        self.names.update({name: None for name in self.names if name.startswith("plain")})

    def static(self, index: int) -> Field:
        field, ready = self._field(index, Trigger.GETSTATIC)
        if ready:
            self.names[f"static{index}"] = field
        elif not field.writes:
            clues.note_early_read(self.vm, field)
        return field

    def put_static(self, index: int, value: Value) -> None:
        field, ready = self._field(index, Trigger.PUTSTATIC, writing=True)
        if ready and (field.owner.library or field.writes >= WRITES_KEPT):  # no longer traced
            self.names[f"target{index}"] = field
        field.value = value
        if not field.owner.library:
            self.vm.journal.wrote(field)

    def get_field(self, index: int, instance: Value) -> Value:
        return getattr(instance, self._attribute(index, instance, "get"))

    def put_field(self, index: int, instance: Value, value: Value) -> None:
        setattr(instance, self._attribute(index, instance, "put"), value)

    def call(self, index: int) -> Function:
        method = instructions.linked_method(self.method, index, "invokestatic")
        ready = self._initialize(method.owner, Trigger.INVOKESTATIC, index)
        function = method.function or self.vm.function(method)
        if ready:
            self.names[f"call{index}"] = function
        return function

    def special(self, index: int) -> Function:
        resolved = instructions.linked_method(self.method, index, "invokespecial")
        if resolved.name != "<init>":
            named = resolution.named_class(self.referrer, index)
            resolved = selection.select_special(self.referrer, named, resolved)
        function = self.names[f"special{index}"] = resolved.function or self.vm.function(resolved)
        return function

    def virtual(self, index: int, receiver: Value) -> None:
        named = resolution.named_class(self.referrer, index)
        instructions.linked_method(
            self.method, index, "invokeinterface" if named.is_interface else "invokevirtual"
        )
        if named.is_interface and receiver is not None and named not in receiver._class.supers:
            raise dispatch.not_implemented(receiver._class, named.name)
        dispatch.declare_in(named, self.referrer.file.pool.member(index))
        self.names[f"virtual{index}"] = True

    def polymorphic(self, index: int) -> Function:
        from jvmlab.engine import handles

        function = self.names[f"polymorphic{index}"] = handles.invoker(
            self.vm, self.referrer, index
        )
        return function

    def dynamic(self, index: int, offset: int) -> Function:
        from jvmlab.engine import dynamic

        function = self.names[f"dynamic{offset}"] = dynamic.link(
            self.vm, self.method, index, offset
        )
        return function

    def is_instance(self, index: int, value: Value) -> bool:
        cls = self.names[f"type{index}"] or self.type(index)
        return bool(value._class.is_subtype_of(cls))

    def cast(self, index: int, value: Value) -> None:
        if not self.is_instance(index, value):
            raise self.vm.bad_cast(value._class, self.type(index))

    def catch(self, error: Exception) -> tuple[int, Value]:
        """The offset of the handler for an exception (JVMS 2.10), and the exception's object."""
        vm, limit = self.vm, sys.getrecursionlimit()
        sys.setrecursionlimit(vm.stack_limit + vm.HEADROOM)
        try:
            assert error.__traceback__ is not None
            offset = frames.offset_of(self, error.__traceback__)
            thrown = error if isinstance(error, Thrown) else vm.thrown(error)
            vm.spend_much(150)
            code, _ = frames.code_and_lines(self.referrer.file, self.method.member)
            for handler in code.handlers:
                if handler.start <= offset < handler.end and self._catches(
                    handler.catch_type, thrown
                ):
                    return handler.target, thrown.throwable
            # The Python traceback has done its job, and would grow with every frame.
            raise thrown.with_traceback(None) from None
        finally:
            sys.setrecursionlimit(limit)

    def _catches(self, index: int, thrown: Thrown) -> bool:
        return (
            not index
            or resolution.resolve_class(self.referrer, index) in thrown.throwable._class.supers
        )

    def _initialize(self, cls: JavaClass, trigger: Trigger, index: int) -> bool:
        """Whether the instruction need never ask again."""
        if cls.state is not State.INITIALIZED:
            member = None
            if index and not cls.library:
                ref = self.referrer.file.pool.member(index)
                member = f"{ref.owner.rpartition('/')[2]}.{ref.name}"
            self.vm.initialize(cls, trigger, member)
        # No other thread runs while one of the JDK's classes is being initialised.
        return cls.state is State.INITIALIZED or cls.trusted

    def _field(
        self, index: int, trigger: Trigger | None, writing: bool = False
    ) -> tuple[Field, bool]:
        """The field, and whether its class is ready. Only a static one has a `trigger`."""
        referrer = self.referrer
        field = instructions.linked_field(self.method, index, trigger is not None, writing)
        ready = trigger is None or self._initialize(field.owner, trigger, index)
        if not referrer.trusted:
            resolution.constrain(referrer, resolution.named_class(referrer, index), field)
        return field, ready

    def _attribute(self, index: int, instance: Value, access: str) -> str:
        name = f"{access}{index}_attribute"
        attribute: str | None = self.names.get(name)
        if attribute is None:
            field, _ = self._field(index, None, writing=access == "put")
            attribute = self.names[name] = attribute_of(field)
            self.names[f"{access}{index}"] = attribute == identifier(field.name)
        if instance is None:
            raise self.vm.null_pointer(at_instruction=True)
        return attribute
