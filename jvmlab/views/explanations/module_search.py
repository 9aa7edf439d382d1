"""Explains a class or a provider that is not found because of modules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from jvmlab.trace.events import SUPERTYPES, Trigger
from jvmlab.trace.findings import Copy, FoundModule, Start, Where, findings_of, services_file
from jvmlab.trace.module_queries import Modules
from jvmlab.trace.modules import Declaration, Edge, ModuleId, ModuleKind, Relation
from jvmlab.trace.queries import ancestors
from jvmlab.trace.record import APP, Trace
from jvmlab.views import words
from jvmlab.views.explanations import paths
from jvmlab.views.explanations.module_access import add_line
from jvmlab.views.explanations.visibility import BY_THE_JVM, Search
from jvmlab.views.modules.names import capital, edge_text, layer_name


def of_class(trace: Trace, search: Search, copies: Sequence[Copy]) -> list[str]:
    """For a class that was not found. Nothing, unless modules are the cause."""
    modules, package = Modules(trace), search.name.rpartition(".")[0]
    copies = [copy for copy in copies if not copy.obstacle]
    user = _user(modules, search)
    owners = [key for key, m in modules.defined.items() if package in m.declaration.packages]
    reaches_app = search.loader is None or APP in search.asked
    if reaches_app and (boot := [key for key in owners if not modules.layer_of[key]]):
        return list(_not_in_its_module(trace, boot[0], copies))
    if holders := [key for key in owners if any(c.module == key.name for c in copies)]:
        return list(_in_a_layer(modules, search, user, holders[-1], package))
    if any(copy.loader is not None for copy in copies):
        return []
    entries = {copy.entry for copy in copies}
    for found in modules.found():
        declared = found.declaration
        is_wanted = found.where is not Where.NEARBY or user or _is_notebooks(trace, declared)
        if is_wanted and (declared.location or declared.name) in entries:
            if trace.modules and not modules.layers:  # the run was not traced
                return [
                    f"It is in module {declared.name}. If no resolved module requires that, add "
                    f"`requires {declared.name};` to one, or run with {_options(trace, found)}."
                ]
            return [_is_in(trace, "It", found), *_resolve(modules, found, user, search)]
    return []


def _user(modules: Modules, search: Search) -> ModuleId | None:
    """The program's explicit module whose code needed the class, if there is one."""
    request = search.request
    if request is None:
        return None
    users = [request.at.class_id] if request.at else []
    if request.trigger in (*SUPERTYPES, Trigger.VERIFICATION) and request.cause is not None:
        package = (modules.trace.events[request.cause].class_name or "").rpartition(".")[0]
        keys = [key for key, m in modules.defined.items() if package in m.declaration.packages]
    else:
        keys = [key for key in map(modules.of_class, users) if key in modules.defined]
    return next(
        (k for k in keys if k.loader == request.loader and not modules.is_automatic(k)), None
    )


def _not_in_its_module(trace: Trace, owner: ModuleId, copies: Sequence[Copy]) -> Iterator[str]:
    yield (
        f"Its package belongs to module {owner.name}, so the built-in loaders look for it only "
        "there, and never on the class path."
    )
    if hidden := next((copy for copy in copies if copy.loader == APP and not copy.module), None):
        yield hides(trace, owner.name or "", hidden)
    elif not any(copy.module == owner.name for copy in copies):
        yield f"{owner.name} has no such class. If the name is right, it is another version's."


def hides(trace: Trace, module: str, hidden: Copy) -> str:
    entry = paths.spelled(trace, hidden.entry)
    return (
        f"So module {module} hides the {hidden.name} in {entry}. Move that class into the module, "
        f"or to a package of its own. `java --patch-module {module}={entry}` also makes it a part "
        "of the module."
    )


def hidden_copies(trace: Trace, name: str) -> Iterator[str]:
    """For `why`."""
    for copy in [each for each in findings_of(trace).hidden if each.name == name][:1]:
        yield f"The package of {name} belongs to module {copy.module}, and not to the class path."
        yield hides(trace, copy.module or "", copy)


