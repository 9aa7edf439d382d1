"""Explains an access between modules that failed: which condition, and the cures for it."""

from __future__ import annotations

from collections.abc import Iterator

from jvmlab.trace.events import Failure
from jvmlab.trace.module_errors import Means
from jvmlab.trace.module_queries import Denial, Modules, denial_of
from jvmlab.trace.modules import Edge, ModuleId, Relation
from jvmlab.trace.record import Trace
from jvmlab.views import words
from jvmlab.views.drawing.colors import GREEN, GREY, RED
from jvmlab.views.drawing.display import Figure
from jvmlab.views.explanations import chain
from jvmlab.views.explanations.chain import Step
from jvmlab.views.modules.names import capital, edge_text, layer_name, module_name

_TRIES = {
    Means.BYTECODE: "{user} uses {target}{place}. That is in {owner}.",
    Means.REFLECTION: "{user} uses {target} by reflection{place}. That is in {owner}.",
    Means.SET_ACCESSIBLE: "{user} calls setAccessible{place}. That is for {target} of {owner}.",
    Means.LOOKUP: "{user} looks up {target}{place}. That is in {owner}.",
    Means.PRIVATE_LOOKUP: "{user} calls privateLookupIn{place}. The class is in {owner}.",
    Means.SERVICE: "{user} asks ServiceLoader for {target}{place}.",
}
_NOT_NEEDED = {
    Relation.READS: "Reads: not needed, since reflection does not check it.",
    Relation.EXPORTS: "Exports: not enough for this, and not needed if the package is open.",
    Relation.OPENS: "Opens: not needed for the public members of a public class.",
}
_RULES = {
    Relation.READS: "`requires` makes one module read another",
    Relation.EXPORTS: "`exports` lets others use a package's public classes",
    Relation.OPENS: "`opens` lets reflection reach all of a package, private members too",
}
_KEYWORDS = {Relation.EXPORTS: "exports", Relation.OPENS: "opens"}
_METHODS = {Relation.READS: "addReads", Relation.EXPORTS: "addExports", Relation.OPENS: "addOpens"}


def explain(trace: Trace, error: Failure, position: int) -> Figure | None:
    if (denial := denial_of(trace, error, position)) is None:
        return None
    said, modules = denial.said, Modules(trace)
    target = said.subject if said.means is Means.SERVICE else f"package {said.subject}"
    first = _TRIES[said.means].format(
        user=capital(module_name(trace, denial.user)),
        owner=module_name(trace, denial.owner),
        target=said.target_class or target,
        place=words.place(trace, denial.at),
    )
    advice = list(cures(modules, denial.missing))
    if said.failed is Relation.USES:
        lacks = f"{capital(edge_text(trace, denial.missing[0], False))}, as a module must."
        return Figure([], [first, lacks, *advice])
    steps = [Step(first, at=denial.at), *_conditions(trace, denial)]
    picture = chain.picture(trace, "Reads, exports and opens", steps, linked=False)
    return Figure([picture], advice, words=[*(step.says for step in steps), *advice])


def notes(trace: Trace, error: Failure, position: int) -> list[str]:
    """The sentences of the explanation that name an option."""
    denial, modules = denial_of(trace, error, position), Modules(trace)
    return list(filter(None, [_by_option(modules, denial.missing)])) if denial else []


def _conditions(trace: Trace, denial: Denial) -> Iterator[Step]:
    needs = {edge.relation: edge for edge in denial.needs}
    for relation, rule in _RULES.items():
        name = capital(relation)
        if (edge := needs.get(relation)) is None:
            yield Step(_NOT_NEEDED[relation], tone=GREY)
        elif denial.needs[edge] is None:
            yield Step(f"{name}: needed too. The trace does not say whether it holds.", tone=GREY)
        elif denial.needs[edge] and edge.source.name is None:
            yield Step(f"{name}: holds, as always for an unnamed module.", tone=GREEN)
        elif denial.needs[edge]:
            yield Step(f"{name}: holds, since {edge_text(trace, edge)}.", tone=GREEN)
        else:
            yield Step(f"{name}: fails, since {edge_text(trace, edge, False)}.", rule, tone=RED)


