"""What `%jvmlab` prints."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping

from jvmlab.common.notation import listed
from jvmlab.running.doctor import jdk_findings
from jvmlab.workspace import current
from jvmlab.workspace.module_source import module_of

_MOST_CLASSES = 200


def report(settings: Mapping[str, object]) -> str:
    workspace = current()
    rows = [(finding.subject, finding.text) for finding in jdk_findings()]
    rows.append(("Working folder", str(workspace.root)))
    rows.append(("Settings", _wrap(", ".join(f"{k}={v!r}" for k, v in settings.items()))))
    places = {workspace.classes: {}, **workspace.catalogue.places}
    for place, entries in places.items():
        if entries or place == workspace.classes:
            where = place.relative_to(workspace.root).as_posix()
            title = "Class path" if place == workspace.classes else f"-d {where}"
            names = sorted(entries)
            modular = [name for name in names if module_of(name) and place == workspace.classes]
            others = sorted(set(names).difference(modular))
            rows.append((title, _wrap(listed(others, _MOST_CLASSES) or "no classes yet")))
            rows += [("Module path", _wrap(listed(modular, _MOST_CLASSES)))] if modular else []
    return "\n".join(f"{title:<15} " + text.replace("\n", "\n" + " " * 16) for title, text in rows)


def _wrap(text: str) -> str:
    return textwrap.fill(text, 80, break_long_words=False, break_on_hyphens=False)