def _in_a_layer(
    modules: Modules, search: Search, user: ModuleId | None, owner: ModuleId, package: str
) -> Iterator[str]:
    trace, layer = modules.trace, layer_name(modules.layer_of[owner])
    loader = words.loader_name(trace, owner.loader)
    if owner.loader in search.asked:
        return
    yield f"It is in module {owner.name}, of {layer}, whose loader {loader} was not asked."
    edges = (
        [Edge(Relation.READS, user, owner), Edge(Relation.EXPORTS, owner, user, package)]
        if user
        else []
    )
    # A layer's loader delegates by what was resolved, whatever has been added since.
    missing = [edge for edge in edges if not modules.declares(edge)]
    if user and modules.layer_of[user] and missing and modules.can_name(user, owner):
        yield (
            "A layer's loader passes a request to another module's only for a package that its own "
            "module reads, and that the other exports to it."
        )
        for edge in missing:
            line = f"exports {package};" if edge.subject else f"requires {owner.name};"
            yield f"{capital(edge_text(trace, edge, False))}. {add_line(line, edge.source.name)}"
    elif search.request and search.request.trigger not in BY_THE_JVM:
        yield f'Ask that loader, which layer.findLoader("{owner.name}") gives.'
    else:
        yield "Code outside a layer reaches its classes only through a service or by reflection."


def _is_notebooks(trace: Trace, declared: Declaration) -> bool:
    in_notebook = findings_of(trace).start is Start.NOTEBOOK
    return in_notebook and words.path_parts(declared.location or "")[-2:-1] == ["notebook-modules"]


def _is_in(trace: Trace, what: str, found: FoundModule) -> str:
    declared = found.declaration
    name, place = declared.name, paths.spelled(trace, declared.location or "")
    if found.where is Where.JDK:
        return f"{what} is in the JDK's module {name}, which was never resolved."
    if _is_notebooks(trace, declared):
        return f"{what} is in the notebook's module {name}, which was never resolved."
    if found.where is Where.MODULE_PATH:
        return (
            f"{what} is in module {name}, in {place}. That is on the module path, but was never "
            "resolved."
        )
    return f"{what} is in module {name}, in {place}, which is not on the module path."


def _options(trace: Trace, found: FoundModule) -> str:
    declared = found.declaration
    if found.where is Where.NEARBY and not _is_notebooks(trace, declared):
        return f"-p {paths.spelled(trace, declared.location or '')} --add-modules {declared.name}"
    return f"--add-modules {declared.name}"


def _resolve(
    modules: Modules, found: FoundModule, user: ModuleId | None, search: Search
) -> Iterator[str]:
    trace, name = modules.trace, found.declaration.name
    options = _options(trace, found)
    if search.request and search.request.trigger is Trigger.MAIN and options.startswith("--"):
        yield f"To run a class of a module, name both: -m {name}/{search.name}"
        return
    if user is None:
        yield f"Code on the class path requires nothing. Run with {options}"
        return
    required = next((r for r in modules.defined[user].declaration.requires if r.name == name), None)
    if required:
        yield (
            f"{user.name} has `requires static {name};`, which holds for javac alone and resolves "
            "nothing. Take out the word `static`."
        )
    else:
        yield "A module is resolved only if a root needs it, by `requires` or for a service."
        yield add_line(f"requires {name};", user.name)
    if options.startswith("-p"):
        yield "That module must then be on the module path too."
    if modules.layer_of[user]:
        yield f"Or name {name} among the roots that the layer's configuration is resolved from."
        return
    if not required and search.request and search.request.trigger in BY_THE_JVM:
        options += f" --add-reads {user.name}={name}"
    yield f"To leave the declarations as they are, run with {options}"


def of_service(trace: Trace, service: str, loader: int | None = None) -> list[str]:
    """Why ServiceLoader does not find a provider, where modules are the cause."""
    modules = Modules(trace)
    for found in modules.found(Where.MODULE_PATH, Where.CLASS_PATH, Where.NEARBY):
        is_shadowed = any(key.name == found.declaration.name for key in modules.defined)
        if (names := _providers(found.declaration, service)) and not is_shadowed:
            return list(_unbound(modules, found, service, names[0]))
    seen = [] if loader is None else list(ancestors(trace, loader))
    for key, module in modules.defined.items():
        names = _providers(module.declaration, service)
        if names and modules.layer_of[key] and key.loader not in seen:
            return [
                f"Its provider {names[0]} is in module {key.name}, of "
                f"{layer_name(modules.layer_of[key])}. A loader does not see a layer below it.",
                "Give ServiceLoader.load that layer as its first argument.",
            ]
    return list(_undeclared(modules, service))


