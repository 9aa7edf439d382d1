"""The default FileSystemProvider: opening, testing, creating and deleting files, and links."""

from __future__ import annotations

import errno
import io
import os
import stat
from functools import partial
from typing import Any

from jvmlab.classfile.descriptors import split_method
from jvmlab.engine.bodies import native, refuse, returns
from jvmlab.engine.host import failure, is_windows_library, to_host, to_java
from jvmlab.engine.machine import Machine
from jvmlab.engine.values import text_of
from jvmlab.model.runtime import Value
from jvmlab.natives.io.descriptors import attach, open_file
from jvmlab.natives.io.file_system import remove
from jvmlab.natives.nio.paths import (
    UNIX,
    WINDOWS,
    everywhere,
    file_error,
    follows_links,
    host_path,
    name_of,
    option_names,
    reporting,
    sibling,
)
from jvmlab.natives.refusals import leave_out

_CHANNEL = "sun/nio/ch/FileChannelImpl"
_UNSUPPORTED = "java/lang/UnsupportedOperationException"
_ACCESS_MODES = {"READ": os.R_OK, "WRITE": os.W_OK, "EXECUTE": os.X_OK}
_OPEN_OPTIONS = {
    *("READ", "WRITE", "APPEND", "TRUNCATE_EXISTING", "CREATE", "CREATE_NEW", "DELETE_ON_CLOSE"),
    *("SPARSE", "SYNC", "DSYNC", "NOFOLLOW_LINKS"),
}

returns(1 << 16, UNIX + "NativeDispatcher.init")  # times of creation; no optional system call
returns(None, WINDOWS + "NativeDispatcher.initIDs", "sun/nio/fs/LinuxNativeDispatcher.init")
returns(None, "sun/nio/fs/BsdNativeDispatcher.initIDs")
# With no answer from the desktop, the JDK goes by its own table of extensions.
returns(None, "sun/nio/fs/RegistryFileTypeDetector.implProbeContentType")
returns(None, "sun/nio/fs/UTIFileTypeDetector.probe0")
refuse("file stores, access control lists and extended attributes", "sun/nio/fs/")
leave_out("AsynchronousFileChannel", *everywhere("FileSystemProvider.newAsynchronousFileChannel"))
for _name in ("Linux", "Bsd", "Windows"):
    leave_out("WatchService", f"sun/nio/fs/{_name}FileSystem.newWatchService")


@native(UNIX + "NativeDispatcher.getcwd")
def working_folder(vm: Machine) -> Value:
    return vm.primitives("B", os.fsencode(vm.launch.directory))


@native(WINDOWS + "NativeDispatcher.GetFullPathName")
def full_name(vm: Machine, name: Value) -> Value:
    return vm.string(to_java(vm, os.path.abspath(to_host(vm, text_of(name)))))


@native(WINDOWS + "NativeDispatcher.GetDriveType")
def drive_type(vm: Machine, root: Value) -> int:
    no_root, fixed = 1, 3
    return fixed if os.path.isdir(to_host(vm, text_of(root))) else no_root


@native("sun/nio/fs/MacOSXNativeDispatcher.normalizepath")
def normalize_unicode(vm: Machine, chars: Value, form: int) -> Value:
    import unicodedata

    text = str(chars.data, "utf-16-le", "surrogatepass")
    normal = unicodedata.normalize("NFC" if form else "NFD", text)
    return vm.primitives("C", normal.encode("utf-16-le", "surrogatepass"))


class _Folder(io.RawIOBase):
    """Unix lets a program open a folder, and objects only when it reads."""

    def readinto(self, buffer: Any) -> int:
        raise failure(errno.EISDIR)


def permissions_in(vm: Machine, attributes: Value, default: int) -> int:
    if vm.service(is_windows_library):  # which rejects all but an access control list
        vm.call_static(WINDOWS + "SecurityDescriptor", "fromAttribute", attributes)
        return default
    method = "toUnixMode(I[Ljava/nio/file/attribute/FileAttribute;)I"
    return int(vm.call_static(UNIX + "FileModeAttribute", method, default, attributes))


def _open_flags(vm: Machine, options: set[str | None]) -> int:
    if "APPEND" in options:
        for other in ("READ", "TRUNCATE_EXISTING"):
            if other in options:
                message = "READ + APPEND" if other == "READ" else f"APPEND + {other}"
                raise vm.error("java/lang/IllegalArgumentException", f"{message} not allowed")
    flags = getattr(os, "O_NOFOLLOW", 0) if "NOFOLLOW_LINKS" in options else 0
    if not options & {"WRITE", "APPEND"}:
        return flags | os.O_RDONLY
    flags |= os.O_RDWR if "READ" in options else os.O_WRONLY
    for option, bits in (
        ("APPEND", os.O_APPEND),
        ("TRUNCATE_EXISTING", os.O_TRUNC),
        ("CREATE", os.O_CREAT),
        ("CREATE_NEW", os.O_CREAT | os.O_EXCL),
    ):
        flags |= bits if option in options else 0
    return flags


