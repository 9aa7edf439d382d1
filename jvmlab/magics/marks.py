"""While nbgrader runs a notebook, keep a test cell that should fail from earning its marks."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Application, Config
from traitlets.config.loader import JSONFileConfigLoader, PyFileConfigLoader

from jvmlab.magics import output
from jvmlab.running.result import Run


def protect(shell: InteractiveShell) -> None:
    _undo_config(shell)
    _ignore_config(shell)
    _fail_on_false_results(shell)


def _undo_config(shell: InteractiveShell) -> None:
    """Take back each `%config` that came before `%load_ext`.

    IPython's own settings count too: with `ast_node_interactivity = "all"`, a test that shows a
    value and then raises gets full marks.
    """
    original = _instructors_config()
    for part in shell.configurables:
        changed = {
            name
            for section, name in _differences(part.config, original)
            if section in part.section_names() and name in part.trait_names(config=True)
        }
        if not isinstance(part, Application) and (changed or part is shell):
            for name in changed:
                setattr(part, name, part.trait_defaults(name))
            part.config = original


def _instructors_config() -> Config:
    """The kernel's config files and command line, read again since `%config` changes its copy."""
    config = Config()
    if Application.initialized():
        application = Application.instance()
        for file in application.loaded_config_files:
            loader = JSONFileConfigLoader if file.endswith(".json") else PyFileConfigLoader
            config.merge(loader(file).load_config())
        config.merge(application.cli_config)
    return config


def _differences(config: Config, original: Config, section: str = "") -> Iterator[tuple[str, str]]:
    """Each setting that is not as in `original`, with the class that it is for."""
    for name, value in config.items():
        if isinstance(value, Config):
            yield from _differences(value, original.get(name, Config()), name)
        elif name not in original or original[name] != value:
            yield section, name


def _ignore_config(shell: InteractiveShell) -> None:
    ask = shell.find_line_magic("config")
    say_once = cache(
        lambda: output.note("%config changes nothing while nbgrader runs the notebook.")
    )

    def config(line: str) -> Any:
        """Show settings. While nbgrader runs the notebook, none can be changed."""
        if "=" not in line:
            return ask(line)
        say_once()
        return None

    shell.magics_manager.magics["line"]["config"] = config


def _fail_on_false_results(shell: InteractiveShell) -> None:
    """nbgrader gives full marks to a cell that ends in a value, unless stderr came before it."""
    show = shell.display_trap.hook

    def hook(value: object) -> None:
        if value is False:
            print("This cell ends in False. If it is a test, it fails.", file=sys.stderr)
        elif isinstance(value, Run) and value.failure:
            print(
                "This cell ends in a run that failed. If it is a test, it fails.", file=sys.stderr
            )
        show(value)

    shell.display_trap.hook = hook
