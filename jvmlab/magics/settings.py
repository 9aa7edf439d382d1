"""The defaults of the options, as traitlets: `%config Jvmlab.show = "init"`."""

from __future__ import annotations

from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import Magics
from traitlets import All, Bool, Enum, Int, List, TraitError, Unicode, observe, validate

from jvmlab.common.errors import grading
from jvmlab.running import program
from jvmlab.running.options import TABLE, Options, read_views
from jvmlab.workspace import current

_STANDARD = Options()


def _help(field: str) -> str:
    option = next(option for option in TABLE if option.field == field)
    return f"The default of {option.names[0]}: {option.help}."


def _count(field: str) -> Int[int, int]:
    return Int(getattr(_STANDARD, field), min=0, help=_help(field)).tag(config=True)


def _choice(field: str) -> Enum[str]:
    choices = next(option.choices() for option in TABLE if option.field == field)
    return Enum(choices, getattr(_STANDARD, field), help=_help(field)).tag(config=True)


class Settings(Magics):
    show = Unicode("init,loaders", help=_help("show") + " While nbgrader grades: none.").tag(
        config=True
    )
    explain = Bool(
        True, help="Explain the errors that a run shows. Never while nbgrader grades."
    ).tag(config=True)
    raise_error = Bool(True, help="A program that fails, fails its cell.").tag(config=True)
    assertions = Bool(True, help="Java's assertions are on.").tag(config=True)
    check = Bool(False, help=_help("check")).tag(config=True)
    class_path = List(Unicode(), help="Entries that every cell gets, as with -cp.").tag(config=True)
    release = Int(None, allow_none=True, help=_help("release")).tag(config=True)
    engine = _choice("engine")
    layout = _choice("layout")
    schedule = _count("schedule")
    explore = Bool(
        None,
        allow_none=True,
        help="True is --explore and False is --no-explore. None is a short search after each run.",
    ).tag(config=True)
    max_schedules = _count("max_schedules")
    max_steps = _count("max_steps")
    max_output = _count("max_output")
    max_heap = _count("max_heap")
    max_threads = _count("max_threads")
    max_depth = _count("max_depth")
    max_events = _count("max_events")
    time_limit = Int(None, min=0, allow_none=True, help=_help("time_limit")).tag(config=True)

    def __init__(self, shell: InteractiveShell) -> None:
        if grading():
            from jvmlab.magics import marks

            marks.protect(shell)
        super().__init__(shell)
        self._publish()

    @validate("show")
    def _check_views(self, proposal: dict[str, Any]) -> str:
        try:
            read_views(proposal["value"])
        except ValueError as expected:
            raise TraitError(f"Jvmlab.show takes {expected}.") from None
        return str(proposal["value"])

    @observe(All)
    def _publish(self, change: object = None) -> None:
        """`jvmlab.run` and `jvmlab.JVM` follow the settings too."""
        values = {name: getattr(self, name) for name in self.names() if name in Options._fields}
        values |= {"show": read_views(self.show), "class_path": tuple(self.class_path)}
        program.defaults = Options(**values)
        current().limits = program.defaults.limits

    @classmethod
    def names(cls) -> list[str]:
        return sorted(cls.class_trait_names(config=True))

    def defaults(self) -> Options:
        return program.defaults._replace(show=()) if grading() else program.defaults
