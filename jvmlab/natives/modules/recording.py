"""Records the layers that a program makes, what it adds to modules, and what it is denied."""

from __future__ import annotations

from functools import partial
from itertools import islice

from jvmlab.engine import frames
from jvmlab.engine.bodies import around
from jvmlab.engine.dispatch import Function, spreader
from jvmlab.engine.machine import Machine
from jvmlab.engine.values import mirrored, text_of
from jvmlab.loaders.modules import module_of
from jvmlab.model.runtime import Value
from jvmlab.trace.events import Kind

_STRING, _THROWABLE = "Ljava/lang/String;", "Ljava/lang/Throwable;"


@around("java/lang/ModuleLayer.<init>")
def make_layer(
    vm: Machine, code: Function, this: Value, configuration: Value, parents: Value, loaders: Value
) -> None:
    code(this, configuration, parents, loaders)
    if loaders is not None:  # it is not the empty layer
        from jvmlab.loaders.layers import record_layer

        record_layer(vm, this)


def _grant(relation: str, skipped: int, vm: Machine, code: Function, *arguments: Value) -> Value:
    """After `skipped` arguments come a module, a package or a service, and a target."""
    from jvmlab.loaders.layers import id_of, record_boot_layer
    from jvmlab.trace.modules import Edge, Relation

    result = spreader(len(arguments))(code, arguments)
    source, first, *_ = arguments[skipped:]
    by_jdk = any(frame.method.owner.library for frame in islice(frames.walk(vm), 1))
    if source.name is not None and not by_jdk:
        subject: str | None
        if relation == Relation.USES:
            if vm.call(source, "getDescriptor()Ljava/lang/module/ModuleDescriptor;").automatic:
                return result  # it may use every service already
            target, subject = None, mirrored(first).binary_name
        else:
            target = id_of(vm, module_of(vm, arguments[-1]))
            subject = None if relation == Relation.READS else text_of(first)
        record_boot_layer(vm)
        edge = Edge(Relation(relation), id_of(vm, module_of(vm, source)), target, subject)
        vm.journal.record(Kind.GRANT, edge=edge)
    return result


for _relation in ("reads", "exports", "opens", "uses"):
    _method = f"add{_relation.title()}"
    around(f"java/lang/Module.{_method}")(partial(_grant, _relation, 0))
    if _relation != "uses":
        around(f"java/lang/ModuleLayer$Controller.{_method}")(partial(_grant, _relation, 1))


@around(
    f"java/lang/IllegalAccessException.<init>({_STRING})V",
    f"java/lang/reflect/InaccessibleObjectException.<init>({_STRING})V",
    f"java/util/ServiceConfigurationError.<init>({_STRING})V",
    f"java/util/ServiceConfigurationError.<init>({_STRING}{_THROWABLE})V",
)
def deny(vm: Machine, code: Function, *arguments: Value) -> None:
    """Many programs catch these in silence, so each is recorded as the JDK makes it."""
    spreader(len(arguments))(code, arguments)
    by_jdk = any(frame.method.owner.library for frame in islice(frames.walk(vm), 1))
    if by_jdk and vm.location()[0]:
        vm.journal.record(Kind.DENY, error=vm.failure(arguments[0]))