def cures(modules: Modules, missing: list[Edge]) -> Iterator[str]:
    """The lines for the declarations, and then the options or calls that stand in for them."""
    yield from (_by_declaration(modules, edge) for edge in missing)
    if missing[0].relation is Relation.USES:
        yield "No option does that. The module's own code can call addUses on its Module."
    elif option := _by_option(modules, missing):
        yield option
    else:
        yield from (_by_call(modules, edge) for edge in missing)


def _by_declaration(modules: Modules, edge: Edge) -> str:
    trace, source, target = modules.trace, edge.source, edge.target or ModuleId()
    if modules.is_jdk(source):
        return f"{source.name} is the JDK's, so its module-info.java cannot be changed."
    if edge.relation is Relation.USES:
        return add_line(f"uses {(edge.subject or '').replace('$', '.')};", source.name)
    if target.name and not modules.can_name(source, target):
        layer = layer_name(modules.layer_of[target])
        if edge.relation is Relation.READS:
            return f"`requires` cannot do it: {target.name} is in {layer}, not above {source.name}."
        return add_line(f"{_KEYWORDS[edge.relation]} {edge.subject};", source.name) + (
            f" With `to {target.name}` it has no effect, since that is in {layer}, not above it."
        )
    if edge.relation is Relation.READS and target.name is None:
        return (
            f"`requires` cannot name {module_name(trace, target)}. If the class is in a jar, put "
            "that on the module path, where it is an automatic module, and require it."
        )
    if edge.relation is Relation.READS and _requires(modules, target, source):
        return f"`requires` would make a cycle, since {target.name} needs {source.name}."
    if edge.relation is Relation.READS:
        return add_line(f"requires {target.name};", source.name)
    keyword, declared = _KEYWORDS[edge.relation], modules.declaration(source)
    directives = getattr(declared, keyword, ())
    if old := next((each for each in directives if each.subject == edge.subject), None):
        to = f" to {', '.join([*old.names, target.name])}" if target.name else ""
        return (
            f"{source.name} {keyword} it only to {words.listed(old.names)}. In its "
            f"module-info.java, change that line to `{keyword} {edge.subject}{to};`."
        )
    to = f" to {target.name}" if target.name else ""
    return add_line(f"{keyword} {edge.subject}{to};", source.name)


def add_line(line: str, module: str | None) -> str:
    return f"Add `{line}` to the module-info.java of {module}."


def _requires(modules: Modules, module: ModuleId, other: ModuleId) -> bool:
    """Through any chain. An automatic module reads all, and requires none."""
    found = [module]
    for each in found:
        if each in modules.defined and not modules.is_automatic(each):
            found += (read for read in modules.reads_of(each) if read not in found)
    return other in found


def _by_option(modules: Modules, missing: list[Edge]) -> str | None:
    """Options reach only the boot layer's modules, and the unnamed ones."""
    options = []
    for edge in missing:
        if edge.target is None or any(map(modules.layer_of.get, (edge.source, edge.target))):
            return None
        given = "/".join(filter(None, (edge.source.name, edge.subject)))
        options.append(f"--add-{edge.relation} {given}={edge.target.name or 'ALL-UNNAMED'}")
    if all(modules.is_jdk(edge.source) for edge in missing):
        return f"The option {' '.join(options)} lets the program in, as it does for `java`."
    return f"To leave the declarations as they are, run with {' '.join(options)}"


def _by_call(modules: Modules, edge: Edge) -> str:
    method, source = _METHODS[edge.relation], edge.source.name
    if modules.layer_of.get(edge.source):
        return (
            f"No option reaches a module in a layer of the program's. Call {method} on the layer's "
            f"Controller, or have the code of {source} call it on its own Module."
        )
    if modules.is_jdk(edge.source):
        return (
            "No option can name a module in a layer of the program's. Run with "
            f"--add-opens {source}/{edge.subject}=ALL-UNNAMED, and have code on the class path "
            f"pass that on, by calling addOpens on the Module of {source}."
        )
    return (
        f"No option can name a module in a layer of the program's. The code of {source} can call "
        f"{method} on its own Module."
    )
