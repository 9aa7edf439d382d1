"""The magics. Each returns None and raises on failure, as nbgrader needs of a test cell."""

from __future__ import annotations

import inspect
import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import cell_magic, line_magic, magics_class, no_var_expand
from IPython.display import display, publish_display_data

from jvmlab import views
from jvmlab.common.errors import grading
from jvmlab.common.notation import count, listed
from jvmlab.magics import collector, keyboard, output, status
from jvmlab.magics.cells import CurrentCell
from jvmlab.magics.interrupts import plain_interrupts
from jvmlab.magics.settings import Settings
from jvmlab.running import execution, program
from jvmlab.running.arguments import OptionError, parse_line
from jvmlab.running.findings import shows_trouble
from jvmlab.running.options import Command, Options, describe
from jvmlab.running.result import Run
from jvmlab.trace.record import APP, Ending, Trace
from jvmlab.workspace import classpath, current
from jvmlab.workspace.build import Built
from jvmlab.workspace.lookup import class_bytes
from jvmlab.workspace.module_path import folder_of
from jvmlab.workspace.module_source import is_declaration, module_of

Magic = TypeVar("Magic", bound=Callable[..., None])
_MANUALS: dict[Command, str] = {}


def _documented(command: Command) -> Callable[[Magic], Magic]:
    """Add the table's options to the text that `?` shows."""

    def decorate(magic: Magic) -> Magic:
        manual = f"{inspect.cleandoc(magic.__doc__ or '')}\n\nOptions::\n\n{describe(command)}"
        magic.__doc__ = _MANUALS[command] = manual
        return magic

    return decorate


