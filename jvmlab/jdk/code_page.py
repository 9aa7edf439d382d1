"""On Windows, the JDK's programs read their command line in the system's ANSI code page.

Any other character reaches them as `?`. Elsewhere these functions change and refuse nothing.
"""

from __future__ import annotations

import locale
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from jvmlab.common.errors import JvmlabError


def for_java(path: Path) -> Path:
    """The same file, with Windows's short name for each part that the code page cannot spell.

    A part stays as it is if it does not exist, or if its disk keeps no short names.
    """
    if can_spell(str(path)) or path == path.parent:
        return path
    whole = for_java(path.parent) / path.name
    return whole if can_spell(path.name) else whole.with_name(_short_name(whole))


def temporary_folder() -> Path:
    """Where to put files for `java`. Under a user's name that it cannot spell, short names are not
    enough: HotSpot turns them back into long ones before it opens an agent's jar."""
    import tempfile

    usual = Path(tempfile.gettempdir()).absolute()
    return usual if can_spell(os.path.realpath(usual)) else Path(os.environ["PROGRAMDATA"])


def refuse_unspelt(words: Iterable[str]) -> None:
    """Raise an error if `java` or `javac` would get one of these words with `?` in it."""
    for word in words:
        if not can_spell(word):
            raise JvmlabError(
                f"The JDK's programs cannot be given {word[:300]}\n"
                f"On Windows they read their command line in the code page {locale.getencoding()}, "
                f"which has no {next(each for each in word if not can_spell(each))}. "
                "Use another name or folder, or turn on UTF-8 in Windows's region settings."
            )


def can_spell(text: str) -> bool:
    if sys.platform == "win32":
        try:
            text.encode("mbcs")
        except UnicodeEncodeError:
            return False
    return True


def _short_name(path: Path) -> str:
    if sys.platform == "win32":
        import ctypes

        short = ctypes.create_unicode_buffer(32_768)
        if ctypes.windll.kernel32.GetShortPathNameW(str(path), short, len(short)):
            return Path(short.value).name
    return path.name
