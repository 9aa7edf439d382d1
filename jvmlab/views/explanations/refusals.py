"""Why a class file that was found is refused: its name, version, bytes, seal or signature."""

from __future__ import annotations

from collections.abc import Iterator

from jvmlab.trace import error_text
from jvmlab.trace.error_text import Complaint
from jvmlab.trace.events import Event, Failure
from jvmlab.trace.findings import findings_of
from jvmlab.trace.reasons import Fault, Reason
from jvmlab.trace.record import Trace
from jvmlab.views.explanations import paths

_OF_FAULTS: dict[Reason | None, str] = {
    Fault.CIRCULARITY: "It is needed for its own loading: it is among its own supertypes, or its "
    "loader asked the JVM for it again.",
    Fault.PROHIBITED_PACKAGE: "Only the JDK's own loaders may define a class in a package whose "
    "name starts with java. If the class is yours, rename its package. If it is the JDK's, have "
    "the loader pass the request on to its parent.",
}
_OF_COMPLAINTS = {
    Complaint.PROHIBITED_PACKAGE: _OF_FAULTS[Fault.PROHIBITED_PACKAGE],
    Complaint.MAGIC: "The bytes do not begin as a class file does, with CAFEBABE. They are "
    "another kind of file, or were changed on their way, as by being copied as text or encrypted.",
    Complaint.LENGTH: "The bytes are not one whole class file. Either the file is damaged, or the "
    "loader gave defineClass too few or too many: one call of InputStream.read may not give all of "
    "them, as readAllBytes does.",
    Complaint.PREVIEW: "Its class file says that it was compiled with --enable-preview, and so it "
    "runs only with that option, on the same release of Java.",
    Complaint.STACK_MAP: "javac writes sound stack map frames, so this class file was edited or "
    "damaged, or another tool made it. If a tool made or changed it, use a version of the tool "
    "that computes them. If not, compile it again.",
    Complaint.SIGNATURE: "The jar's signature does not match its contents, as when signed jars "
    "are merged into one or a file is replaced. If you changed it yourself, sign it again, or "
    "leave out its META-INF/*.SF, *.RSA, *.DSA and *.EC files. If not, fetch it again.",
}
_OF_PACKAGES = {
    Complaint.SEALED: "The manifest of {first} seals the package {package}, so all its classes "
    "must come from that jar. But {name} is in {second}.",
    Complaint.CANNOT_SEAL: "The manifest of {second} seals the package {package}, so all its "
    "classes must come from that jar. But {earlier} had already come from {first}.",
    Complaint.SIGNERS: "All the classes of the package {package} in one loader must have the same "
    "signers. {earlier} came from {first}, and {name} is in {second}, which is not signed alike.",
}
_CURE_SEAL = (
    "If the two are versions of one library, keep only one on the path. If not, move the classes "
    "of one to another package, or take the Sealed line out of the manifest."
)
_CURE_SIGNERS = (
    "If the two are versions of one library, keep only one on the path. If not, move the classes "
    "of one to another package, or have both signed by the same key or by none."
)


def causes(trace: Trace, event: Event | None, error: Failure) -> Iterator[str]:
    """`event` is the `fail` or `answer` with the error, if the trace has it."""
    name = (event and event.class_name) or ""
    loader = event.loader if event else None
    copies = (c for c in findings_of(trace).copies_of(name) if not c.obstacle and not c.in_jdk)
    entry = next((paths.spelled(trace, c.entry) for c in copies if c.loader == loader), None)
    complaint = (found := error_text.complaint_of(error)) and found.complaint
    if complaint in _OF_PACKAGES and complaint:
        yield from _split_package(trace, complaint, name, loader, entry)
        return
    if entry and loader is not None:
        yield f"Its class file is in {'the current directory' if entry == '.' else entry}."
    if versions := error_text.class_versions(error):
        yield (
            f"Its class file says that it was compiled for Java {versions[0]}, and this JVM is "
            f"Java {versions[1]}. Run it on Java {versions[0]} or later, or use a build of it that "
            f"was compiled with --release {versions[1]}."
        )
    elif names := error_text.both_names(error):
        yield _wrong_name(name, names)
    elif complaint in _OF_COMPLAINTS and complaint:
        yield _OF_COMPLAINTS[complaint]
    elif event and event.reason in _OF_FAULTS:
        yield _OF_FAULTS[event.reason]


def _wrong_name(asked: str, names: tuple[str, str]) -> str:
    rule = "A class file holds its class's name, package and all."
    if asked not in names:
        return f"{rule} Ask for it by that, from the folder that holds its package's folders."
    own = names[names[0] == asked]
    if own.endswith(f".{asked}"):
        top = own.removesuffix(f".{asked}").replace(".", "/")
        return f"{rule} Ask for it as {own}, with the folder that holds {top}/ on the path."
    if asked.endswith(f".{own}"):
        return (
            f"{rule} This one says {own}, whatever folder it lies in. Declare the package "
            f"{asked.rpartition('.')[0]} in its source, or ask for it as {own} from its own folder."
        )
    return f"{rule} This one says {own}, and renaming or moving the file does not change that."


def _split_package(
    trace: Trace, complaint: Complaint, name: str, loader: int | None, entry: str | None
) -> Iterator[str]:
    package = name.rpartition(".")[0]
    same = (c for c in trace.classes if c.loader == loader and c.name.rpartition(".")[0] == package)
    earlier = next(same, None)
    if earlier and earlier.origin and entry:
        yield _OF_PACKAGES[complaint].format(
            package=package or "with no name",
            name=name,
            earlier=earlier.name,
            first=paths.spelled(trace, earlier.origin),
            second=entry,
        )
    else:
        yield "One loader has classes of that package from two places."
    yield _CURE_SIGNERS if complaint is Complaint.SIGNERS else _CURE_SEAL
