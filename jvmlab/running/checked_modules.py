"""The boot layer for a check of a class path that has a module path beside it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from jvmlab import views
from jvmlab.classpath.linker import Modules
from jvmlab.common.errors import JvmlabError
from jvmlab.engine import session
from jvmlab.jdk.launch import Launch
from jvmlab.jdk.locate import Jdk
from jvmlab.loaders import start
from jvmlab.loaders.resolver import resolve
from jvmlab.running.findings import surveyed
from jvmlab.running.model import run_main
from jvmlab.running.options import Options
from jvmlab.trace.events import Failure


def resolved(
    jdk: Jdk, options: Options, path: Sequence[Path], class_path: Sequence[Path], directory: Path
) -> Modules:
    """Unless the options name roots, every module on the path is one. Raises if `java` would."""
    has_roots = options.module or options.add_modules
    launch = Launch(
        class_path=tuple(directory / entry for entry in class_path),
        directory=directory,
        module_path=tuple(path),
        main_module=options.main_module,
        add_modules=options.added_modules if has_roots else ("ALL-MODULE-PATH",),
    )
    with session.one_thread_at_a_time:
        vm = start(jdk, launch)
        try:
            layer = resolve(vm)
        finally:
            session.close(vm)
    if isinstance(layer, Failure):
        trace = surveyed(run_main(jdk, launch, "", ()), jdk, directory, by_jar=False)
        lines = ["Java cannot make a boot layer of these modules.", layer, views.explain(trace)]
        raise JvmlabError("\n".join(str(line) for line in lines if line))
    return Modules(layer, options.add_reads, options.add_exports + options.add_opens)
