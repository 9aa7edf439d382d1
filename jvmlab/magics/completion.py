"""Tab completes options, their values and class names on a magic's line."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from IPython.core import completer

from jvmlab.common.errors import JvmlabError
from jvmlab.running.options import Command, Form, options_of
from jvmlab.workspace import current
from jvmlab.workspace.folders import CLASSES

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

_MAGIC_LINE = re.compile(r"\s*(%%javaclass|%%javaresource|%javarun|%javap|%jvmlab)\s(.*)")
_PATHS = ("class_path", "jar", "destination")


def install(shell: InteractiveShell) -> None:
    tab = shell.Completer
    if hasattr(completer, "context_matcher"):
        tab.custom_matchers.append(
            completer.context_matcher(identifier="jvmlab", priority=100)(match)
        )
        return

    # IPython 7. No way that it shares with later ones keeps Python's names out of the offers.
    def match_line(whole_line: str) -> list[str]:
        line = tab.text_until_cursor
        return _completions(line, tab.splitter.split_line(line)) or []

    tab.magic_arg_matchers.append(match_line)


def match(context: completer.CompletionContext) -> completer.SimpleMatcherResult:
    found = _completions(context.text_until_cursor, context.token)
    return {
        "completions": [
            completer.SimpleCompletion(text, type="keyword" if text[:1] == "-" else "class")
            for text in found or ()
        ],
        "matched_fragment": context.token,
        "suppress": found is not None,
        "ordered": True,
    }


def _completions(line: str, token: str) -> list[str] | None:
    """What may replace the token at the end of the line. None if the line is not one of ours."""
    if not (magic := _MAGIC_LINE.fullmatch(line)):
        return None
    *before, word = re.split(r"\s+", magic[2])
    offers: list[str] = []
    with suppress(JvmlabError, OSError):
        offers += _offers(Command(magic[1]), before, word)
    # IPython replaces only its own token, which may be the end of the word: `1` of `Outer$1`.
    keep = len(word) - len(token)
    return [offer[keep:] for offer in dict.fromkeys(offers) if offer.startswith(word)]


def _offers(command: Command, before: list[str], word: str) -> Iterator[str]:
    options = options_of(command)
    previous = before[-1] if before else ""
    wanting = next((o for o in options if o.form is Form.SEPARATE and previous in o.names), None)
    if "--" in before:
        return
    if wanting and wanting.field in _PATHS:
        yield from _paths(word)
    elif wanting and wanting.field == "main":
        yield from _classes()
    elif wanting:
        chosen = word[: word.rfind(",") + 1]
        yield from (chosen + choice for choice in wanting.choices())
    elif command is Command.JVMLAB and not word.startswith("-"):
        yield from () if any(before) else ("reset", "export", "classpath")
    elif command in (Command.JAVARUN, Command.JAVAP) and not word.startswith("-"):
        yield from _classes()
    else:
        yield from (option.names[0] for option in options)


def _classes() -> list[str]:
    return sorted(entry.name for entry in current().catalogue)


def _paths(word: str) -> Iterator[str]:
    folder = word[: word.rfind("/") + 1]
    for base in (current().root, current().notebook_dir):
        for entry in sorted((base / folder).glob("*")):
            wanted = os.path.isdir(entry) or entry.suffix == ".jar"
            if wanted and entry.name != CLASSES and not entry.name.startswith("."):
                yield folder + entry.name
