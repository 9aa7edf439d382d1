"""The loaders that a JVM starts with, and the launcher. Read in this order:

    builtin       the bootstrap, platform and application loaders, with parent delegation
    java_loader   how the JVM asks a loader that is written in Java
    boot          how the boot layer is made; `resolver` has the JDK's code resolve it
    launcher      what the `java` command does with a main class
    jdk8          the built-in loaders of JDK 8

`requests`, `traced` and `layers` record what loaders do. The other files make what a program can
see of a loader's work: packages, modules, code sources, signers and stack traces.
"""

from jvmlab.engine.machine import Machine
from jvmlab.jdk.launch import Launch
from jvmlab.jdk.locate import Jdk
from jvmlab.loaders import jdk8, traced


def start(jdk: Jdk, launch: Launch) -> Machine:
    """A new JVM with its built-in loaders. It can run Java once `jvmlab.natives` is imported."""
    vm = Machine(jdk, launch)
    install(vm)
    return vm


def install(vm: Machine) -> None:
    (jdk8 if vm.launch.layout == "jdk8" else traced).install(vm)
