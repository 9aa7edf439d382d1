"""The open files behind java.io.FileDescriptor. A Java program never gets a real descriptor."""

from __future__ import annotations

import errno
import gc
import io
import itertools
import os
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from typing import Any
from weakref import WeakSet

from jvmlab.common import open_files
from jvmlab.engine.bodies import native, returns
from jvmlab.engine.console import Console
from jvmlab.engine.host import failure, reason, to_host
from jvmlab.engine.machine import Machine
from jvmlab.engine.values import Instance
from jvmlab.model.runtime import Value
from jvmlab.natives.io import times

IO_EXCEPTION = "java/io/IOException"
_DESCRIPTOR, _CLEANABLE = "java/io/FileDescriptor", "java/io/FileCleanable"
_MODES = {os.O_RDONLY: "r", os.O_WRONLY: "w", os.O_RDWR: "r+"}
_STEPS_A_CALL = 100
_READ_A_STEP = 32  # bytes
_WRITTEN_A_STEP = 4  # few, so that the step limit ends a loop before it fills the disk
STEPS_A_WAIT = 50_000  # for the disk or a server


class OpenFile(io.FileIO):
    """Closes when the program drops it, which on HotSpot a Cleaner sees to."""

    delete_on_close: str | None = None
    identity: times.Identity

    def close(self) -> None:
        super().close()
        if path := self.delete_on_close:
            self.delete_on_close = None
            with suppress(OSError):
                os.unlink(path)

    def __del__(self) -> None:
        with suppress(OSError):
            self.close()


class _Terminal(io.RawIOBase):
    def __init__(self, vm: Machine, number: int) -> None:
        self._vm, self._number = vm, number

    def readinto(self, buffer: Any) -> int:
        if self._number:
            raise failure(errno.EBADF)
        source, view = self._vm.launch.stdin, memoryview(buffer)
        if source is None:
            return 0
        # Someone may be typing, so take what there is and do not wait for a full buffer.
        asked = time.monotonic_ns()
        data = getattr(source, "read1", source.read)(len(view))
        if source.isatty():  # a program may time the person who types
            self._vm.scheduler.now += time.monotonic_ns() - asked
            if observer := self._vm.launch.observer:
                observer.read_input(self._vm)
        view[: len(data)] = data
        return len(data)

    def write(self, data: Any) -> int:
        if not self._number:
            raise failure(errno.EBADF)
        self._vm.service(Console).write("out" if self._number == 1 else "err", bytes(data))
        return len(memoryview(data))

    def seekable(self) -> bool:
        source = self._vm.launch.stdin
        if self._number or source is None:
            return False
        with suppress(OSError):  # on Windows, Python takes even a pipe for seekable
            return stat.S_ISREG(os.fstat(source.fileno()).st_mode)
        return source.seekable()

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        source = self._vm.launch.stdin
        if source is None or not self.seekable():
            raise failure(errno.ESPIPE)
        return source.seek(offset, whence)


class OpenFiles:
    def __init__(self, vm: Machine) -> None:
        self.files: WeakSet[io.RawIOBase] = WeakSet()
        self.numbers = itertools.count(3)
        vm.on_close.append(self._close)

    def with_room(self) -> WeakSet[io.RawIOBase]:
        """The files, once it is sure that one more may be opened. Raises OSError."""
        if len(self.files) >= most_open_files():
            self.files -= {file for file in self.files if file.closed}
        if len(self.files) >= most_open_files():
            gc.collect()
        if len(self.files) >= most_open_files():
            raise failure(errno.EMFILE)
        return self.files

    def _close(self) -> None:
        for file in list(self.files):
            with suppress(OSError):
                file.close()