@native(*everywhere("FileSystemProvider.newFileChannel"))
@native(*everywhere("FileSystemProvider.newByteChannel"))
def new_channel(vm: Machine, this: Value, path: Value, given: Value, attributes: Value) -> Value:
    name, permissions = name_of(vm, path), permissions_in(vm, attributes, 0o666)
    items = vm.call(given, "toArray()[Ljava/lang/Object;").data
    options = option_names(vm, items)
    for item, option in zip(items, options, strict=True):
        if option not in _OPEN_OPTIONS:
            raise vm.error(_UNSUPPORTED, text_of(vm.call(item, "toString")) + " not supported")
    flags = _open_flags(vm, set(options))
    writable = bool(flags & (os.O_WRONLY | os.O_RDWR))
    descriptor = vm.new("java/io/FileDescriptor")
    descriptor.append = "APPEND" in options
    with reporting(vm, path):
        try:
            file = open_file(vm, name, flags, permissions)
            if "DELETE_ON_CLOSE" in options:
                file.delete_on_close = to_host(vm, name, changing=True)
            attach(vm, descriptor, file)
        except IsADirectoryError:
            if writable:
                raise
            attach(vm, descriptor, _Folder())
    # A channel that belongs to a stream has the stream close it, and so needs no Cleaner.
    owner = vm.new("java/io/FileInputStream", "(Ljava/io/FileDescriptor;)V", descriptor)
    opener = vm.method(vm.initialized(_CHANNEL), "open")
    switches = [not flags & os.O_WRONLY, writable, False, False]
    count = split_method(opener.descriptor)[0].count("Z")
    return vm.invoke(opener, (descriptor, vm.string(name), *switches[:count], owner))


@native(*everywhere("FileSystemProvider.checkAccess"))
def check_access(vm: Machine, this: Value, path: Value, modes: Value) -> None:
    host = host_path(vm, path)
    names = set(option_names(vm, vm.not_null(modes).data))
    wanted = sum(_ACCESS_MODES[str(name)] for name in names)
    with reporting(vm, path):
        os.stat(host)
        if not os.access(host, wanted):
            raise failure(errno.EACCES)


def _is_accessible(mode: int, vm: Machine, this: Value, path: Value) -> bool:
    return os.access(host_path(vm, path), mode)


for _name, _mode in (("Readable", os.R_OK), ("Writable", os.W_OK), ("Executable", os.X_OK)):
    native(*everywhere(f"FileSystemProvider.is{_name}"))(partial(_is_accessible, _mode))


@native(*everywhere("FileSystemProvider.exists"))
def exists(vm: Machine, this: Value, path: Value, *options: Value) -> bool:
    follow = not options or follows_links(vm, options[0])
    return (os.path.exists if follow else os.path.lexists)(host_path(vm, path))


@native(*everywhere("FileSystemProvider.isSameFile"))
def is_same_file(vm: Machine, this: Value, path: Value, other: Value) -> bool:
    if vm.call(path, "equals", vm.not_null(other)) or other._class is not path._class:
        return other._class is path._class
    with reporting(vm, path):
        status = os.stat(host_path(vm, path))
    with reporting(vm, other):
        return os.path.samestat(status, os.stat(host_path(vm, other)))


def delete_file(vm: Machine, path: Value) -> None:
    host = host_path(vm, path, changing=True)
    with reporting(vm, path):
        try:
            remove(host)
        except OSError as error:
            if error.errno in (errno.ENOTEMPTY, errno.EEXIST):
                raise file_error(vm, "DirectoryNotEmptyException", name_of(vm, path)) from None
            raise


@native(*everywhere("FileSystemProvider.implDelete"))
def delete(vm: Machine, this: Value, path: Value, must_exist: int) -> bool:
    with reporting(vm, path):
        try:
            os.lstat(host_path(vm, path))
        except FileNotFoundError:
            if not must_exist:
                return False
    delete_file(vm, path)
    return True


@native(*everywhere("FileSystemProvider.createDirectory"))
def create_directory(vm: Machine, this: Value, path: Value, attributes: Value) -> None:
    host, permissions = host_path(vm, path, changing=True), permissions_in(vm, attributes, 0o777)
    with reporting(vm, path):
        if os.path.isdir(host):  # of a root, macOS and Windows say something else
            raise failure(errno.EEXIST)
        os.mkdir(host, permissions)


@native(*everywhere("FileSystemProvider.createSymbolicLink"))
def create_symbolic_link(vm: Machine, this: Value, link: Value, to: Value, extra: Value) -> None:
    host = host_path(vm, link, changing=True)
    target = to_host(vm, name_of(vm, to), relative=True)
    if vm.not_null(extra).data:
        message = "Initial file attributesnot supported when creating symbolic link"  # sic
        raise vm.error(_UNSUPPORTED, message)
    with reporting(vm, link):
        os.symlink(target, host, os.path.isdir(os.path.join(os.path.dirname(host), target)))


@native(*everywhere("FileSystemProvider.createLink"))
def create_link(vm: Machine, this: Value, link: Value, existing: Value) -> None:
    with reporting(vm, link, existing):
        os.link(host_path(vm, existing, changing=True), host_path(vm, link, changing=True))


@native(*everywhere("FileSystemProvider.readSymbolicLink"))
def read_symbolic_link(vm: Machine, this: Value, link: Value) -> Value:
    host = host_path(vm, link)
    with reporting(vm, link):
        if not stat.S_ISLNK(os.lstat(host).st_mode):
            raise file_error(vm, "NotLinkException", name_of(vm, link))
        return sibling(vm, link, to_java(vm, os.readlink(host).removeprefix("\\\\?\\")))


@native(*everywhere("Path.toRealPath"))
def real_path(vm: Machine, path: Value, options: Value) -> Value:
    host = host_path(vm, path)
    named = vm.call(path, "toAbsolutePath") if os.name == "nt" else path
    with reporting(vm, named):
        if follows_links(vm, options):
            real = os.path.realpath(host, strict=True)
        else:
            os.lstat(real := os.path.abspath(host))
    return sibling(vm, path, to_java(vm, real))
