"""The lines about conflicts and risks, and about the order that works."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from jvmlab.classfile.descriptors import method_name, type_name
from jvmlab.common.notation import count, listed
from jvmlab.trace.classpath_report import JDK, Problem, Report, Via
from jvmlab.trace.events import Failure
from jvmlab.trace.module_errors import denied
from jvmlab.trace.reasons import Fault

Names = dict[str, str]  # the short name of each entry

_OF_MODULES = (Fault.NOT_READ, Fault.NOT_EXPORTED)
_ADVICE_ON_ORDER = {
    Via.WILDCARD: (
        "Java does not promise any order for the jars of a wildcard. "
        "List them, or take the older one out of the folder."
    ),
    Via.WAR: (
        "A server does not promise any order for the jars in WEB-INF/lib. "
        "Leave the older one out of the war."
    ),
    Via.SPRING_BOOT: (
        "The build decides the order of the nested jars. "
        "Reorder its dependencies, or exclude the older one."
    ),
}


def grouped(problems: Iterable[Problem]) -> list[list[Problem]]:
    """Those that differ only in where they happen belong together."""
    groups: dict[object, list[Problem]] = {}
    for each in problems:
        about = each.member or each.message
        if each.fault in _OF_MODULES:  # the cure is the same for a whole module
            about = _closed(each) if each.target_entry != JDK else None
        key = each.error, each.fault, each.target, about, each.descriptor, each.works_with
        groups.setdefault(key, []).append(each)
    return list(groups.values())


def describe(group: Sequence[Problem], names: Names, report: Report) -> list[str]:
    first = group[0]
    place = f"{first.referrer} ({names[first.referrer_entry]})"
    if first.method:
        place = f"{first.method.split(' ', 1)[1].partition('(')[0]}() of {place}"
    more = f", and in {count(len(group) - 1, 'other place')}" if len(group) > 1 else ""
    return [
        f"{first.error.rpartition('.')[2]}: {_message(first)}",
        f"  in {place}{more}",
        f"  {_cause(first, names, report)}",
    ]


def _message(problem: Problem) -> str:
    """HotSpot's, without what it says of modules and loaders, unless that is too short or long."""
    member, descriptor = problem.member, problem.descriptor
    if problem.fault is Fault.NO_FIELD and descriptor:
        return f"{type_name(descriptor)} {problem.target}.{member}"
    if problem.fault is Fault.NO_BODY and member and descriptor:
        return f"{problem.target} has no body for {method_name('', member, descriptor)}"
    if problem.fault is Fault.NOT_EXPORTED and problem.target_entry == JDK:
        return f"{problem.target} is in a package that the JDK does not export"
    if problem.fault in _OF_MODULES and (closed := _closed(problem)):
        return closed
    if problem.message is None:
        return f"a lambda cannot implement {problem.target}"
    lines = [line.strip() for line in problem.message.splitlines()]
    if "Reason:" in lines[:-1]:
        return lines[lines.index("Reason:") + 1]
    text = lines[0] if lines else ""
    if problem.error.endswith("UnsupportedClassVersionError"):
        return text.partition(", this version")[0]
    return text.rpartition(" (")[0] if text.endswith(("'app')", "'bootstrap')")) else text


def _closed(problem: Problem) -> str | None:
    """The end of HotSpot's message, which names the two modules."""
    reason = (problem.message or "").partition(" because ")[2]
    return re.sub(r"(unnamed module) @\w+", r"the \1", reason) or None


def module_in(report: Report, entry: str | None) -> str | None:
    return next((each.module for each in report.entries if each.name == entry), None)


def _of_modules(problem: Problem, names: Names, report: Report) -> str | None:
    """The cause, if it lies in the program's modules."""
    target, package = problem.target, problem.target.rpartition(".")[0]
    said = denied(Failure(problem.error, problem.message))
    if said and problem.fault is Fault.NOT_READ and said.owner:
        return (
            f"Add `requires {said.owner};` to module {said.user}, or run with "
            f"--add-reads {said.user}={said.owner}"
        )
    if said and problem.fault is Fault.NOT_READ:
        return f"{target} is on the class path. Run with --add-reads {said.user}=ALL-UNNAMED"
    owner = module_in(report, problem.target_entry)
    if said and owner:
        return (
            f"Add `exports {package};` to module {owner}, or run with "
            f"--add-exports {owner}/{package}={said.user or 'ALL-UNNAMED'}"
        )
    if owner and problem.works_with:
        hidden = names[problem.works_with[0]]
        return (
            f"{target} comes from module {owner}, which hides a copy in {hidden} that would work."
        )
    hiding = (pair for pair in report.duplicates if pair.hidden == problem.target_entry)
    owner = next(
        (module_in(report, pair.used) for pair in hiding if target in pair.different), None
    )
    if owner and problem.fault is Fault.NOT_FOUND:
        return (
            f"{target} is in {names[problem.target_entry or '']}, but its package belongs to "
            f"module {owner}, so Java does not look there."
        )
    return None


def _cause(problem: Problem, names: Names, report: Report) -> str:
    target, used, java = problem.target, names.get(problem.target_entry or ""), report.java
    if of_modules := _of_modules(problem, names, report):
        return of_modules
    if problem.works_with and used:
        hidden = listed([names[each] for each in problem.works_with], 3)
        return f"{target} comes from {used}. The copy that this hides, in {hidden}, would work."
    if problem.fault is Fault.NOT_FOUND:
        return f"{target} is in {used}, but its package is the JDK's, so Java does not look there."
    if problem.fault is Fault.NOT_EXPORTED:
        return "Unless Java is started with --add-exports for that package, this use fails."
    if problem.target_entry == JDK:
        return f"{target} comes from JDK {java}. This code was compiled for another version of it."
    if problem.fault is Fault.NO_BODY and problem.referrer == target:
        return "It fails only if that method is called."
    if problem.error.endswith("VerifyError"):
        return "The verifier rejects this class with the classes that the class path gives it."
    return f"{target} comes from {used}, and no other copy of it here would work."


def advice(report: Report, names: Names, in_notebook: bool) -> Iterator[str]:
    if not (order := report.order):
        of_order = (c for c in report.conflicts if not module_in(report, c.target_entry))
        if any(each.works_with for each in of_order):
            yield "No order that was tried has fewer conflicts."
            yield "Look for one version of each library that all its users can work with."
        return
    entries = {entry.name: entry for entry in report.entries}
    moved = [new for new, old in zip_longest(order.entries, _as_given(report)) if new != old]
    if order.conflicts_left:
        yield f"The best order that was found leaves {count(order.conflicts_left, 'conflict')}:"
    else:
        yield "This order has no conflict:"
    if any(entries[each].via in (Via.SPRING_BOOT, Via.WAR, Via.NESTED) for each in order.entries):
        yield "  " + ", ".join(names[each] for each in order.entries)
    elif in_notebook:
        yield "  " + " ".join(f"-cp {_quoted(each)}" for each in order.entries)
    else:
        yield "  -cp " + _quoted(os.pathsep.join(order.entries))
    ways = {entries[each].via for each in moved if each}
    yield from (sentence for via, sentence in _ADVICE_ON_ORDER.items() if via in ways)


def _as_given(report: Report) -> list[str]:
    return [
        entry.name for entry in report.entries if entry.via not in (Via.MANIFEST, Via.MODULE_PATH)
    ]


def _quoted(word: str) -> str:
    import shlex

    return f'"{word}"' if os.name == "nt" else shlex.quote(word)
