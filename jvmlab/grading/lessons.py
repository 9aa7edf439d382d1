"""A lesson's key: the answers to its predictions, and the checks and hints of its exercises.

It is a TOML file apart from the notebook, so that nothing in it can be read by accident.
docs/lessons.md has the format.
"""

from __future__ import annotations

import re
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from jvmlab import grading
from jvmlab.common.errors import JvmlabError
from jvmlab.grading.course import course_folder
from jvmlab.grading.verdicts import WrongAnswer

_REQUESTS = {
    "one": "Give one of these: {options}.",
    "all": "Give each of these that applies, or `none`: {options}.",
    "order": "Give those of these that apply, in order: {options}.",
}


@dataclass(frozen=True)
class Prediction:
    """`options` has, for each thing that a student may name, what to tell one who misjudges it."""

    kind: str
    answer: Sequence[str]
    options: Mapping[str, str]
    why: str

    def __post_init__(self) -> None:
        if self.kind not in _REQUESTS:
            raise ValueError(f"a prediction's kind is one, all or order, not {self.kind!r}")
        if not set(self.answer) <= set(self.options):
            raise ValueError(f"the answer {self.answer} is not among the options")

    @property
    def request(self) -> str:
        """What to write. The options are sorted, so that their order tells nothing."""
        return _REQUESTS[self.kind].format(options=", ".join(sorted(self.options, key=str.lower)))

    def read(self, text: str) -> list[str] | None:
        """The options that the text names, or None if it is no answer to this question."""
        known = {option.lower(): option for option in self.options}
        words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower())
        if words == ["none"] and self.kind != "one":
            return []
        words = [word for word in words if word in known or word not in ("and", "then")]
        if len(words) == 1 and words[0] not in known and len(set(words[0])) == len(words[0]):
            words = list(words[0])  # letters with no spaces between
        if not words or not set(words) <= set(known) or (self.kind == "one" and len(words) > 1):
            return None
        return [known[word] for word in words]

    def verdict(self, given: Sequence[str] | None) -> str:
        """Markdown that says if this answer is right, and why not. None asks for the answer."""
        answer = ", ".join(self.answer) or "none"
        if given is None:
            return f"**The answer is {answer}.**"
        if not (mistakes := self._misjudged(given)):
            return f"**✓ Right: {answer}.**"
        reasons = "".join(f"\n- **{option}:** {self.options[option]}" for option in mistakes)
        return f"**✗ Not right. The answer is {answer}.**\n{reasons}"

    def _misjudged(self, given: Sequence[str]) -> list[str]:
        if self.kind == "all":
            return sorted(set(given) ^ set(self.answer))
        for guess, right in zip_longest(given, self.answer):
            if guess != right:
                belongs = guess is None or (right is not None and guess in self.answer)
                return [str(right if belongs else guess)]
        return []


@dataclass(frozen=True)
class Exercise:
    """`check` is Python that raises WrongAnswer. The hints go from a nudge to nearly all."""

    check: str
    hints: Sequence[str]
    solution: str

    def __post_init__(self) -> None:
        if not self.hints or isinstance(self.hints, str):
            raise ValueError("an exercise needs a list of hints")

    def fault(self, names: Mapping[str, Any]) -> str | None:
        """What is wrong with the student's work, which the check finds under these names."""
        checks = {name: getattr(grading, name) for name in grading.__all__}
        try:
            exec(self.check, {**names, **checks, "require": _require})
        except WrongAnswer as wrong:
            return wrong.seen  # the exercise has hints of its own
        except JvmlabError as error:
            return str(error)
        return None


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise WrongAnswer(otherwise)


@dataclass(frozen=True)
class Key:
    predictions: Mapping[int, Prediction]
    exercises: Mapping[int, Exercise]


def read_key(name: str, beside: Path) -> Key:
    """`keys/NAME.toml`, in the folder `beside` or else in the installed course."""
    file = Path("keys", f"{name}.toml")
    folder = beside if (beside / file).is_file() else course_folder()
    try:
        tables = tomllib.loads((folder / file).read_text(encoding="utf-8-sig"))
        return Key(
            {int(n): Prediction(**table) for n, table in tables.get("prediction", {}).items()},
            {int(n): Exercise(**table) for n, table in tables.get("exercise", {}).items()},
        )
    except FileNotFoundError:
        raise JvmlabError(f"There is no {file} beside the notebook, or in the course.") from None
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise JvmlabError(f"{folder / file} is not a lesson's key: {error}") from None
