"""HotSpot's messages for linkage errors."""

from __future__ import annotations

from jvmlab.classfile.descriptors import binary_name, class_name_of, method_name, type_name
from jvmlab.classfile.pool import MemberRef
from jvmlab.classfile.structure import Access
from jvmlab.model.classes import ClassMember, Field, JavaClass, Method
from jvmlab.model.hotspot import failed_calls
from jvmlab.model.loaders import Loader
from jvmlab.model.modules import Module
from jvmlab.trace.events import Failure, Location

VIOLATION = "loader constraint violation"


def _home(cls: JavaClass, parent: bool = False) -> str:
    module, loader = cls.element.module, cls.loader
    version = f"@{module.version}" if not module.of_jdk and module.version else ""
    name = f"module {module.name}{version}" if module.name else "unnamed module"
    text = f"{name} of loader {loader.name_and_id}"
    if parent and not loader.built_in and loader.parent:
        text += f", parent loader {loader.parent.name_and_id}"
    return text


def _place(cls: JavaClass, parent: bool = False) -> str:
    return f"{cls.binary_name} is in {_home(cls, parent)}"


def _places(one: JavaClass, other: JavaClass) -> str:
    if one.element.module is other.element.module:
        return f"({one.binary_name} and {other.binary_name} are in {_home(one)})"
    return f"({_place(one)}; {_place(other)})"


def _places_with_parents(one: JavaClass, other: JavaClass) -> str:
    return f"({_place(one, True)}; {_place(other, True)})"


def _modifiers(access: int, *flags: int) -> str:
    words = {Access.ABSTRACT: "abstract ", Access.PROTECTED: "protected "}
    return "".join(words.get(flag, "private ") for flag in flags if access & flag)


def _module(module: Module) -> str:
    if module.name:
        return f"module {module.name}"
    made_up_hash = 0x1B6D3586 * (1 + (module.loader.id or 0)) % 0x7FFFFFFF
    return f"unnamed module @0x{made_up_hash:08x}"


def _across_modules(cls: JavaClass, referrer: JavaClass) -> str:
    holder, reader = _module(cls.module), _module(referrer.module)
    if referrer.module.reads(cls.module):
        because = f"{holder} does not export {binary_name(cls.package)} to {reader}"
    else:
        because = f"{reader} does not read {holder}"
    return (
        f"class {referrer.binary_name} (in {reader}) cannot access class {cls.binary_name} "
        f"(in {holder}) because {because}"
    )


def _seal_check(cls: JavaClass, sealed: JavaClass, objection: str) -> str:
    def module(each: JavaClass) -> str:
        name = each.module.name or "unnamed module"
        return f"{each.binary_name} is in module '{name}' with loader {each.loader.name_and_id}"

    def package(each: JavaClass) -> str:
        name, loader = each.package or "unnamed", each.loader.name_and_id
        return f"{each.binary_name} is in package '{name}' with classloader {loader}"

    if objection == "module":
        return f"same module check: subclass {module(cls)}, and sealed class {module(sealed)}"
    if objection == "package":
        return (
            f"same package check: non-public subclass {package(cls)}, "
            f"and sealed class {package(sealed)}"
        )
    return (
        f"listed permitted subclass check: class {cls.binary_name} "
        f"is not a permitted subclass of {sealed.binary_name}"
    )


