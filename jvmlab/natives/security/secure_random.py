"""java.security.SecureRandom, on `os.urandom`.

Temporary files and UUIDs only want some bytes, so `new SecureRandom()` leaves the search through
the security providers until a program asks for more.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial

from jvmlab.engine.bodies import BYTECODE, lazy_field, native, refuse, returns, shortcut
from jvmlab.engine.machine import Machine
from jvmlab.model.runtime import Value
from jvmlab.natives.misc.memory import ARRAY_BASE, view_of
from jvmlab.trace.reasons import Unrepeatable

_RANDOM, _PROVIDER = "java/security/SecureRandom", "sun/security/provider/"

refuse("the system's key stores", "sun/security/", "apple/security/", "com/sun/security/")


def _random_bytes(vm: Machine, count: int) -> bytes:
    vm.unrepeatable.add(Unrepeatable.RANDOMNESS)
    vm.spend(count >> 4)
    return vm.service(_source)(count)


def _source(vm: Machine) -> Callable[[int], bytes]:
    """Where the time is fixed, so that a schedule can be run again, these bytes are too."""
    if vm.epoch is None:
        return os.urandom
    import random

    return random.Random(vm.epoch).randbytes


@shortcut(f"{_RANDOM}.<init>()V")
def create(vm: Machine, this: Value) -> Value:
    if this._class.name != _RANDOM:
        return BYTECODE
    this._deferred = True
    return vm.invoke(vm.method(vm.cls("java/util/Random"), "<init>(J)V"), (this, 0))


def _chosen(name: str, vm: Machine, this: Value) -> Value:
    if this.__dict__.pop("_deferred", False):
        vm.call(this, "getDefaultPRNG", 0, None)
    return vars(this).get(name)


for _name in ("provider", "secureRandomSpi", "algorithm"):
    lazy_field(f"{_RANDOM}.{_name}")(partial(_chosen, _name))


def _fill(vm: Machine, array: Value) -> bool:
    size = len(vm.not_null(array).data)
    if size:
        view_of(vm, array, ARRAY_BASE, size)[:] = _random_bytes(vm, size)
    return True


@shortcut(f"{_RANDOM}.nextBytes([B)V")
def next_bytes(vm: Machine, this: Value, array: Value) -> Value:
    return _fill(vm, array) if "_deferred" in vars(this) else BYTECODE


@native(
    _PROVIDER + "NativeSeedGenerator.nativeGenerateSeed",
    _PROVIDER + "SeedGenerator.generateSeed",
    _PROVIDER + "NativePRNG$RandomIO.readFully",
)
def fill_last(vm: Machine, *arguments: Value) -> bool:
    return _fill(vm, arguments[-1])


@native(_PROVIDER + "SeedGenerator.getSystemEntropy")
def system_entropy(vm: Machine) -> Value:
    """The JDK would hash the names of temporary files and network interfaces."""
    return vm.primitives("B", _random_bytes(vm, 20))


@native("sun/security/mscapi/PRNG.generateSeed")
def windows_random(vm: Machine, *arguments: Value) -> Value:
    """A positive length asks for a new array, zero fills the given one, and less reseeds."""
    length, array = arguments[-2:]
    if length > 0:
        array = vm.new_primitives("B", length)
    return array if length >= 0 and _fill(vm, array) else None


returns(1, "sun/security/mscapi/PRNG.getContext")
returns(None, "sun/security/mscapi/PRNG.releaseContext")
