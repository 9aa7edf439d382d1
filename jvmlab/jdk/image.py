"""Reads the JDK's module image, `lib/modules`, in the format of `jimage`."""

from __future__ import annotations

import mmap
import struct
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from jvmlab.classfile import parser
from jvmlab.classfile.descriptors import binary_name, package_of
from jvmlab.classfile.instructions import decode
from jvmlab.classfile.structure import ClassFile
from jvmlab.common.errors import JvmlabError
from jvmlab.common.lazy import lazy

INCUBATOR = "jdk.incubator."
_HEADER = struct.Struct("=7I")
_MULTIPLIER = 0x01000193
_MODULE, _PARENT, _BASE, _EXTENSION, _OFFSET, _COMPRESSED, _SIZE = range(1, 8)


class Image:
    """Immutable, and shared by every JVM that runs on this JDK."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with path.open("rb") as file:
                self._data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            magic, _, _, _, self._length, locations, strings = _HEADER.unpack_from(self._data)
        except (OSError, ValueError, struct.error) as error:
            raise JvmlabError(f"Cannot read the JDK's class library, {path}: {error}") from None
        if magic != 0xCAFEDADA:
            raise JvmlabError(f"{path} is not a module image. Install the JDK again.")
        self._offsets = _HEADER.size + 4 * self._length
        self._locations = self._offsets + 4 * self._length
        self._strings = self._locations + locations
        self._contents = self._strings + strings
        self._classes: dict[str, ClassFile] = {}
        self._packages: dict[str, str] = {}

    @property
    def memory(self) -> memoryview:
        """The whole file, which cannot be written to."""
        return memoryview(self._data)

    def read(self, module: str, name: str) -> bytes | None:
        return self._read(f"/{module}/{name}")

    def class_file(self, name: str) -> ClassFile | None:
        """The JDK's class with this internal name."""
        file = self._classes.get(name)
        if file is None:
            module = self.module_of(package_of(name))
            data = self.read(module, name + ".class") if module else None
            if data is not None:
                file = self._classes[name] = parser.parse(data)
        return file

    def is_source_of(self, file: ClassFile) -> bool:
        """Whether this very file was read from the image, and so is the same in every JVM."""
        return self._classes.get(file.name) is file

    def module_of(self, package: str) -> str | None:
        """The module that holds a package, given with slashes."""
        module = self._packages.get(package)
        if module is None and package:
            rows = struct.iter_unpack("=II", self._read("/packages/" + binary_name(package)) or b"")
            module = next((self._string(name) for empty, name in rows if not empty), None)
            if module is None:
                return None
            self._packages[package] = module
        return module

    @lazy
    def modules(self) -> list[str]:
        """Without the incubating ones, which a boot layer holds only if they are asked for."""
        return [name for name in self.children("/modules") if not name.startswith(INCUBATOR)]

    @lazy
    def loader_names(self) -> dict[str, str]:
        """Which modules `bootstrap` and `platform` define. The others belong to `app`."""
        file = self.class_file("jdk/internal/module/ModuleLoaderMap$Modules")
        assert file is not None
        code = parser.code_of(file, file.methods["<clinit>", "()V"])
        assert code is not None
        loaders = {"bootModules": "bootstrap", "platformModules": "platform"}
        found: dict[str, str] = {}
        names: list[str] = []
        for instruction in decode(code.bytecode):
            if instruction.opcode.family == "ldc":
                names.append(file.pool.text(instruction.operands[0]))
            elif instruction.opcode.name == "putstatic":
                if loader := loaders.get(file.pool.member(instruction.operands[0]).name):
                    found.update(dict.fromkeys(names, loader))
                names = []
        return found

    def children(self, folder: str) -> Iterator[str]:
        """The names in a folder such as `/modules/java.base/java/lang`."""
        for (offset,) in struct.iter_unpack("=I", self._read(folder) or b""):
            yield self._name(self._attributes(offset)).rpartition("/")[2]

    def _read(self, name: str) -> bytes | None:
        key = name.encode("utf-8", "replace")
        slot = _hash(key, _MULTIPLIER) % self._length
        (redirect,) = struct.unpack_from("=i", self._data, _HEADER.size + 4 * slot)
        if redirect == 0:
            return None
        slot = -1 - redirect if redirect < 0 else _hash(key, redirect) % self._length
        found = self._attributes(struct.unpack_from("=I", self._data, self._offsets + 4 * slot)[0])
        if self._name(found) != name:
            return None
        if found[_COMPRESSED]:
            raise JvmlabError(
                f"{self.path} was compressed by jlink, and jvmlab cannot read that. "
                "Set JAVA_HOME to an ordinary JDK."
            )
        start = self._contents + found[_OFFSET]
        return self._data[start : start + found[_SIZE]]

    def _attributes(self, offset: int) -> list[int]:
        values, position = [0] * 8, self._locations + offset
        while kind := (head := self._data[position]) >> 3:
            end = position + 2 + (head & 7)
            values[kind] = int.from_bytes(self._data[position + 1 : end])
            position = end
        return values

    def _name(self, attributes: list[int]) -> str:
        module, parent, base, extension = map(self._string, attributes[_MODULE:_OFFSET])
        folder = (module and f"/{module}/") + (parent and f"{parent}/")
        return folder + base + (extension and f".{extension}")

    def _string(self, offset: int) -> str:
        start = self._strings + offset
        return self._data[start : self._data.find(b"\0", start)].decode()


def _hash(key: bytes, value: int) -> int:
    for byte in key:
        value = (value * _MULTIPLIER ^ byte) & 0x7FFFFFFF
    return value


@cache
def image_of(home: Path) -> Image:
    return Image(home / "lib" / "modules")
