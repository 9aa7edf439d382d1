"""The `Module` attribute of a `module-info.class` (JVMS 4.7.25)."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from jvmlab.classfile.attributes import class_indices, pool_index, shorts
from jvmlab.classfile.structure import ClassFile, find

TRANSITIVE, STATIC = 0x20, 0x40  # flags of a `requires`
_OPEN = 0x20  # a flag of the module


@dataclass(frozen=True, slots=True)
class ModuleInfo:
    """Packages and classes have slashes. An empty list of modules means every module."""

    name: str
    version: str | None
    requires: Mapping[str, int]  # with their flags
    exports: Mapping[str, list[str]]
    opens: Mapping[str, list[str]]
    uses: tuple[str, ...]
    provides: Mapping[str, list[str]]
    packages: tuple[str, ...]  # javac lists none; `jar` and `jlink` do
    main_class: str | None = None
    is_open: bool = False
    is_automatic: bool = False  # a plain jar on the module path, which has no such file


def module_info(file: ClassFile) -> ModuleInfo:
    pool = file.pool
    take: Callable[[], int] = iter(shorts(find(file.attributes, "Module"))).__next__

    def names() -> list[str]:
        return [pool.text(take()) for _ in range(take())]

    def grants() -> dict[str, list[str]]:
        rows = [(pool.text(take()), take(), names()) for _ in range(take())]
        return {package: modules for package, _flags, modules in rows}

    own_name, own_flags, version = take(), take(), take()
    main_class = pool_index(file.attributes, "ModuleMainClass")
    requires = [(take(), take(), take()) for _ in range(take())]
    return ModuleInfo(
        name=pool.text(own_name),
        version=pool.utf8(version) if version else None,
        requires={pool.text(name): flags for name, flags, _version in requires},
        exports=grants(),
        opens=grants(),
        uses=tuple(names()),
        provides={pool.text(take()): names() for _ in range(take())},
        packages=tuple(map(pool.text, class_indices(file.attributes, "ModulePackages"))),
        main_class=pool.text(main_class) if main_class else None,
        is_open=bool(own_flags & _OPEN),
    )
