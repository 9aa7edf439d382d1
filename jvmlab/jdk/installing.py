"""How to get a JDK on this system."""

from __future__ import annotations

import platform
import sys
from contextlib import suppress

_CONDA = "conda install -c conda-forge openjdk=21"
_COMMANDS = {
    "colab": "!apt-get update -qq && apt-get install -qq openjdk-21-jdk-headless",
    "win32": "winget install EclipseAdoptium.Temurin.21.JDK",
    "darwin": "brew install --cask temurin@21",
    "ubuntu": "sudo apt install openjdk-21-jdk-headless",  # the default of 22.04 is JDK 11
    "debian": "sudo apt install default-jdk-headless",
}


def advice() -> str:
    system = _system()
    if system == "colab":
        return f"Install a JDK with this cell, and run yours again:\n  {_COMMANDS[system]}"
    commands = [_COMMANDS[system], _CONDA] if system else [_CONDA]
    lines = "\nor\n".join(f"  {command}" for command in commands)
    return (
        f"Install a JDK, and then start Jupyter again from a new terminal:\n{lines}\n"
        "If you have one already, set JAVA_HOME to its folder."
    )


def _system() -> str | None:
    """Its key in `_COMMANDS`, if it has one."""
    names = ["colab" if "google.colab" in sys.modules else sys.platform]
    with suppress(OSError):  # only Linux has that file
        release = platform.freedesktop_os_release()
        names += [release["ID"], *release.get("ID_LIKE", "").split()]
    return next((name for name in names if name in _COMMANDS), None)