@cache
def most_open_files() -> int:
    """The process is the kernel's too, and it needs descriptors to carry on."""
    allowed = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else -1
    return min(allowed // 2, 4096) if allowed > 0 else 4096


def open_file(vm: Machine, name: str, flags: int, permissions: int = 0o666) -> OpenFile:
    """Raises OSError. The file is closed with the JVM at the latest."""
    mode = _MODES[flags & (os.O_WRONLY | os.O_RDWR)]
    files, path = vm.service(OpenFiles).with_room(), to_host(vm, name, changing=mode != "r")
    vm.spend(10 * _STEPS_A_CALL)
    flags |= getattr(os, "O_BINARY", 0)
    is_new = flags & os.O_CREAT and not os.path.exists(path)
    file = OpenFile(path, mode, opener=lambda *_: os.open(path, flags, permissions))
    files.add(file)
    if mode == "r":
        open_files.register(file, path)
    file.identity = times.identity(os.fstat(file.fileno()))
    if is_new:
        times.note_birth(vm, file.identity, time.time_ns())
    if is_new or flags & os.O_TRUNC:
        times.note_write(vm, file.identity, anew=True)
    return file


def attach(vm: Machine, descriptor: Value, file: io.RawIOBase) -> Value:
    descriptor._file = file
    descriptor.fd = next(vm.service(OpenFiles).numbers)
    return descriptor


def file_of(vm: Machine, descriptor: Instance) -> Any:
    if descriptor._file is None:
        number = max(descriptor.fd, descriptor.handle)  # Windows's classes use the second
        if number not in range(3):
            raise vm.error(IO_EXCEPTION, "Stream Closed")
        descriptor._file = _Terminal(vm, number)
    return descriptor._file


def read_into(vm: Machine, file: Any, buffer: memoryview) -> int:
    """The number of bytes, or -1 at the end."""
    count: int = file.readinto(buffer)
    vm.spend(_STEPS_A_CALL + count // _READ_A_STEP)
    return count or -1


def write_all(vm: Machine, file: Any, data: memoryview) -> int:
    vm.spend(_STEPS_A_CALL + len(data) // _WRITTEN_A_STEP)
    done = 0
    while done < len(data):
        done += file.write(data[done:])
    if isinstance(file, OpenFile):
        times.note_write(vm, file.identity)
    return done


def throws_io(body: Callable[..., Value]) -> Callable[..., Value]:
    """Turns the body's OSError into an IOException."""

    @wraps(body)
    def checked(vm: Machine, *arguments: Value) -> Value:
        try:
            return body(vm, *arguments)
        except OSError as error:
            raise vm.error(IO_EXCEPTION, reason(error)) from None

    return checked


@throws_io
def size_of(vm: Machine, descriptor: Instance) -> int:
    file = file_of(vm, descriptor)
    if isinstance(file, OpenFile):
        return os.fstat(file.fileno()).st_size
    if not file.seekable():
        return 0
    position = file.tell()
    size: int = file.seek(0, os.SEEK_END)
    file.seek(position)
    return size


@throws_io
def position_in(vm: Machine, descriptor: Instance) -> int:
    file = file_of(vm, descriptor)
    return int(file.tell()) if file.seekable() else 0


def available_in(vm: Machine, descriptor: Instance) -> Value:
    return max(0, min(size_of(vm, descriptor) - position_in(vm, descriptor), 0x7FFFFFFF))


returns(None, f"{_DESCRIPTOR}.initIDs")
returns(None, *(f"{_CLEANABLE}.{name}" for name in ("<clinit>", "register", "cleanupClose0")))
returns(0, f"{_DESCRIPTOR}.getAppend")


@native(f"{_DESCRIPTOR}.getHandle")
def standard_handle(vm: Machine, number: int) -> int:
    return number


@native(f"{_DESCRIPTOR}.close0")
@throws_io
def close(vm: Machine, descriptor: Instance) -> None:
    file, descriptor._file = descriptor._file, None
    descriptor.fd = descriptor.handle = -1
    if file is not None:
        file.close()


@native(f"{_DESCRIPTOR}.sync", f"{_DESCRIPTOR}.sync0")
def sync(vm: Machine, descriptor: Instance) -> None:
    vm.spend(STEPS_A_WAIT)
    with suppress(OSError):
        if descriptor._file is not None:
            return os.fsync(descriptor._file.fileno())
    raise vm.error("java/io/SyncFailedException", "sync failed")
