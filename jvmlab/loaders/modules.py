"""The java.lang.Module objects of the loaders' modules, and what the command line opens in them."""

from __future__ import annotations

from jvmlab.classfile.descriptors import internal_name
from jvmlab.engine.console import Console
from jvmlab.engine.machine import Machine
from jvmlab.engine.stops import unsupported
from jvmlab.jdk import boot_layer
from jvmlab.loaders.builtin import owner_of
from jvmlab.model.modules import Module
from jvmlab.model.runtime import Value


def object_of(vm: Machine, module: Module) -> Value:
    if module.object is None:
        if module.name is not None:
            this = vm.allocate(vm.initialized("java/lang/Module"))
            this.name = vm.intern(module.name)
            this.enableNativeAccess = module.loader.belongs_to_jdk
        elif module.loader is vm.bootstrap:
            this = vm.static("jdk/internal/loader/BootLoader", "UNNAMED_MODULE").value
        else:
            this = module.loader.object.unnamedModule
        this._module = module
        module.object = module.object or this
    return module.object


def named(vm: Machine, name: str) -> Value:
    """The object for a module of the boot layer."""
    return object_of(vm, owner_of(vm, name).named_module(name))


def grant_to_class_path(vm: Machine) -> None:
    """Carry out `--add-exports` and `--add-opens`, as the JDK does before loading `main`."""
    launch = vm.launch
    targets = {each for grant in launch.add_exports + launch.add_opens for each in grant.targets}
    if launch.module_path or launch.main_module or launch.add_modules or targets - {"ALL-UNNAMED"}:
        raise unsupported("a program's own named modules and module layers")
    for kind, grants in (("exports", vm.launch.add_exports), ("opens", vm.launch.add_opens)):
        for module, package, _ in grants:
            if module not in vm.image.modules or not boot_layer.holds(vm.image, module):
                _warn(vm, f"Unknown module: {module} specified to --add-{kind}")
            elif internal_name(package) not in boot_layer.info_of(vm.image, module).packages:
                _warn(vm, f"package {package} not in {module}")
            else:
                method = f"implAdd{kind.title()}ToAllUnnamed(Ljava/lang/String;)V"
                vm.call(named(vm, module), method, vm.string(package))


def _warn(vm: Machine, text: str) -> None:
    console = vm.service(Console)
    console.print("err", f"WARNING: {text}{console.newline}")
