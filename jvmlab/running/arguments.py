"""Read a command line, or a magic's line, by the table of options.

argparse cannot read Java's spellings (`-Dkey=value`, `-Xbootclasspath/a:PATH`, `-da` beside `-d`),
nor stop at the main class as `java` does.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice

from jvmlab.common.errors import JvmlabError
from jvmlab.running.options import TABLE, Command, Form, Option, Options, options_of

# Options of `java` that textbooks use to see what jvmlab draws.
_DRAWN = ("-verbose", "-XX:+TraceClass", "-Xlog:class")
_OF_JAVAP = ("-c", "-v", "-verbose", "-p", "-private", "-l", "-s", "-constants")
_OF_MODULES = ("--upgrade-module-path", "--limit-modules", "--patch-module")
_ONLY_JAVAS = ("-X", "-agent", "--enable-", *_OF_MODULES)
# The options of `java` whose value may be the next word.
BEFORE_A_VALUE = frozenset(
    {*_OF_MODULES, "--add-modules", "--add-reads", "--module-path", "-p", "--source"}
    | {"--add-opens", "--add-exports", "--enable-native-access", "--describe-module", "-d"}
    | {"-cp", "-classpath", "--class-path"}
)
# Of these, `java` takes more values than jvmlab does.
_ALSO_JAVAS = ("--add-opens", "--add-exports", "-Xmx", "-D", "-cp", "-Xbootclasspath/a:")
_RUNS = (Command.JAVACLASS, Command.JAVARUN, Command.RUN)


class OptionError(JvmlabError):
    """A mistake in the options. `understood` holds the rest of them."""

    def __init__(self, message: str, understood: Options | None = None) -> None:
        super().__init__(message)
        self.understood = understood or Options()


class _ForJava(OptionError):
    """An option that jvmlab does not know. It is no mistake if `java` is to run the program."""

    def __init__(self, message: str, *words: str) -> None:
        super().__init__(message)
        self.words = words


def parse_line(command: Command, line: str, defaults: Options) -> Options:
    """Read a magic's line. Quotes group words; a backslash is itself, as Windows paths need."""
    import shlex

    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split = True
    lexer.whitespace += "".join(filter(str.isspace, set(line))) + "\u200b\ufeff"
    lexer.commenters = lexer.escape = ""
    words: list[str] = []
    try:
        words.extend(lexer)
    except ValueError:
        understood, _ = _read(command, words, defaults)
        message = f"{command.value}: a quotation mark is not closed in: {line.strip()}"
        raise OptionError(message, understood) from None
    return parse(command, words, defaults)


def parse(command: Command, words: Sequence[str], defaults: Options) -> Options:
    options, mistakes = _read(command, words, defaults)
    if mistakes:
        raise OptionError(f"{command.value}: {mistakes[0]}", options)
    if options.lines and defaults.show and options.show is defaults.show:  # no --show was given
        options = options._replace(show=("steps",))
    return options


def _read(command: Command, words: Sequence[str], options: Options) -> tuple[Options, list[str]]:
    """Go on past a mistake, so that a failed cell still knows its `-o` and its `-d`."""
    mistakes: list[OptionError] = []
    rest = _Words(words, expands=command is Command.RUN)
    wants_jar = False
    for word in rest:
        if word == "--":
            break
        if word == "-jar" and command is Command.RUN:  # `java` takes options before the file
            wants_jar = True
        elif word.startswith(("-", "–", "—")):
            try:
                options = _apply(command, word, rest, options)
            except OptionError as mistake:
                mistakes.append(mistake)
        elif wants_jar:
            options = options._replace(jar=word)
        else:
            options = options._replace(words=(*options.words, word))
        named = options.words or options.jar or options.module
        if named and command in (Command.RUN, Command.RECORD):  # as for `java`
            break
    if rest.left:
        options = options._replace(args=tuple(rest.left))
    if wants_jar and not options.jar:
        mistakes.append(OptionError("-jar needs a value: -jar FILE"))
    if command in _RUNS:
        passed = [m for m in mistakes if isinstance(m, _ForJava) and _is_passed_on(m, options)]
        for_java = (word for each in passed for word in each.words)
        options = options._replace(java_options=(*options.java_options, *for_java))
        mistakes = [each for each in mistakes if each not in passed]
    return options, list(map(str, mistakes))


