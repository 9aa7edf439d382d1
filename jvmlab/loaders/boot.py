"""What the JDK does before it loads the main class: it makes the boot layer, and adds to it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from jvmlab.classfile.descriptors import binary_name
from jvmlab.engine.console import Console
from jvmlab.engine.machine import Machine
from jvmlab.engine.stops import Stop
from jvmlab.jdk.image import INCUBATOR
from jvmlab.jdk.launch import Grant
from jvmlab.loaders.resolver import resolve
from jvmlab.model.modules import check_package_names
from jvmlab.model.runtime import Thrown
from jvmlab.trace.events import Failure
from jvmlab.trace.record import Ending, Outcome

_BOOTSTRAP = "jdk/internal/module/ModuleBootstrap"


def make_boot_layer(vm: Machine) -> None:
    """With no options for modules, the default layer stands, and there is nothing to do."""
    launch = vm.launch
    if resolves := launch.module_path or launch.main_module or launch.add_modules:
        _resolve(vm)
    if resolves or launch.add_reads:
        from jvmlab.loaders.layers import record_boot_layer

        record_boot_layer(vm)
    if launch.add_reads:
        _add_reads(vm)
    if launch.add_exports:
        _add_grants(vm, launch.add_exports, opens=False)
    if launch.add_opens:
        _add_grants(vm, launch.add_opens, opens=True)


def _resolve(vm: Machine) -> None:
    layer = resolve(vm)
    if isinstance(layer, Failure):
        raise _failed(vm, layer)
    try:
        check_package_names(vm.app, layer.own_packages)
    except Thrown as thrown:
        failure = vm.failure(thrown.throwable)
        raise _failed(vm, replace(failure, type="java.lang.LayerInstantiationException")) from None
    vm.boot_layer = layer
    if vm.launch.main_module and not vm.main_class:
        vm.main_class = binary_name(layer.info(vm.launch.main_module).main_class or "")
    if incubating := [name for name in layer.jdk if name.startswith(INCUBATOR)]:
        console = vm.service(Console)
        names = ", ".join(incubating)
        console.print("err", f"WARNING: Using incubator modules: {names}{console.newline}")


def _failed(vm: Machine, failure: Failure) -> Stop:
    from jvmlab.loaders.layers import record_no_layer

    vm.uncaught = failure
    record_no_layer(vm)
    lines = ["Error occurred during initialization of boot layer", str(failure)]
    lines += [f"Caused by: {failure.cause}"] if failure.cause else []
    console = vm.service(Console)
    console.print("out", "".join(line + console.newline for line in lines))
    return Stop(Outcome(Ending.LAUNCH_FAILED, 1))


def _add_reads(vm: Machine) -> None:
    """`java` hands the option to the JDK's code as properties, which that code removes."""
    for number, reads in enumerate(vm.launch.add_reads):
        key = vm.string(f"jdk.module.addreads.{number}")
        vm.call_static("java/lang/System", "setProperty", key, vm.string(str(reads)))
    vm.call_static(_BOOTSTRAP, "addExtraReads", vm.static("java/lang/System", "bootLayer").value)


def _add_grants(vm: Machine, grants: Sequence[Grant], opens: bool) -> None:
    targets: dict[str, list[str]] = {}
    for module, package, names in grants:
        targets.setdefault(f"{module}/{package}", []).extend(names)
    table = vm.new("java/util/HashMap")
    for key, found in targets.items():
        listed = vm.call_static("java/util/Arrays", "asList", vm.strings(found))
        vm.call(table, "put", vm.string(key), listed)
    # The method needs nothing of its class's initialiser, which takes longer than a short program.
    method = vm.method(vm.cls(_BOOTSTRAP), "addExtraExportsOrOpens")
    vm.invoke(method, (vm.static("java/lang/System", "bootLayer").value, table, opens))