@magics_class
class Jvmlab(Settings):
    """Java in the notebook. `%config Jvmlab` lists the settings."""

    shell: InteractiveShell

    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        self.current_cell = CurrentCell()
        self.last_run: Run | None = None
        self.holds_back_cures = False  # in an exercise, which offers them as a hint

    @cell_magic
    @no_var_expand
    @plain_interrupts()
    @_documented(Command.JAVACLASS)
    def javaclass(self, line: str, cell: str) -> None:
        """Compile the cell's Java; if it has a main, run it in a fresh JVM and draw the run.

        Usage: %%javaclass [options] [-- args]

        The cell may hold several classes and packages, or just statements and methods.
        Later cells see its classes. Stale cells that it needs are compiled again.
        """
        text = "\n" * (self.current_cell.first_line - 1) + cell
        cell_id, label = self.current_cell.id, self._label()
        try:
            options = self._parse(Command.JAVACLASS, line, 0)
        except OptionError as mistake:
            program.withdraw(text, mistake.understood, cell_id, label)
            raise
        if options is None:
            return
        with collector.paused():
            with output.Console() as console:
                built = program.compile_source(text, options, cell_id, label)
                if built.warnings:
                    output.note(built.warnings)
                if (main_class := program.main_to_run(built, options)) is None:
                    print(_summary(built, options))
                    if built.notes and not grading():
                        output.note("\n".join(built.notes))
                    return
                run = self._launch(main_class, options, built, console)
            self._present(run, options)

    @line_magic
    @no_var_expand
    @plain_interrupts()
    @_documented(Command.JAVARUN)
    def javarun(self, line: str) -> None:
        """Run a class that was compiled earlier, in a fresh JVM, and draw the run.

        Usage: %javarun (CLASS | -jar FILE | -m MODULE[/CLASS]) [options] [-- args]

        It compiles nothing. A note names any class that is stale.
        """
        if (options := self._parse(Command.JAVARUN, line, 1)) is None:
            return
        if options.jar:
            jar = current().require(options.jar, "-jar")[0]
            options = options._replace(class_path=(options.jar, *options.class_path))
            main_class, options = execution.as_jar_asks(jar, options)
        elif options.module:
            main_class = options.main_in_module
        else:
            main_class = classpath.class_name(options.words[0])
        with collector.paused():
            with output.Console() as console:
                run = self._launch(main_class, options, None, console)
            self._present(run, options)

    @line_magic
    @no_var_expand
    @plain_interrupts()
    @_documented(Command.JAVAP)
    def javap(self, line: str) -> None:
        """Open the class-file explorer on a class of the notebook, of a -cp entry or of the JDK.

        Usage: %javap (CLASS | FILE.class) [-cp PATH] [--part PART]
        """
        if (options := self._parse(Command.JAVAP, line, 1)) is None:
            return
        data = class_bytes(current(), options.words[0], program.class_path_of(options))
        trace = current().catalogue.trace_about(
            data, self.last_run.trace if self.last_run else None
        )
        from jvmlab.widgets import explorer

        opened = explorer(data, trace, class_path=program.class_path_of(options))
        display(opened.show(options.part) if options.part else opened)

    @cell_magic
    @no_var_expand
    @plain_interrupts()
    @_documented(Command.JAVARESOURCE)
    def javaresource(self, line: str, cell: str) -> None:
        """Write the cell's text, in UTF-8, to a file on the notebook's class path.

        Usage: %%javaresource PATH [-d DIR | -m MODULE]

        For example: %%javaresource META-INF/services/java.sql.Driver
        """
        if (options := self._parse(Command.JAVARESOURCE, line, 1)) is None:
            return
        name, data = options.words[0], cell.encode("utf-8", "replace")
        place, where = options.destination, options.destination or "the class path"
        if options.module and place:
            raise OptionError(_usage(Command.JAVARESOURCE))
        if options.module:
            place, where = folder_of(current(), options.module), f"module {options.module}"
        current().write_resource(name, data, place, self.current_cell.id)
        print(f"Wrote {name} to {where}.")

    @line_magic
    @no_var_expand
    @plain_interrupts()
    @_documented(Command.JVMLAB)
    def jvmlab(self, line: str) -> None:
        """Show the JDK, the settings and the classes compiled so far; or manage the working folder.

        Usage: %jvmlab [reset | export DIR | classpath [ENTRY...]]

        `reset` empties the working folder, and `export` copies it to DIR.
        `classpath` checks jars and folders for conflicts; by default, those that a cell would get.
        """
        options = parse_line(Command.JVMLAB, line, self.defaults())
        match options.words + options.args:
            case _ if options.help:
                print(_MANUALS[Command.JVMLAB])
            case ():
                print(status.report({name: getattr(self, name) for name in self.names()}))
            case ("reset",):
                current().reset()
                self.last_run = None
                print("The working folder is empty.")
            case ("export", folder):
                target = Path(os.path.expanduser(folder)).absolute()
                print(f"Copied {count(current().export(target), 'file')} to {target}.")
            case ("classpath", *entries):
                from jvmlab.magics.classpath import show

                show(entries, options)
            case _:
                raise OptionError(_usage(Command.JVMLAB))

    def _parse(self, command: Command, line: str, words: int) -> Options | None:
        """The options, or None after showing the help. Whatever happens, `-o` loses its old run."""
        try:
            options = parse_line(command, line, self.defaults())
        except OptionError as mistake:
            self.shell.user_ns.pop(mistake.understood.variable, None)
            raise
        if options.help:
            print(_MANUALS[command])
            return None
        self.shell.user_ns.pop(options.variable, None)
        if command is Command.JAVARUN and (options.jar or options.module):
            words = 0
        extra = options.words[words:]
        if extra or len(options.words) < words or (options.jar and options.module):
            unexpected = f"{command.value}: {extra[0]!r} is not expected here. " if extra else ""
            raise OptionError(unexpected + _usage(command), options)
        return options

    def _label(self) -> str:
        count = getattr(self.shell.displayhook.exec_result, "execution_count", None)
        return f"cell [{count}]" if count else "another cell"

    def _launch(
        self, main_class: str, options: Options, built: Built | None, console: output.Console
    ) -> Run:
        console.activity = "Running"
        ask = keyboard.asking(self.shell, console)
        run = program.launch(main_class, options, built, console.write, console, ask)
        self.last_run = run
        if options.variable:
            self.shell.user_ns[options.variable] = run
        return run

    def _present(self, run: Run, options: Options) -> None:
        told_by_java = run.exception and run.stderr and not run.trace.outcome.message
        wanted = self.explain and not grading() and shows_trouble(run.trace)
        why = views.explain(run.trace) if wanted else None
        notes = [note for note in run.notes if not (why and note in why)]
        if why and self.holds_back_cures:
            why, notes = None, notes if run.exploration else []
        explained = why and run.trace.outcome.ending is Ending.DEADLOCK
        if run.failure and not options.raise_error and not (told_by_java or explained):
            notes.insert(0, run.failure)
        if run.comparison is not None and run.comparison.agree:
            notes.append(str(run.comparison))
        if why:
            display(why)
        if notes and not grading():
            output.note("\n".join(notes))
        show = options.show
        if show and show == self.defaults().show and run.exploration and run.exploration.faults:
            show = ("threads",)  # the order of the threads is what went wrong
        elif show is self.defaults().show and "loaders" in show and run.trace.modules:
            show = _with_modules(run.trace, show)
        if drawn := [view for view in show if view != "steps"]:
            figure = views.figure(run.trace, drawn, only=options.only)
            publish_display_data(figure._repr_mimebundle_())
        if "steps" in options.show:
            display(run.steps(only=options.only))
        program.raise_if_failed(run, options)


def _with_modules(trace: Trace, show: tuple[str, ...]) -> tuple[str, ...]:
    """`modules` shows the built-in loaders too, so `loaders` stays only if there are others."""
    layers = trace.modules.layers if trace.modules else ()
    if not layers:
        return ("modules",)
    if not any(layer.modules for layer in layers):
        return show
    kept = (view for view in show if view != "loaders" or len(trace.loaders) > APP + 1)
    return tuple(dict.fromkeys([*kept, "modules"]))


def _usage(command: Command) -> str:
    return next(line for line in _MANUALS[command].splitlines() if line.startswith("Usage:"))


def _summary(built: Built, options: Options) -> str:
    if not built.entries:
        return "The cell declares no classes. Imports hold only in their own cell."
    where = f" into {options.destination}" if options.destination else ""
    names = [f"module {module_of(n)}" if is_declaration(n) else n for n in built.top_level]
    lines = [f"Compiled {listed(names, 9)}{where}."]
    homes = Counter(entry.home for entry in current().catalogue)
    lines += (
        f"Module {entry.module} has no classes. They go in this cell, below its declaration."
        for entry in built.entries
        if is_declaration(entry.name) and homes[entry.home] == 1 and len(built.entries) == 1
    )
    return "\n".join(lines)
