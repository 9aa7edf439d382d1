"""Files.copy and Files.move within the default file system."""

from __future__ import annotations

import errno
import os
import stat

from jvmlab.engine.bodies import native
from jvmlab.engine.host import reason
from jvmlab.engine.machine import Machine
from jvmlab.engine.values import text_of
from jvmlab.model.runtime import Value
from jvmlab.natives.io import times
from jvmlab.natives.io.descriptors import open_file, read_into, write_all
from jvmlab.natives.nio.paths import (
    everywhere,
    file_error,
    host_path,
    name_of,
    option_names,
    reporting,
)
from jvmlab.natives.nio.provider import delete_file

_EITHER = {"REPLACE_EXISTING", "NOFOLLOW_LINKS"}
_FOR_COPY = _EITHER | {"COPY_ATTRIBUTES", "INTERRUPTIBLE"}
_FOR_MOVE = _EITHER | {"ATOMIC_MOVE"}


def _options(vm: Machine, given: Value, allowed: set[str]) -> list[str | None]:
    names = option_names(vm, vm.not_null(given).data)
    for option, name in zip(given.data, names, strict=True):
        if name not in allowed:
            kind = "copy option" if allowed is _FOR_COPY else "option"
            message = f"Unsupported {kind}: {text_of(vm.call(option, 'toString'))}"
            if vm.feature < 21:
                message = "Unsupported copy option"
            raise vm.error("java/lang/UnsupportedOperationException", message)
    return names


def _make_way(vm: Machine, source: os.stat_result, target: Value, replace: bool) -> bool:
    """False if the target is the source itself, so that there is nothing to do."""
    try:
        existing = os.lstat(host_path(vm, target))
    except OSError:
        return True
    if os.path.samestat(source, existing):
        return False
    if not replace:
        raise file_error(vm, "FileAlreadyExistsException", name_of(vm, target))
    delete_file(vm, target)
    return True


def _duplicate(
    vm: Machine, source: Value, status: os.stat_result, target: Value, attributes: bool
) -> None:
    """A folder is copied without what it holds."""
    host, mode = host_path(vm, target, changing=True), stat.S_IMODE(status.st_mode)
    # Windows copies a file in one call, whose failure names both paths.
    named = (source, target) if os.name == "nt" and stat.S_ISREG(status.st_mode) else (target,)
    with reporting(vm, *named):
        if stat.S_ISLNK(status.st_mode):
            return os.symlink(os.readlink(host_path(vm, source)), host)
        if stat.S_ISDIR(status.st_mode):
            os.mkdir(host, mode)
        else:
            _copy_contents(vm, source, target, mode)
        if attributes or os.name == "nt":  # Windows always keeps the time
            os.utime(host, ns=(status.st_atime_ns, times.modified_at(vm, status)))
            times.forget(vm, os.stat(host))
            os.chmod(host, mode)


def _copy_contents(vm: Machine, source: Value, target: Value, mode: int) -> None:
    with reporting(vm, source):
        reader = open_file(vm, name_of(vm, source), os.O_RDONLY)
    flags, buffer = os.O_WRONLY | os.O_CREAT | os.O_EXCL, memoryview(bytearray(1 << 18))
    with reader, open_file(vm, name_of(vm, target), flags, mode) as writer:
        while (count := read_into(vm, reader, buffer)) > 0:
            write_all(vm, writer, buffer[:count])


@native(*everywhere("FileSystemProvider.copy"))
def copy(vm: Machine, this: Value, source: Value, target: Value, given: Value) -> None:
    options = _options(vm, given, _FOR_COPY)
    with reporting(vm, source):
        status = os.stat(host_path(vm, source), follow_symlinks="NOFOLLOW_LINKS" not in options)
    if _make_way(vm, status, target, "REPLACE_EXISTING" in options):
        _duplicate(vm, source, status, target, "COPY_ATTRIBUTES" in options)


@native(*everywhere("FileSystemProvider.move"))
def move(vm: Machine, this: Value, source: Value, target: Value, given: Value) -> None:
    options = _options(vm, given, _FOR_MOVE)
    old, new = (host_path(vm, path, changing=True) for path in (source, target))
    if "ATOMIC_MOVE" not in options:
        with reporting(vm, source):
            status = os.lstat(old)
        if not _make_way(vm, status, target, "REPLACE_EXISTING" in options):
            return
    with reporting(vm, source, target):
        try:
            return os.replace(old, new)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            if "ATOMIC_MOVE" in options:
                names = name_of(vm, source), name_of(vm, target), reason(error)
                raise file_error(vm, "AtomicMoveNotSupportedException", *names) from None
        if stat.S_ISDIR(status.st_mode) and os.listdir(old):
            raise file_error(vm, "DirectoryNotEmptyException", name_of(vm, source))
    _duplicate(vm, source, status, target, attributes=True)
    delete_file(vm, source)
