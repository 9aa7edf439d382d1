"""Read a lesson as the steps that a student takes, and hold a kernel's answer to what it says.

A code cell's metadata may have an `expected` table:

    prints  every line of its standard output; `...` stands for any text
    shows   phrases in its output, messages and pictures
    omits   phrases that must not be there
    holds   Python expressions that are true afterwards; `last` is the Java cell's Run
    fails   part of the reason why its Java program fails; without this, it must not

A prediction is run with the key's answer. An exercise is run as it stands, and must not be solved.
Then the `diff` blocks of its solution are applied to the cells under its heading, and it must be.
"""

import re
from pathlib import Path
from typing import NamedTuple

import nbformat

from jvmlab.grading.course import course_folder
from jvmlab.grading.lessons import read_key

FOLDER = course_folder()
START, *LESSONS = sorted(FOLDER.glob("[0-9][0-9]-*.ipynb"))
BLANK = "___"
JAVA = re.compile(r"^(%%javaclass|%javarun)(.*)", re.MULTILINE)

# For claims alone: a lesson that forgets an import of its own must not find it done.
_NAMES = """dict(
    globals(),
    jvmlab=__import__("jvmlab"),
    explorer=__import__("pkgutil").resolve_name("jvmlab.widgets:explorer"),
    listing=lambda name: str(__import__("pkgutil").resolve_name("jvmlab.widgets:explorer")(name)),
)"""


class Step(NamedTuple):
    id: str
    cell_id: str
    code: str
    expected: dict
    verdict: str = ""  # what the lesson must say of a prediction or an exercise


def key_of(path):
    return read_key(path.stem, Path(FOLDER))


def label_of(code):
    """The kind and the number in a cell's first line."""
    found = re.match(r"# (Prediction|After prediction|Exercise) (\d+)", code)
    return (found[1], int(found[2])) if found else (None, None)


def steps_of(path):
    section = []  # the code cells since the last heading
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type != "code":
            section = [] if cell.source.startswith("#") else section
            continue
        section.append(cell)
        step = Step(cell.id, cell.id, cell.source, cell.metadata.get("expected", {}))
        kind, number = label_of(cell.source)
        if kind == "Prediction":
            answer = " ".join(key_of(path).predictions[number].answer) or "none"
            yield step._replace(code=step.code.replace(BLANK, answer, 1), verdict="✓ Right")
        elif kind == "Exercise":
            yield step._replace(verdict="✗ Not yet")
            yield from _solved(section, key_of(path).exercises[number].solution)
        else:
            yield step


def _solved(cells, solution):
    sources = {cell.id: cell.source + "\n" for cell in cells}
    changed = set()
    for diff in re.findall(r"^```diff\n(.*?)^```", solution, re.MULTILINE | re.DOTALL):
        lines = diff.splitlines(keepends=True)
        old = "".join(line[1:] for line in lines if line[0] in " -")
        new = "".join(line[1:] for line in lines if line[0] in " +")
        places = [id for id, code in sources.items() for _ in range(code.count(old))]
        assert len(places) == 1, f"the exercise must have this exactly once:\n{old}"
        sources[places[0]] = sources[places[0]].replace(old, new)
        changed.update(places)
    ids = list(sources)
    for id in ids[min(map(ids.index, changed)) :]:
        yield Step(f"{id}, solved", id, sources[id], {}, "✓ Solved" * (id == ids[-1]))


def play(kernel, step):
    """Run a step. Gives the reply, and each way in which it differs from the lesson."""
    reply = kernel.run(step.code, step.cell_id)
    if reply.status != "ok" or reply.stderr:
        return reply, [f"stops Run All: {reply.error}{reply.stderr}"]
    kernel.ok("last = get_ipython().magics_manager.registry['Jvmlab'].last_run")
    faults = list(_of_output(reply, step.expected))
    if step.verdict not in reply.shown:
        faults.append(f"does not say {step.verdict!r}: {reply.stdout}{reply.shown[-600:]}")
    java = JAVA.search(step.code)
    if java and not reply.stdout.startswith("Compiled "):
        faults += _of_run(kernel, java[0], step.expected.get("fails"))
    for claim in step.expected.get("holds", ()):
        if error := kernel.run(f"assert eval({claim!r}, {_NAMES})").ename:
            faults.append(f"{error}: {claim}")
    return reply, faults


def _of_output(reply, expected):
    if "prints" in expected:
        text = "".join(line + "\n" for line in expected["prints"])
        pattern = ".*".join(map(re.escape, text.split("...")))
        if not re.fullmatch(pattern, reply.stdout.replace("\r\n", "\n"), re.DOTALL):
            yield f"prints {reply.stdout!r}, and not {text!r}"
    # The lesson's own words are Markdown, and are no evidence of what the program did.
    shown = (each.get("text/plain", "") for each in reply.displays if "text/markdown" not in each)
    seen = "\n".join([reply.stdout, *shown])
    yield from (f"does not show {p!r}" for p in expected.get("shows", ()) if p not in seen)
    yield from (f"shows {p!r}" for p in expected.get("omits", ()) if p in seen)


def _of_run(kernel, line, reason):
    failure, agrees = kernel.value("[last.failure, last.comparison and last.comparison.agree]")
    if (reason or "") not in (failure or "") or (failure and not reason):
        yield f"the program's failure is {failure!r}, and should be {reason!r}"
    if "--check" in line and agrees is False:
        yield "HotSpot does not agree"
