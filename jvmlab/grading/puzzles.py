"""Practice: predict the order in which a program's classes are initialised."""

from __future__ import annotations

import hashlib
import html
import re
from collections.abc import Iterable
from functools import cached_property
from itertools import count, zip_longest
from typing import Any

from jvmlab import views
from jvmlab.classfile.descriptors import is_short_for
from jvmlab.common.errors import JvmlabError
from jvmlab.grading.hierarchies import generate
from jvmlab.grading.verdicts import WrongAnswer, misuse
from jvmlab.running import program
from jvmlab.running.result import Run
from jvmlab.trace.events import Kind
from jvmlab.trace.timeline import timeline
from jvmlab.views import words
from jvmlab.views.drawing.display import NO_MATH, bundle
from jvmlab.views.explanations import answers, chain
from jvmlab.workspace.folders import PUZZLES
from jvmlab.workspace.module_source import is_declaration, without_module

_QUESTION = (
    "Which classes and interfaces are initialised, in the order that their initialisers begin?"
)
_FEWEST = 2  # classes in the answer to a generated puzzle: fewer have no order
_LISTING = "margin:0;padding:8px;background-color:#f8f8f8;color:#000"
# Each for a mistake in the first place, and in a later one.
_TOO_FEW = "First comes {right}, but that is not all.", "Next comes {right}, but that is not all."
_TOO_EARLY = (
    "First comes {right}, and {guess} comes later.",
    "Next comes {right}, and {guess} comes later.",
)
_NOTHING = (["none"], ["nothing"])


def puzzle(seed: int | str, level: int = 3) -> Puzzle:
    """The same seed and level always give the same puzzle. Levels go from 1 to 5."""
    candidates = (Puzzle(generate(f"{seed}#{attempt}", level)) for attempt in count())
    return next(each for each in candidates if _is_not_obvious(each))


def _is_not_obvious(candidate: Puzzle) -> bool:
    """Whether the answer differs from the order in which the source declares or uses the names."""
    declarations, _, main = candidate.source.partition("public class Main")
    pattern = rf"\b(?:{'|'.join(set(candidate._names) - {candidate._main})})\b"
    obvious = [list(dict.fromkeys(re.findall(pattern, text))) for text in (main, declarations)]
    return len(candidate._answer) >= _FEWEST and candidate._answer not in obvious


class Puzzle:
    """A Java program with a `main`, to be predicted. It displays as its source and the question.

    Its classes are kept off the notebook's class path.
    """

    def __init__(self, source: str) -> None:
        if not isinstance(source, str):
            raise misuse("Java source as a str", source)
        self.source = source
        digest = hashlib.sha256(source.encode("utf-8", "replace")).hexdigest()
        folder = f"{PUZZLES}/{digest[:12]}"
        options = program.defaults._replace(engine="model", check=False, raise_error=False)
        built = program.compile_source(
            source, options._replace(destination=folder), None, "a puzzle"
        )
        if (main := built.choose_main(None)) is None:
            raise JvmlabError("A puzzle needs a main, or some statements to run.")
        if built.modules:
            options = options._replace(module_path=(folder, *options.module_path))
        else:
            options = options._replace(class_path=(folder, *options.class_path))
        self.run: Run = program.raise_if_failed(program.launch(main, options), options)
        self._main = without_module(main)
        # Anonymous and local classes have no name for a student to give.
        names = [
            without_module(e.name) for e in built.entries if not is_declaration(e.name)
        ] + self.run.load_order
        self._names = [name for name in dict.fromkeys(names) if not re.search(r"\$\d", name)]

    @cached_property
    def _answer(self) -> list[str]:
        return [name for name in self.run.init_order if name in self._names and name != self._main]

    def check(self, prediction: str | Iterable[str]) -> None:
        """Judge a prediction such as "Ash Birch". The main class may be left out.

        A wrong one raises, with the first point of difference and its reason.
        """
        __tracebackhide__ = True
        predicted = self._read(prediction)
        for place, (guess, right) in enumerate(zip_longest(predicted, self._answer)):
            if guess != right:
                so_far = f"Right as far as {predicted[place - 1]}. " if place else ""
                raise WrongAnswer(so_far + self._difference(predicted[:place], guess, right))
        print(f"Right: {', '.join(self._answer) or 'none'}.")

    def _read(self, prediction: str | Iterable[str]) -> list[str]:
        if not isinstance(prediction, Iterable):
            raise misuse('names in quotes, such as "Ash Birch"', prediction)
        text = prediction if isinstance(prediction, str) else " ".join(map(str, prediction))
        given = re.findall(r"(?:[^\W\d]|\$)[\w$]*(?:\.(?:[^\W\d]|\$)[\w$]*)*", text)
        if not given and isinstance(prediction, str):
            raise WrongAnswer("No prediction yet. Write the names between the quotes.")
        if [word.lower() for word in given] in _NOTHING:
            return []
        return [name for name in map(self._full_name, given) if name != self._main]

    def _full_name(self, word: str) -> str:
        if word in self._names:
            return word
        fits = [name for name in self._names if is_short_for(word.lower(), name.lower())]
        if len(fits) != 1:
            known = words.listed(sorted(fits or set(self._names) - {self._main}), 20)
            raise JvmlabError(f"{word} does not name one class of this program. It has {known}.")
        return fits[0]

    def _difference(self, before: list[str], guess: str | None, right: str | None) -> str:
        if guess is not None and before.count(guess) == self._answer.count(guess):
            if guess in before:
                return f"But a class is initialised only once (JVMS 5.5), and {guess} has been."
            return f"{guess} does not belong in the list.\n{self._reason(guess)}"
        assert right is not None
        text = _TOO_FEW[bool(before)] if guess is None else _TOO_EARLY[bool(before)]
        return f"{text.format(right=right, guess=guess)}\n{self._reason(right)}"

    def _reason(self, name: str) -> str:
        trace = self.run.trace
        if name not in self.run.load_order and all(each.name != name for each in trace.mentions):
            return f"No code that ran needed {name}, so it was not even loaded (JLS 12.4.1)."
        line = timeline(trace)
        if not (defined := line.definitions(name)):
            return str(views.why(trace, name))
        demand = line.first(defined[0], Kind.DEMAND)
        if name not in self._answer or demand is None:
            return str(answers.of_class(trace, defined[0]))
        # Only the causes: the class's place in the order would show how long the answer is.
        return str(views.Figure([], chain.lines(trace, chain.demands(trace, demand))))

    @property
    def _question(self) -> str:
        return f"{_QUESTION} Leave out {self._main}."

    def __repr__(self) -> str:
        return f"{_numbered(self.source)}\n\n{self._question}"

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, str]:
        from pygments import highlight
        from pygments.formatters.html import HtmlFormatter
        from pygments.lexers.jvm import JavaLexer

        formatter = HtmlFormatter[str](noclasses=True, nowrap=True)
        coloured = highlight(self.source.rstrip(), JavaLexer(stripnl=False), formatter)
        listing = f'<pre style="{_LISTING}">{_numbered(coloured)}</pre>'
        question = f'<p style="margin-top:8px"><b>{html.escape(self._question)}</b></p>'
        markup = f'<div class="{NO_MATH}">{listing}{question}</div>'
        return bundle(repr(self), markup, include, exclude)


def _numbered(text: str) -> str:
    lines = enumerate(text.rstrip().split("\n"), 1)
    return "\n".join(f"{number:3}  {line}".rstrip() for number, line in lines)
