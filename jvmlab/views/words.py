"""How the views name things, so that all of them do it alike."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from urllib.parse import unquote

from jvmlab.classfile.descriptors import split_method, type_name
from jvmlab.common.notation import count as count
from jvmlab.common.notation import listed as listed
from jvmlab.trace.events import SUPERTYPES, Event, Failure, Location, Trigger
from jvmlab.trace.queries import chain_of, name_in, source_file_at
from jvmlab.trace.reasons import Generated, Reason
from jvmlab.trace.record import APP, Trace
from jvmlab.trace.timeline import timeline

INSTRUCTIONS = (Trigger.NEW, Trigger.GETSTATIC, Trigger.PUTSTATIC, Trigger.INVOKESTATIC)
GENERATED: dict[Reason | None, str] = {
    Generated.LAMBDA: "a lambda's class",
    Generated.PROXY: "a proxy class",
}


def clip(text: str, length: int = 60) -> str:
    """Shortened in the middle, since names and paths differ at both ends."""
    if len(text) <= length:
        return text
    head = length // 3
    return f"{text[:head]}…{text[head + 1 - length :]}"


def wrap(text: str, width: int, lines: int = 8) -> list[str]:
    if len(text) <= width:
        return [text]
    tied = re.sub(r" (?=\d)", "\uffff", text[: 2 * width * lines])  # a number stays by its word
    parts = textwrap.wrap(tied, width, max_lines=lines, placeholder=" …", break_on_hyphens=False)
    return [part.replace("\uffff", " ") for part in parts]


def simple(name: str) -> str:
    return name.rpartition(".")[2]


def spelt(name: str) -> str:
    """An array class as source spells it; any other as it is."""
    return type_name(name) if name.startswith("[") and name.strip("[") else name


def member(owner: str, name: str, descriptor: str) -> str:
    """Such as `Dog.eat(int, String)`, `new Dog()` or `Dog.legs`. The owner may be empty."""
    qualified = f"{owner}.{name}" if owner else name
    if not descriptor.startswith("("):
        return qualified
    if name == "<clinit>":
        return f"{owner}'s static initialiser"
    parameters = ", ".join(_short_type(each) for each in split_method(descriptor)[0])
    if name == "<init>":
        qualified = f"the constructor {simple(owner)}" if owner else "the constructor "
    return f"{qualified}({parameters})"


def declaration(owner: str, name: str, descriptor: str) -> str:
    """With its type, such as `long price(String)`."""
    if name == "<init>":
        return member(owner, name, descriptor)
    return f"{_short_type(descriptor.rpartition(')')[2])} {member('', name, descriptor)}"


def _short_type(descriptor: str) -> str:
    return re.sub(r"^java\.lang\.(?=[A-Z])", "", type_name(descriptor))


def class_label(trace: Trace, class_id: int) -> str:
    """The name, with the loader where the name alone is not enough."""
    info = trace.classes[class_id]
    if len(timeline(trace).definitions(info.name)) > 1:
        return f"{info.name} ({trace.loaders[info.loader].name})"
    return info.name


def made_by_javac(trace: Trace, class_id: int) -> str:
    """What a class is for, if it is one that the source does not show."""
    fields = trace.classes[class_id].statics
    is_table = any(field.name.startswith("$SwitchMap$") for field in fields)
    return "javac's table for a switch on an enum" if is_table else ""


def subject(trace: Trace, event: Event) -> str:
    if event.class_id is not None:
        return class_label(trace, event.class_id)
    return spelt(event.class_name or "a class")


def loader_name(trace: Trace, loader: int | None) -> str:
    return "a loader" if loader is None else trace.loaders[loader].name


def clip_loader(name: str, length: int) -> str:
    """A loader that is named for a nested class loses the outer class's name first."""
    return clip(name if len(name) <= length else re.sub(r"^\w+\$(?=[A-Za-z])", "", name), length)


def definer(trace: Trace, class_id: int) -> str:
    return trace.loaders[trace.classes[class_id].loader].name


def version(trace: Trace, class_id: int) -> str:
    """The name with where it came from: "Dog (Dog.java, loader v1, from plugins/v1)"."""
    info = trace.classes[class_id]
    if info.library:
        return f"{info.name} (the JDK's)"
    loader = f"loader {definer(trace, class_id)}"
    return f"{info.name} ({joined(info.source_file, loader, origin(trace, class_id))})"


