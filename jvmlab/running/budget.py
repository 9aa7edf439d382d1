"""How much a program may compute on the model before HotSpot is the better place for it.

Everything here is counted, so a program is handed over at the same step on any machine.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from jvmlab.classfile.descriptors import binary_name
from jvmlab.classfile.pool import Tag
from jvmlab.classfile.structure import ClassFile
from jvmlab.engine import frames
from jvmlab.trace.reasons import Unrepeatable

if TYPE_CHECKING:
    from jvmlab.engine.machine import Machine

SMALL, LARGE = 1_000_000, 20_000_000  # steps
_STEPS_A_CLASS = 50_000  # the work that comes with a class's first use
_STEPS_A_WRITE = 600  # printing is no faster on HotSpot, where each line is recorded too
_LONG_SLEEP = 10**9  # nanoseconds

# Beginnings of the names of methods.
_START_THREADS = (
    *("java/lang/Thread." + name for name in ("<init>", "of", "startVirtualThread")),
    "java/util/Timer.<init>",
    *(
        "java/util/concurrent/" + name
        for name in (
            *("Executors.new", "ThreadPoolExecutor.", "ScheduledThreadPoolExecutor."),
            *("ForkJoinPool.", "CompletableFuture.runAsync", "CompletableFuture.supplyAsync"),
        )
    ),
)
# The model shows more of these than HotSpot can, or skips their waiting.
_SUIT_THE_MODEL = (
    *("java/lang/ClassLoader.", "java/net/URLClassLoader.", "java/util/ServiceLoader."),
    *("java/lang/ModuleLayer.", "java/lang/module/", "java/sql/DriverManager.", "javax/naming/"),
    "java/lang/Class.forName",
    *("java/lang/ref/", "java/lang/Thread.sleep", "java/util/concurrent/TimeUnit.sleep"),
)
_CHANGE_FILES = (
    *("java/io/" + name for name in ("File.", "FileOutputStream.", "FileWriter.")),
    *("java/io/" + name for name in ("PrintWriter.<init>", "PrintStream.<init>", "RandomAccess")),
    *("java/nio/file/Files.", "java/nio/channels/", "java/util/Formatter.<init>"),
)
_STOPWATCHES = (
    *("java/lang/System.nanoTime", "java/lang/System.currentTimeMillis"),
    *("java/time/Instant.now", "java/time/LocalTime.now", "java/time/Clock"),
)


class Budget:
    """Steps use it up. Each class that is loaded gives some back, so starting the JDK's parts or a
    library costs nothing, however many steps that takes. So does each write of output."""

    def __init__(self) -> None:
        self._used = self._steps = self._earned = 0
        self._starts_threads: bool | None = None
        self._suits_the_model = False

    def is_spent(self, vm: Machine, steps: int, writes: int) -> bool:
        """The steps, and the writes of output, are counted since the run began."""
        taken, self._steps = max(steps - self._steps, 0), max(steps, self._steps)
        if vm.thread.uninterruptible:  # in one of the JDK's initialisers
            return False
        classes = sum(len(loader.defined) for loader in vm.loaders)
        before, self._earned = self._earned, _STEPS_A_CLASS * classes + _STEPS_A_WRITE * writes
        self._used = max(self._used + taken - max(self._earned - before, 0), 0)
        if self._used <= SMALL or self.must_last(vm):
            return False
        # After a StackOverflowError, most of the steps went into the recursion and its report.
        is_large = self._suits_the_model or Unrepeatable.STACK_SIZE in vm.unrepeatable
        return self._used > LARGE or not is_large

    def must_last(self, vm: Machine) -> bool:
        """Whether the model is to go on for as long as it can. It makes threads repeatable, and
        HotSpot would really sleep."""
        if self._starts_threads is None:
            named = _methods_named(vm)
            self._starts_threads = any(name.startswith(_START_THREADS) for name in named)
            self._suits_the_model = any(name.startswith(_SUIT_THE_MODEL) for name in named)
        self._starts_threads |= any(not thread.daemon for thread in vm.scheduler.alive[1:])
        return self._starts_threads or vm.scheduler.slept >= _LONG_SLEEP


def reads_stopwatch(vm: Machine) -> bool:
    """Whether the clock is being read for the notebook's own code, to measure a short time."""
    called = ""
    for method, _ in frames.walk(vm):
        if not method.owner.library:
            return called.startswith(_STOPWATCHES) and _is_own(vm, method.owner.name)
        called = f"{method.owner.name}.{method.name}"
    return False


def may_change_files(vm: Machine) -> bool:
    return any(name.startswith(_CHANGE_FILES) for name in _methods_named(vm))


def _methods_named(vm: Machine) -> set[str]:
    """Also in code that has not run yet, since a hand-over cannot be taken back."""
    return {
        "{}.{}".format(*file.pool.member(index)[:2])
        for file in _own_classes(vm)
        for index in range(len(file.pool))
        if file.pool.tag(index) in (Tag.METHODREF, Tag.INTERFACE_METHODREF)
    }


def _own_classes(vm: Machine) -> Iterator[ClassFile]:
    """The notebook's classes that are loaded, and those that they name, through any chain."""
    loaded = (cls for loader in vm.loaders for cls in loader.defined if not cls.library)
    files = list({cls.name: cls.file for cls in loaded if _is_own(vm, cls.name)}.values())
    seen = {file.name for file in files}
    while files:
        yield (file := files.pop())
        pool = file.pool
        named = {pool.text(index) for index in range(len(pool)) if pool.tag(index) == Tag.CLASS}
        new = {name for name in named - seen if _is_own(vm, name)}
        seen |= new
        files += filter(None, map(vm.app.peek, new))


def _is_own(vm: Machine, name: str) -> bool:
    """Whether it is the main class, or was compiled from a source that we have: not a library's."""
    return binary_name(name) in vm.command[:1] or binary_name(name) in vm.launch.sources
