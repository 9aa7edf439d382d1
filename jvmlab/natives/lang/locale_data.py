"""What the shortcuts for text need to know of a locale, without starting the locale providers."""

from __future__ import annotations

import re
from functools import partial
from typing import NamedTuple

from jvmlab.engine.machine import Machine
from jvmlab.engine.values import text_of
from jvmlab.model.runtime import Value
from jvmlab.natives.archive.recording import result_of
from jvmlab.natives.archive.shortcuts import is_usable
from jvmlab.natives.lang import properties

_LOCALE, _STRING = "java/util/Locale", "Ljava/lang/String;"
_LOCALE_PROPERTY = re.compile(r"user\.(script|variant|region|extensions|\w+\.format)")


class LocaleName(NamedTuple):
    language: str
    country: str


def language(vm: Machine, *given: Value) -> str | None:
    """Of the locale, or else of the default one, which it does not start `Locale` for."""
    if given:
        return given[0] and text_of(given[0].baseLocale.language)
    if vm.has_started(_LOCALE):
        return language(vm, vm.call_static(_LOCALE, f"getDefault()L{_LOCALE};"))
    return vm.service(properties.initial)["user.language"].lower()


def default_name(vm: Machine) -> LocaleName | None:
    """Of the locale for formatting, without starting `Locale` for it."""
    if not vm.has_started(_LOCALE):
        known = vm.service(properties.initial)
        name = LocaleName(known["user.language"], known.get("user.country", ""))
        return None if _is_configured(vm) else name
    category = vm.static(f"{_LOCALE}$Category", "FORMAT").value
    signature = f"getDefault(L{_LOCALE}$Category;)L{_LOCALE};"
    return name_of(vm, vm.call_static(_LOCALE, signature, category))


def name_of(vm: Machine, locale: Value) -> LocaleName | None:
    """None if there is more to it than a language and a country."""
    if locale is None or locale.localeExtensions or _is_configured(vm):
        return None
    base = locale.baseLocale
    if text_of(base.script) or text_of(base.variant):
        return None
    return LocaleName(text_of(base.language), text_of(base.region))


def separators(vm: Machine, name: LocaleName) -> dict[int, str] | None:
    """For `str.translate`, if nothing else sets the locale's numbers apart from American ones."""
    if name in (("en", "US"), ("en", "")):
        return {}
    sample = result_of(vm, f"a number in {name!a}", partial(_sample, name))
    found = re.fullmatch(r"-1(\D)234\1(?:567)\1(?:890)(\D)5", sample or "")
    return {ord(","): found[1], ord("."): found[2]} if found else None


def _is_configured(vm: Machine) -> bool:
    """A program may choose its providers at any time before it first uses them."""
    return vm.service(_has_options) or not is_usable(vm, ("java.locale.providers",))


def _has_options(vm: Machine) -> bool:
    return any(map(_LOCALE_PROPERTY.match, vm.launch.properties))


def _sample(name: LocaleName, vm: Machine) -> str:
    locale = vm.new(_LOCALE, f"({_STRING}{_STRING})V", *map(vm.string, name))
    number = vm.array("java/lang/Object", [vm.box(-1234567890.5, "D")])
    signature = f"format(L{_LOCALE};{_STRING}[Ljava/lang/Object;){_STRING}"
    return text_of(
        vm.call_static("java/lang/String", signature, locale, vm.string("%,.1f"), number)
    )