class Wording:
    def __init__(self, feature: int, update: float = float("inf")) -> None:
        """All that differs between its releases is settled here. By default, the newest update."""
        self._names_requested_class_first = (feature, update) >= (17, 14)
        self.remembers_initialization_errors = (feature, update) >= (17, 7)
        self._names_missing_field_in_full = feature >= 21
        self._names_failed_seal_check = feature >= 25
        self._names_reflection_superclass = feature < 25
        self._shortens_in_the_middle = feature >= 25
        self.interface_calls_reach_overpasses = feature >= 25  # see `failed_calls`

    # Derivation.

    def wrong_name(self, requested: str, found: str) -> str:
        names = (requested, found) if self._names_requested_class_first else (found, requested)
        return "{} (wrong name: {})".format(*names)

    def duplicate(self, loader: Loader, previous: JavaClass) -> str:
        return (
            f"loader {loader.name_and_id} attempted duplicate {previous.kind} definition for "
            f"{previous.binary_name}. ({_place(previous, True)})"
        )

    def not_an_interface(self, name: str, parent: JavaClass) -> str:
        return (
            f"class {name} can not implement {parent.binary_name}, "
            f"because it is not an interface ({_place(parent)})"
        )

    def extends_interface(self, cls: JavaClass, parent: JavaClass) -> str:
        return f"class {cls.binary_name} has interface {parent.binary_name} as super class"

    def extends_final(self, cls: JavaClass, parent: JavaClass) -> str:
        return f"class {cls.binary_name} cannot inherit from final class {parent.binary_name}"

    def sealed(self, cls: JavaClass, parent: JavaClass, objection: str) -> str:
        name, sealed = cls.binary_name, parent.binary_name
        if self._names_failed_seal_check:
            return f"Failed {_seal_check(cls, parent, objection)}"
        if not parent.is_interface:
            return f"class {name} cannot inherit from sealed class {sealed}"
        verb = "extend" if cls.is_interface else "implement"
        return f"class {name} cannot {verb} sealed interface {sealed}"

    def inaccessible_supertype(self, cls: JavaClass, parent: JavaClass) -> str:
        extends_reflection = parent is cls.superclass and parent.package == "jdk/internal/reflect"
        if extends_reflection and self._names_reflection_superclass:
            return (
                f"class {cls.binary_name} loaded by {cls.loader.name_and_id} cannot access "
                f"jdk/internal/reflect superclass {parent.binary_name}"
            )
        relation = "superinterface" if parent.is_interface else "superclass"
        if parent.access & Access.PUBLIC:
            check = "check" if parent.is_interface else "access check"
            return f"{relation} {check} failed: {_across_modules(parent, cls)}"
        abstract = "abstract " if parent.kind == "abstract class" else ""
        return (
            f"class {cls.binary_name} cannot access its {abstract}{relation} "
            f"{parent.binary_name} {_places(cls, parent)}"
        )

    def overrides_final(self, cls: JavaClass, parent: JavaClass, name: str, descriptor: str) -> str:
        return (
            f"class {cls.binary_name} overrides final method "
            f"{parent.binary_name}.{name}{descriptor}"
        )

    # Loading constraints.

    def constraint_on_load(self, loader: Loader, cls: JavaClass, previous: JavaClass) -> str:
        return (
            f"{VIOLATION}: loader {loader.name_and_id} wants to load {cls.kind} "
            f"{cls.binary_name}. A different {previous.kind} with the same name was previously "
            f"loaded by {previous.loader.name_and_id}. ({_place(previous, True)})"
        )

    def constraint_on_member(
        self, referrer: JavaClass, named: JavaClass, member: ClassMember, name: str
    ) -> str:
        owner = member.owner
        mine, theirs = referrer.loader.name_and_id, owner.loader.name_and_id
        places = _places_with_parents(referrer, owner)
        if isinstance(member, Field):
            type_ = binary_name(class_name_of(member.descriptor))
            return (
                f'{VIOLATION}: when resolving field "{member.name}" of type {type_}, '
                f"the class loader {mine} of the current class, {referrer.binary_name}, and the "
                f"class loader {theirs} for the field's defining {owner.kind}, "
                f"{owner.binary_name}, have different Class objects for type {type_} {places}"
            )
        kind = "interface method" if named.is_interface else "method"
        method = method_name(named.binary_name, member.name, member.descriptor)
        return (
            f"{VIOLATION}: when resolving {kind} '{method}' the class loader {mine} of the "
            f"current class, {referrer.name}, and the class loader {theirs} for the method's "
            f"defining class, {owner.name}, have different Class objects for the type {name} used "
            f"in the signature {places}"
        )

    def constraint_on_override(
        self, cls: JavaClass, selected: Method, inherited: Method, name: str
    ) -> str:
        owner, parent = selected.owner, inherited.owner
        mine, theirs = owner.loader.name_and_id, parent.loader.name_and_id
        differ = (
            f"have different Class objects for the type {binary_name(name)} used in the signature"
        )
        if parent.is_interface:
            return (
                f"{VIOLATION} in interface itable initialization for class {cls.binary_name}: "
                f"when selecting method '{inherited}' the class loader {theirs} for super "
                f"interface {parent.binary_name}, and the class loader {mine} of the selected "
                f"method's {owner.kind}, {owner.binary_name} {differ} "
                + _places_with_parents(parent, owner)
            )
        return (
            f"{VIOLATION} for class {cls.binary_name}: when selecting overriding method "
            f"'{selected}' the class loader {mine} of the selected method's type "
            f"{owner.binary_name}, and the class loader {theirs} for its super type "
            f"{parent.binary_name} {differ} {_places_with_parents(owner, parent)}"
        )

    # Modules.

    def module_exists(self, module: str) -> str:
        return f"Module {module} is already defined"

    def package_taken(self, package: str, module: str, holder: str | None) -> str:
        where = f"another module, {holder}," if holder else "the unnamed module"
        return (
            f"Package {package} for module {module} is already in {where} "
            "defined to the class loader"
        )

    def prohibited_module_package(self, loader: Loader, package: str) -> str:
        return (
            f"Class loader (instance of): {loader.name_and_id} tried to define prohibited "
            f"package name: {binary_name(package)}"
        )

    # Resolution and access control.

    def inaccessible_class(self, cls: JavaClass, referrer: JavaClass) -> str:
        if cls.access & Access.PUBLIC:
            return _across_modules(cls, referrer)
        places = _places(cls, referrer)
        return (
            f"failed to access class {cls.binary_name} from class {referrer.binary_name} {places}"
        )

    def inaccessible_member(self, member: ClassMember, referrer: JavaClass) -> str:
        owner = member.owner
        if isinstance(member, Field):
            what = _modifiers(member.access, Access.PROTECTED, Access.PRIVATE)
            what += f"field {owner.binary_name}.{member.name}"
        else:
            what = _modifiers(member.access, Access.ABSTRACT, Access.PROTECTED, Access.PRIVATE)
            what += f"method '{member}'"
        text = f"class {referrer.binary_name} tried to access {what} {_places(referrer, owner)}"
        errors = [error for error in (referrer.nest_error, owner.nest_error) if error]
        if member.access & Access.PRIVATE and errors:
            text += f", ({', '.join(errors)})"
        return text

    def nest_host_missing(self, cls: JavaClass, host: str, failure: Failure) -> str:
        return f"Nest host resolution of {cls.binary_name} with host {host} failed: {failure}"

    def not_a_nest_member(self, cls: JavaClass, host: JavaClass) -> str:
        reason = (
            "current type is not listed as a nest member"
            if host.same_package(cls)
            else "types are in different packages"
        )
        return (
            f"Type {cls.binary_name} (loader: {cls.loader.name_and_id}) is not a nest member of "
            f"type {host.binary_name} (loader: {host.loader.name_and_id}): {reason}"
        )

    def no_field(self, named: JavaClass, name: str, descriptor: str) -> str:
        if not self._names_missing_field_in_full:
            return name
        field = f"{type_name(descriptor)} {name}"
        return f"Class {named.binary_name} does not have member field '{field}'"

    def no_method(self, named: JavaClass, name: str, descriptor: str) -> str:
        return f"'{method_name(named.binary_name, name, descriptor)}'"

    def resolved_method(self, named: JavaClass, method: Method) -> str:
        method, overpass_in = failed_calls.as_resolved(named, method)
        return self.no_method(overpass_in or method.owner, method.name, method.descriptor)

    def no_constructor(self, named: JavaClass, descriptor: str) -> str:
        return f"{named.binary_name}: method '{method_name('', '<init>', descriptor)}' not found"

    def wrong_kind_of_class(self, named: JavaClass, ref: MemberRef, at: Location | None) -> str:
        if at and at.instruction in ("invokestatic", "invokespecial"):
            constant = "InterfaceMethodref" if named.is_interface else "Methodref"
            method = self.no_method(named, ref.name, ref.descriptor)
            return f"Method {method} must be {constant} constant"
        found, expected = ("interface", "class") if named.is_interface else ("class", "interface")
        return f"Found {found} {named.binary_name}, but {expected} was expected"

    def wrong_kind_in_handle(self, named: JavaClass, ref: MemberRef, index: int) -> str:
        found, wanted = ("", "Interface") if named.is_interface else ("Interface", "")
        method = method_name("", ref.name, ref.descriptor).replace(" .", " ", 1)
        return (
            f"Inconsistent constant pool data in classfile for class {named.name}. "
            f"Method '{method}' at index {index} is CONSTANT_{found}MethodRef "
            f"and should be CONSTANT_{wanted}MethodRef"
        )

    # The checks that each instruction makes.

    def wrong_kind_of_field(self, named: JavaClass, field: Field) -> str:
        expected = "non-static" if field.is_static else "static"
        return f"Expected {expected} field {named.binary_name}.{field.name}"

    def wrong_kind_of_method(self, named: JavaClass, method: Method, instruction: str) -> str:
        expected = "Expected instance not static" if named.is_interface else "Expecting non-static"
        if instruction == "invokestatic":
            expected = "Expected static"
        return f"{expected} method {self.resolved_method(named, method)}"

    def final_update(self, named: JavaClass, field: Field, writer: Method) -> str:
        kind, initializer = ("static", "<clinit>") if field.is_static else ("non-static", "<init>")
        start = f"Update to {kind} final field {named.binary_name}.{field.name} attempted from a"
        if writer.owner is not field.owner:
            return (
                f"{start} different class ({writer.owner.binary_name}) "
                "than the field's declaring class"
            )
        return (
            f"{start} different method ({writer.name}) than the initializer method {initializer} "
        )

    def bad_cast(self, cls: JavaClass, target: JavaClass) -> str:
        places = _places(cls, target)
        return f"class {cls.binary_name} cannot be cast to class {target.binary_name} {places}"

    # Selection.

    def not_implemented(self, receiver: JavaClass, interface: str) -> str:
        return (
            f"Class {receiver.binary_name} does not implement the requested interface "
            + binary_name(interface)
        )

    def conflicting_defaults(self, methods: list[Method]) -> str:
        names = " ".join(f"{method.owner.name}.{method.name}" for method in methods)
        return f"Conflicting default methods: {names}"

    def left_abstract(self, cls: JavaClass, method: Method) -> str:
        return f"Method {cls.name}.{method.name}{method.descriptor} is abstract"

    def no_implementation(
        self,
        receiver: JavaClass,
        resolved: Method,
        overpass_in: JavaClass | None,
        selected: Method | None,
    ) -> str:
        """If HotSpot resolved the call to an overpass, it names that in place of `resolved`."""
        owner = overpass_in or resolved.owner
        signature = method_name("", resolved.name, resolved.descriptor)
        if not overpass_in:
            signature = _modifiers(resolved.access, Access.ABSTRACT, Access.PRIVATE) + signature
        text = (
            f"Receiver class {receiver.binary_name} does not define or inherit an implementation "
            f"of the resolved method '{signature}' of {owner.kind} {owner.binary_name}."
        )
        if selected and (overpass_in or selected is not resolved):
            text += (
                f" Selected method is '{_modifiers(selected.access, Access.ABSTRACT)}{selected}'."
            )
        return text

    def name_too_long(self, name: str) -> str:
        start = "Class name exceeds maximum length of 65535: "
        if not self._shortens_in_the_middle:
            return (start + name[:1023].replace(".", "/"))[:1023]
        first, last = (part.replace(".", "/") for part in (name[:128], name[-128:]))
        return f"{start}{first} ... ({len(name) - 256} characters omitted) ... {last}"

    def missing_implementation(self, method: Method) -> str:
        signature, owner = method_name("", method.name, method.descriptor), method.owner
        return (
            f"Missing implementation of resolved method 'abstract {signature}' "
            f"of {owner.kind} {owner.binary_name}."
        )

    def implementation_not_public(self, receiver: JavaClass, selected: Method) -> str:
        return self.no_method(receiver, selected.name, selected.descriptor)

    def abstract_call(self, named: JavaClass, method: Method) -> str:
        if method.owner.is_interface and not named.is_interface:
            return self.resolved_method(named, method)
        return self.no_method(named, method.name, method.descriptor)
