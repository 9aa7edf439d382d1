"""Access control (JVMS 5.4.4). A check returns the fault that forbids the access, if any."""

from __future__ import annotations

from jvmlab.classfile.attributes import class_indices, pool_index
from jvmlab.classfile.dialects import Since
from jvmlab.classfile.structure import Access
from jvmlab.model import loading
from jvmlab.model.classes import ClassMember, JavaClass
from jvmlab.model.runtime import Thrown
from jvmlab.trace.events import Trigger
from jvmlab.trace.reasons import Fault


def to_class(cls: JavaClass, referrer: JavaClass) -> Fault | None:
    cls = cls.element
    if referrer.trusted or cls.is_primitive or cls.same_package(referrer):
        return None
    if not cls.access & Access.PUBLIC:
        return Fault.PACKAGE_ACCESS
    if referrer.library:  # the JDK arranges whatever its generated classes need
        return None
    if not referrer.module.reads(cls.module):
        return Fault.NOT_READ
    if not cls.module.exports(cls.package, referrer.module):
        return Fault.NOT_EXPORTED
    return None


def to_member(member: ClassMember, named: JavaClass, referrer: JavaClass) -> Fault | None:
    """`named` is the class through which the reference names the member."""
    owner = member.owner
    if referrer.trusted or owner is referrer or member.access & Access.PUBLIC:
        return None
    if member.access & Access.PRIVATE:
        if nest_host(referrer) is nest_host(owner):
            return None
        broken = referrer.nest_error or owner.nest_error
        return Fault.BROKEN_NEST if broken else Fault.PRIVATE_ACCESS
    if owner.same_package(referrer):
        return None
    if member.access & Access.PROTECTED:
        if named.component and member.name == "clone":  # an array's `clone` is public
            return None
        related = member.is_static or named in referrer.supers or referrer in named.supers
        if related and owner in referrer.supers and not referrer.is_interface:
            return None
    return Fault.PACKAGE_ACCESS


def nest_host(cls: JavaClass) -> JavaClass:
    """Loads the host that the class names. If that fails, the class is its own host."""
    if cls.nest_host is None:
        cls.nest_host = _claimed_host(cls) or cls
    return cls.nest_host


def _claimed_host(cls: JavaClass) -> JavaClass | None:
    if cls.file.major < Since.NESTS:
        return None
    if not (index := pool_index(cls.file.attributes, "NestHost")):
        return None
    wording, name = cls.runtime.wording, cls.file.pool.text(index)
    try:
        host = loading.require(cls.loader, name, Trigger.NEST_HOST)
    except Thrown as thrown:
        if thrown.is_a("java/lang/VirtualMachineError"):
            raise
        cls.nest_error = wording.nest_host_missing(cls, name, cls.runtime.failure(thrown.throwable))
        return None
    members = map(host.file.pool.text, class_indices(host.file.attributes, "NestMembers"))
    if not host.same_package(cls) or cls.name not in members:
        cls.nest_error = wording.not_a_nest_member(cls, host)
        return None
    return host
