"""The modules of a boot layer, as plain data that JVMs may share.

The layer of a program on the class path is worked out here, from the image's `module-info` files,
and only as far as it is asked about. Any other comes from the JDK's resolver: see `loaders/`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from jvmlab.classfile import parser
from jvmlab.classfile.module_info import STATIC, TRANSITIVE, ModuleInfo, module_info
from jvmlab.common.lazy import lazy
from jvmlab.jdk.image import INCUBATOR, Image


class PathModule(NamedTuple):
    """A module that was resolved from the module path."""

    info: ModuleInfo
    location: str  # its folder or jar
    reads: frozenset[str]


class BootLayer:
    """Without `jdk`, the names of the JDK's modules in it, it is the default layer."""

    def __init__(
        self, image: Image, jdk: Iterable[str] | None = None, own: Iterable[PathModule] = ()
    ) -> None:
        self._image = image
        self._jdk = None if jdk is None else frozenset(jdk)
        self.own: Mapping[str, PathModule] = {each.info.name: each for each in own}
        self.own_packages: Mapping[str, str] = {
            package: name for name, each in self.own.items() for package in each.info.packages
        }

    @lazy
    def jdk(self) -> tuple[str, ...]:
        return modules(self._image) if self._jdk is None else tuple(sorted(self._jdk))

    @property
    def names(self) -> tuple[str, ...]:
        return *self.jdk, *self.own

    def holds(self, module: str) -> bool:
        if self._jdk is None:
            return holds(self._image, module)
        return module in self._jdk or module in self.own

    def module_holding(self, package: str) -> str | None:
        module = self.own_packages.get(package) or self._image.module_of(package)
        return module if module and self.holds(module) else None

    def info(self, module: str) -> ModuleInfo:
        return self.own[module].info if module in self.own else info_of(self._image, module)

    def reads(self, module: str) -> frozenset[str]:
        if module in self.own:
            return self.own[module].reads
        return frozenset(filter(self.holds, reads(self._image, module)))

    @lazy
    def providers(self) -> Mapping[str, Mapping[str, list[str]]]:
        """For each service, the modules that provide it, with their classes."""
        found: dict[str, dict[str, list[str]]] = {}
        for module in self.names:
            for service, classes in self.info(module).provides.items():
                found.setdefault(service, {})[module] = classes
        return found


@cache
def default_layer(image: Image) -> BootLayer:
    return BootLayer(image)


@cache
def info_of(image: Image, module: str) -> ModuleInfo:
    return module_info(parser.parse(image.read(module, "module-info.class") or b""))


@lru_cache(maxsize=1024)
def holds(image: Image, module: str) -> bool:
    """Whether a module is in the default layer. Most need no resolution to tell."""
    if module == "java.base":
        return True
    if module.startswith(INCUBATOR) or image.read(module, "module-info.class") is None:
        return False
    return _is_root(image, module) or module in modules(image)


@cache
def modules(image: Image) -> tuple[str, ...]:
    """The default roots, what they require, and the providers of the services that any uses."""
    found: set[str] = set()
    wanted = {name for name in image.modules if _is_root(image, name)}
    while wanted:
        found |= wanted
        infos = [info_of(image, name) for name in wanted]
        used = {service for info in infos for service in info.uses}
        wanted = {
            name for info in infos for name, flags in info.requires.items() if not flags & STATIC
        }
        wanted |= {name for name in image.modules if used & info_of(image, name).provides.keys()}
        wanted -= found
    return tuple(sorted(found))


@cache
def reads(image: Image, module: str) -> frozenset[str]:
    """What one of the JDK's modules reads, of the modules that are resolved with it."""
    return frozenset(_with_implied(image, info_of(image, module).requires))


def _is_root(image: Image, module: str) -> bool:
    """A program on the class path starts from every module that exports a package to all."""
    return [] in info_of(image, module).exports.values()


def _with_implied(image: Image, names: Iterable[str]) -> set[str]:
    found = set(names)
    for name in list(found):
        requires = info_of(image, name).requires
        found |= _with_implied(image, (other for other in requires if requires[other] & TRANSITIVE))
    return found
