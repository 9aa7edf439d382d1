"""A server's folder as Tomcat lays it out: `lib`, `webapps` and `conf/catalina.properties`."""

from __future__ import annotations

import re
from pathlib import Path

from jvmlab.api import JVM
from jvmlab.workspace import classpath

_STANDARD = {
    "common": "${catalina.base}/lib,${catalina.base}/lib/*.jar",
    "server": "",
    "shared": "",
}


def loader_paths(base: Path, jvm: JVM) -> dict[str, list[Path]]:
    """The paths of `common`, `server` and `shared`. As in Tomcat, a missing entry is left out."""
    settings = dict(_STANDARD)
    if (file := base / "conf" / "catalina.properties").is_file():
        find = jvm.bootstrap_loader.load_class
        properties = find("java.util.Properties").new()
        properties.load(find("java.io.ByteArrayInputStream").new(file.read_bytes()))
        settings = {
            key: properties.getProperty(f"{key}.loader", _STANDARD[key]) for key in settings
        }
    return {key: _entries(value, base) for key, value in settings.items()}


def _entries(setting: str, base: Path) -> list[Path]:
    found = []
    for quoted, bare in re.findall(r'\s*(?:"([^"]*)"|([^,]+))', setting):
        text = re.sub(r"\$\{catalina\.(base|home)\}", lambda _: str(base), quoted or bare).strip()
        if text:
            found += classpath.expand(base / re.sub(r"\*\.jar$", "*", text))
    return [entry for entry in found if entry.exists()]


def applications(base: Path) -> dict[str, list[Path]]:
    """The path of each application in `webapps`. A war wins over the folder of its name."""
    found: dict[str, list[Path]] = {}
    for entry in sorted(base.glob("webapps/[!.]*")):
        if entry.is_dir():
            found[entry.name] = [entry] if (entry / "WEB-INF").is_dir() else []
        elif entry.suffix.lower() == ".war":
            found[entry.stem] = [entry]
    return found
