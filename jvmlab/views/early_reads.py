"""Static fields that were read before their class's initialiser had set them."""

from __future__ import annotations

from collections.abc import Sequence

from jvmlab.trace.error_text import first_line
from jvmlab.trace.events import Failure, Kind, Stage
from jvmlab.trace.queries import causes
from jvmlab.trace.record import Trace
from jvmlab.trace.timeline import timeline
from jvmlab.views import words

_MOST = 3
_RULE = (
    "JLS 12.4.2: a class's static initialisers run in the order of the source, and the thread that "
    "runs them sees the fields as they are so far."
)
# The value that each of these exceptions may come from.
_SYMPTOMS = {"java.lang.NullPointerException": "null", "java.lang.ArithmeticException": "0"}


def of_class(trace: Trace, class_id: int) -> Sequence[int]:
    return timeline(trace).of_class(class_id, Kind.READ)


def sentence(trace: Trace, index: int) -> str:
    read = trace.events[index]
    field, where = f"{words.subject(trace, read)}.{read.member}", words.place(trace, read.at)
    if read.member == "$VALUES":
        return (
            f"{words.subject(trace, read)}.values() was called before all its constants were made."
        )
    if read.ahead and read.ahead.line:
        return (
            f"{field} was read as {read.text}{where}, before the static initialiser reached its "
            f"write on line {read.ahead.line}."
        )
    return f"{field} was read as {read.text}{where}, before the static initialiser had written it."


def described(trace: Trace, reads: Sequence[int]) -> list[str]:
    """The reads, the rule and the cure; nothing if there are none."""
    if not reads:
        return []
    lines = [sentence(trace, index) for index in reads[:_MOST]]
    if reads[_MOST:]:
        lines.append(f"The trace has {words.count(len(reads) - _MOST, 'more such read')}.")
    return [*lines, _RULE, _cure(trace, reads[0])]


def _cure(trace: Trace, index: int) -> str:
    read = trace.events[index]
    demands = (trace.events[i] for i in causes(trace, index) if trace.events[i].kind is Kind.DEMAND)
    inner = next(demands, read)
    name = words.subject(trace, read)
    if inner.class_id != read.class_id:
        cycle = f"The initialisers of {name} and {words.subject(trace, inner)} need each other."
        if read.member == "$VALUES":
            return f"{cycle} Put off this use of {name} until after both have ended."
        return f"{cycle} Move {read.member} to a class that needs neither."
    if read.class_id is not None and trace.classes[read.class_id].superclass == "java.lang.Enum":
        return (
            "An enum's constants are always made first. Use them and its other static fields in a "
            "static block after the constants, and not from the constructor."
        )
    return f"Move the line that sets {read.member} above the one that leads to the read."


def behind(trace: Trace, errors: Sequence[Failure], position: int) -> list[str]:
    """The early reads that caused one of these exceptions, or that may have."""
    values = {_SYMPTOMS.get(error.type) for error in errors}
    line = timeline(trace)
    failed = (trace.events[i] for i in line.of_kind(Kind.FAIL) if trace.events[i].error in errors)
    thrown = (e for e in failed if e.stage is Stage.INITIALIZATION and e.error and e.error.cause)
    begun = min(
        (e.cause for e in thrown if e.cause is not None and not e.trigger), default=position
    )
    earlier = (i for i in timeline(trace).of_kind(Kind.READ) if i < position)
    reads = [index for index in earlier if trace.events[index].text in values or index >= begun]
    said = " ".join(map(first_line, errors))
    named = [i for i in reads if f'"{trace.events[i].class_name}.{trace.events[i].member}"' in said]
    if named or not reads:
        return described(trace, named)
    return [
        "The cause may be a static field that was read too early.",
        *described(trace, reads),
    ]