def _is_passed_on(unknown: _ForJava, options: Options) -> bool:
    """`--engine auto` passes on only what is surely `java`'s, so that a slip is still named."""
    if options.engine != "auto" or options.needs_model:
        return options.engine == "hotspot"
    word = unknown.words[0]
    return word.startswith(_ONLY_JAVAS) and not word.startswith((*_DRAWN, *_ALSO_JAVAS))


class _Words(Iterator[str]):
    """The words of a command line, with those of each `@file` in its place if it `expands`."""

    def __init__(self, words: Sequence[str], expands: bool) -> None:
        self.left, self._expands = deque(words), expands
        self._from_file = 0  # how many of the next words; a file cannot name another

    def __next__(self) -> str:
        while self.left:
            word = self.left.popleft()
            if word == "--disable-@files":
                self._expands = False
            if self._from_file or not self._expands or word == "@" or word[:1] != "@":
                self._from_file = max(0, self._from_file - 1)
                return word
            if word.startswith("@@"):
                return word[1:]
            from jvmlab.running.argument_files import words_in

            self._from_file = len(words := words_in(word[1:]))
            self.left.extendleft(reversed(words))
        raise StopIteration


def _apply(command: Command, word: str, rest: Iterator[str], options: Options) -> Options:
    option, text = _match(options_of(command), word)
    if option is None:
        following = islice(rest, word in BEFORE_A_VALUE and command in _RUNS)
        raise _ForJava(_unknown(command, word), word, *following)
    typed = [word]
    if text is None:
        if (text := next(rest, None)) is None:
            raise OptionError(f"{word} needs a value: {option.usage}")
        typed.append(text)
    try:
        value = option.read(text)
    except ValueError as expected:
        message = f"{option.names[0]} takes {expected}, not {text!r}."
        if option.names[0] in _ALSO_JAVAS:
            raise _ForJava(message, *typed) from None
        raise OptionError(message) from None
    if option.repeats:
        value = (*getattr(options, option.field), value)
    return options._replace(**{option.field: value}, given=options.given | {option.field})


def _match(candidates: Sequence[Option], word: str) -> tuple[Option | None, str | None]:
    """The option that this word names, and its value unless that is the next word."""
    name, equals, value = word.partition("=")
    for option in candidates:
        if option.form is Form.FLAG and word in option.names:
            return option, ""
        if option.form is Form.SEPARATE and name in option.names:
            return option, value if equals else None
        if option.form is Form.JOINED and word.startswith(option.names[0]):
            return option, word.removeprefix(option.names[0])
    return None, None


def _unknown(command: Command, word: str) -> str:
    import difflib

    if word.startswith(_DRAWN) and command is not Command.JAVAP:
        return f"{word} is not needed: --show loaders draws the classes that were loaded."
    if word.startswith(("-Xss", "-Xms", "-Xmn", "-XX:")):
        return (
            f"{word} tunes HotSpot, and needs --engine hotspot. On the model, -Xmx limits the "
            "heap and --max-depth the stack."
        )
    if command is Command.JAVAP and word in _OF_JAVAP:
        return f"{word} is not needed: the explorer shows every part of the class file."
    if word.startswith(_ONLY_JAVAS) and command in _RUNS:
        return f"{word} needs --engine hotspot, which passes it to `java`."
    if elsewhere := _match(TABLE, word)[0]:
        return f"{word} is an option of {' and '.join(c.value for c in elsewhere.commands)} only."
    names = {name.lstrip("-"): name for option in options_of(command) for name in option.names}
    close = difflib.get_close_matches(word.partition("=")[0].lstrip("-–—"), names, n=1)
    guess = f" Did you mean {names[close[0]]}?" if close else ""
    return f"there is no option {word}.{guess} --help lists the options."
