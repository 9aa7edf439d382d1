"""The notebook's interface: turn a cell into a call."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from jvmlab.common import progress
from jvmlab.common.errors import JvmlabError
from jvmlab.magics.interrupts import plain_interrupts
from jvmlab.workspace import current

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell


@plain_interrupts()
def load(shell: InteractiveShell) -> None:
    """Never fails for want of a JDK: it says what to install, and so does each Java cell."""
    problem = None
    try:
        # First, so that its JVM starts while Python imports the rest. The imports would hold up the
        # thread that starts it, so that gets a moment alone.
        current().compiler.start().spawned.wait(0.05)
    except JvmlabError as error:
        problem = str(error)

    from jvmlab import views
    from jvmlab.magics import cells, completion, output
    from jvmlab.magics.commands import Jvmlab
    from jvmlab.magics.lesson import Lesson
    from jvmlab.magics.terminal import terminal

    if "Jvmlab" not in shell.magics_manager.registry:  # %reload_ext comes here again
        magics = Jvmlab(shell)
        shell.register_magics(magics, Lesson(shell, magics))
        shell.register_magic_function(terminal)
        cells.install(shell, magics.current_cell)
        completion.install(shell)
        progress.shown = output.Console
    if problem:
        output.note(problem)
    # The first cell would wait for these, while javac has its own start to make.
    for name in ("running.model", "engine.translator", "model.verifier"):
        import_module(f"jvmlab.{name}")
    views.warm_up()
