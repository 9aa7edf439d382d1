"""java.lang.Throwable and StackTraceElement."""

from __future__ import annotations

from jvmlab.classfile.attributes import source_file
from jvmlab.engine import describing, frames
from jvmlab.engine.bodies import native, returns
from jvmlab.engine.frames import Frame
from jvmlab.engine.machine import Machine
from jvmlab.engine.values import frames_of
from jvmlab.model.runtime import Value

_ELEMENT = "java/lang/StackTraceElement"
_BUILTIN_LOADER, _JDK_MODULE = 1, 2  # bits of `format`: leave out the loader, and the version

# `describe_frame` has done it, without the boot layer that the JDK would consult.
returns(None, f"{_ELEMENT}.computeFormat")


@native("java/lang/Throwable.fillInStackTrace(I)Ljava/lang/Throwable;")
def fill_in_stack_trace(vm: Machine, this: Value, _: int) -> Value:
    stack = frames.visible(frames.walk(vm), making=this._class.supers)
    vm.set_backtrace(this, stack)
    vm.spend(300 + 40 * len(stack))
    return this


@native("java/lang/NullPointerException.getExtendedNPEMessage")
def null_message(vm: Machine, this: Value) -> Value:
    return vm.string(describing.null_message(this))


@native(f"{_ELEMENT}.initStackTraceElements")
def init_elements(vm: Machine, elements: Value, source: Value, *_depth: int) -> None:
    stack = frames_of(getattr(source, "backtrace", source))
    for element, frame in zip(elements.data, stack, strict=False):
        describe_frame(vm, element, frame)


def elements_of(vm: Machine, stack: list[Frame]) -> Value:
    cls = vm.initialized(_ELEMENT)
    return vm.array(cls, [describe_frame(vm, vm.allocate(cls), frame) for frame in stack])


def describe_frame(vm: Machine, element: Value, frame: Frame) -> Value:
    vm.spend(100)
    owner = frame.method.owner
    loader, module, line = owner.loader, owner.module, frame.line
    element.declaringClass = vm.intern(owner.binary_name)
    element.methodName = vm.intern(frame.method.name)
    element.fileName = vm.string(source_file(owner.file))
    element.lineNumber = -1 if line is None else line
    element.moduleName = vm.string(module.name if vm.launch.layout == "modules" else None)
    element.moduleVersion = vm.string(module.version)
    if not loader.built_in:
        element.classLoaderName = loader.object.name
    elif loader is not vm.bootstrap:
        element.classLoaderName = vm.intern(loader.name)
    element.format = _BUILTIN_LOADER * loader.built_in | _JDK_MODULE * module.of_jdk
    return element