def origin(trace: Trace, class_id: int) -> str:
    """Such as "from plugins/v1"; nothing where there is only the class path to choose from."""
    info = trace.classes[class_id]
    if not info.origin or (info.loader == APP and len(trace.loaders[APP].path) == 1):
        return ""
    return f"from {short_path(trace, info.origin)}"


def short_path(trace: Trace, path: str) -> str:
    """The path from the folder that holds the class path, without the temporary folder's name."""
    if re.match("(?i)(jar:)?https?:", path):
        return clip(path, 48)
    parts = path_parts(path)
    if not re.match(r"[/\\]|\w+:", path):
        return clip(path, 48)
    class_path = trace.loaders[APP].path if len(trace.loaders) > APP else ()
    for entry in class_path[:4]:
        root = path_parts(entry)[:-1]
        if root and parts[: len(root)] == root and len(parts) > len(root):
            return clip("/".join(parts[len(root) :]), 48)
    return clip("…/" + "/".join(parts[-3:]) if len(parts) > 3 else path, 48)


def path_parts(path: str) -> list[str]:
    if url := re.match("(?:jar:)?file:(.*?)(?:!/)?$", path):
        path = unquote(url[1])
    return [part for part in re.split(r"[/\\]", path) if part]


def short_paths(trace: Trace, paths: Sequence[str], most: int = 3) -> str:
    shown = [short_path(trace, path) for path in paths[:most]]
    return listed([*shown, *paths[most:]], most)


def error_name(error: Failure) -> str:
    name = simple(error.type)
    first_line = (error.message or "").partition("\n")[0]
    return f"{name}: {clip(first_line, 1000)}" if first_line else name


def thrown(error: Failure | None) -> str:
    """The exception that an initialiser itself threw, out of its wrapper."""
    inner = (e for e in chain_of(error) if not e.type.endswith("ExceptionInInitializerError"))
    found = next(inner, error)
    return error_name(found) if found else "an exception"


def line_of(at: Location | None) -> str:
    return "" if at is None or at.line is None else f"line {at.line}"


def method_of(trace: Trace, at: Location) -> str:
    owner = trace.classes[at.class_id].name
    if at.method == "<clinit>":
        return f"{owner}'s static initialiser"
    if at.method == "<init>":
        return f"{owner}'s constructor"
    if at.method.startswith("lambda$"):
        return f"a lambda of {owner}"
    return f"{owner}.{at.method}"


def place(trace: Trace, at: Location | None) -> str:
    """Such as " in Main.main, line 7", to follow other words; nothing if it is not known."""
    if at is None:
        return ""
    return f" in {joined(method_of(trace, at), line_of(at))}"


def joined(*parts: str | None) -> str:
    return ", ".join(filter(None, parts))


def source_line(trace: Trace, at: Location | None) -> str:
    if at is None or at.line is None or at.line < 1:
        return ""
    text = trace.sources.get(source_file_at(trace, at) or "", "")
    lines = text.split("\n", min(at.line, len(text)))
    return clip(lines[at.line - 1].strip(), 90) if at.line <= len(lines) else ""


def context_user(event: Event) -> str:
    """The JDK method that took a context loader, and the one that the program called."""
    method = ".".join((event.member or "the JDK").split(".")[-2:])
    return method if event.via in (None, method) else f"{method} inside {event.via}"


def for_subtype(demand: Event) -> bool:
    """Whether it is step 7 for the class of its cause, and not for a generated class."""
    return demand.trigger in SUPERTYPES and not demand.reason


def use(trace: Trace, event: Event) -> str:
    """What was done that needs a class initialised: `getstatic Animal.legs`."""
    if event.reason in GENERATED:
        return f"{event.trigger} of {GENERATED[event.reason]}"
    if event.trigger in INSTRUCTIONS:
        done = f"{event.trigger} {event.member or simple(name_in(trace, event))}"
        return f"{done} inside {event.via}" if event.via else done
    if event.trigger is Trigger.REFLECTION and event.via:
        if event.via.startswith(("Class.", "Constructor.", "Field.", "Method")):
            return f"{event.trigger}: {event.via}"
        return f"{event.trigger} inside {re.sub(r'[$].*', '', event.via)}"
    if event.trigger is Trigger.FOR_NAME and event.via and "forName" not in event.via:
        return f"{event.trigger} inside {event.via}"
    return str(event.trigger or "a use")
