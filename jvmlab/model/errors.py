"""Makes the Java error for each fault of loading and linking, and records it in the trace."""

from __future__ import annotations

from typing import Unpack

from jvmlab.classfile.pool import MemberRef
from jvmlab.model.classes import ClassMember, JavaClass
from jvmlab.model.loaders import Loader
from jvmlab.model.runtime import Thrown, Value
from jvmlab.trace.events import Details, Stage
from jvmlab.trace.reasons import Fault

# Every other fault is an IncompatibleClassChangeError.
_ERRORS = {
    Fault.NOT_FOUND: "NoClassDefFoundError",
    Fault.PROHIBITED_PACKAGE: "SecurityException",
    Fault.CIRCULARITY: "ClassCircularityError",
    Fault.DUPLICATE: "LinkageError",
    Fault.CONSTRAINT: "LinkageError",
    Fault.NOT_INSTANTIABLE: "InstantiationError",
    Fault.NO_FIELD: "NoSuchFieldError",
    Fault.NO_METHOD: "NoSuchMethodError",
    Fault.NO_CONSTRUCTOR: "NoSuchMethodError",
    Fault.FINAL_FIELD: "IllegalAccessError",
    Fault.PACKAGE_ACCESS: "IllegalAccessError",
    Fault.PRIVATE_ACCESS: "IllegalAccessError",
    Fault.BROKEN_NEST: "IllegalAccessError",
    Fault.NOT_READ: "IllegalAccessError",
    Fault.NOT_EXPORTED: "IllegalAccessError",
    Fault.NOT_PUBLIC: "IllegalAccessError",
    Fault.NO_BODY: "AbstractMethodError",
    Fault.NO_NATIVE_METHOD: "UnsatisfiedLinkError",
}


def loading_error(
    loader: Loader,
    name: str,
    fault: Fault,
    message: str,
    related: JavaClass | None = None,
    stage: Stage = Stage.LOADING,
    cause: Value = None,
) -> Thrown:
    """The error for a class that could not be loaded through `loader`."""
    runtime = loader.runtime
    thrown = runtime.error(_error_of(fault), message, cause)
    return runtime.journal.failed(thrown, stage, name, loader, related, reason=fault)


def linking_error(
    cls: JavaClass,
    fault: Fault,
    message: str | None,
    related: JavaClass | None = None,
    declared: ClassMember | MemberRef | None = None,
    stage: Stage = Stage.REFERENCES,
    **details: Unpack[Details],
) -> Thrown:
    """For a class that does not fit `related`, or the member `declared`."""
    details["reason"] = fault
    if declared:
        details["member"], details["descriptor"] = declared.name, declared.descriptor
    thrown = cls.runtime.error(_error_of(fault), message)
    return cls.runtime.journal.failed(thrown, stage, cls, None, related, **details)


def _error_of(fault: Fault) -> str:
    return "java/lang/" + _ERRORS.get(fault, "IncompatibleClassChangeError")