def _providers(declared: Declaration, service: str) -> list[str]:
    return [name for each in declared.provides if each.subject == service for name in each.names]


def _unbound(modules: Modules, found: FoundModule, service: str, name: str) -> Iterator[str]:
    trace, declared = modules.trace, found.declaration
    if found.where is Where.CLASS_PATH:
        place, file = paths.spelled(trace, declared.location or ""), services_file(service)
        if not any(
            p.file == file and p.entry == declared.location for p in findings_of(trace).providers
        ):
            yield (
                f"{place} provides {name} in its module-info, but it is on the class path, where "
                f"a module-info counts for nothing. Add {file} to it, with that name on a line, or "
                f"move it to the module path, and run with --add-modules {declared.name}"
            )
        return
    yield _is_in(trace, f"Its provider {name}", found)
    users = [key for key, module in modules.defined.items() if service in module.declaration.uses]
    if found.where is Where.NEARBY and len(modules.layers) > 1:
        yield (
            "If the finder of a layer has that module, call resolveAndBind in place of resolve, or "
            f"name {declared.name} among the roots."
        )
        return
    if not users:
        yield (
            "A provider's module is resolved by itself only if a resolved module declares "
            f"`uses {service.replace('$', '.')};`. None does, and the class path cannot."
        )
    yield f"Run with {_options(trace, found)}"


def _undeclared(modules: Modules, service: str) -> Iterator[str]:
    """An explicit module has an implementation, and does not say that it provides it."""
    for provider in (p for p in findings_of(modules.trace).providers if p.service == service):
        declarations = [module.declaration for module in modules.defined.values()]
        for declared in (*declarations, *(f.declaration for f in modules.found(Where.MODULE_PATH))):
            is_explicit = declared.kind is not ModuleKind.AUTOMATIC
            is_there = paths.is_same(declared.location, provider.entry)
            if provider.name and is_there and is_explicit and not _providers(declared, service):
                yield (
                    f"Module {declared.name} has {provider.name}, but does not declare that it "
                    "provides it. In a module with a module-info, META-INF/services counts for "
                    "nothing."
                )
                line = f"provides {service} with {provider.name};".replace("$", ".")
                yield add_line(line, declared.name)
                return


def of_module(trace: Trace, name: str) -> list[str]:
    """For `why`: what had a module resolved, or that nothing did."""
    modules = Modules(trace)
    said = [_why_resolved(modules, key) for key in modules.defined if key.name == name][:4]
    if not said and any(f.declaration.name == name for f in modules.found(Where.MODULE_PATH)):
        return [
            f"Module {name} is on the module path, but was never resolved: it is no root, no "
            "resolved module requires it, and it provides no service that one uses.",
            f"Require it, or run with --add-modules {name}",
        ]
    return said


def _why_resolved(modules: Modules, key: ModuleId) -> str:
    graph, layer = modules.graph, modules.layer_of[key]
    name, where = key.name or "", layer_name(layer)
    others = [m.declaration for k, m in modules.defined.items() if modules.layer_of[k] == layer]
    provided = {each.subject for each in modules.defined[key].declaration.provides}
    if not layer and name == graph.main:
        return f"Module {name} is in {where} because it is the main module."
    if not layer and (name in graph.added or "ALL-MODULE-PATH" in graph.added):
        return f"Module {name} is in {where} because it was added as a root, as by --add-modules."
    for other in others:
        if any(each.name == name and not each.static for each in other.requires):
            return f"Module {name} is in {where} because {other.name} requires it."
    for other in others:
        for service in sorted(provided.intersection(other.uses)):
            return f"Module {name} is in {where}. It provides {service}, which {other.name} uses."
    if modules.is_automatic(key):
        return f"Module {name} is in {where}. With one automatic module, all are resolved."
    return f"Module {name} is in {where}, as a root or as the provider of another layer's service."
