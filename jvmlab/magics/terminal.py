"""`%terminal`: a command of jvmlab's or of the JDK's, as it would be typed at work."""

from __future__ import annotations

import glob
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress

import psutil  # type: ignore[import-untyped]
from IPython.core.magic import no_var_expand

from jvmlab.common.errors import JvmlabError
from jvmlab.jdk.locate import find_jdk
from jvmlab.magics.interrupts import plain_interrupts
from jvmlab.magics.output import Console
from jvmlab.workspace import current


@no_var_expand
@plain_interrupts()
def terminal(line: str) -> None:
    """Run `jvmlab`, or a tool of the JDK such as `java` or `jar`, in the working folder.

    Usage: %terminal COMMAND [WORD...]

    No shell reads the line. A pattern that ends in `*.json` stands for the newest such trace.
    """
    try:
        program, *words = shlex.split(line.replace("\\", "\\\\"))
    except ValueError:
        raise JvmlabError("Usage: %terminal COMMAND [WORD...], with its quotes closed") from None
    home = find_jdk().home
    tools = str(home / "bin")
    if program == "jvmlab":
        command = [sys.executable, "-m", "jvmlab"]
    elif not os.path.dirname(program) and (tool := shutil.which(program, path=tools)):
        command = [tool]
    else:
        raise JvmlabError(f"%terminal runs jvmlab and the tools in {tools}. {program} is neither.")
    path = tools + os.pathsep + os.environ.get("PATH", "")
    with (
        Console("Running") as console,
        psutil.Popen(
            [*command, *map(_newest_trace, words)],
            cwd=current().root,
            env={**os.environ, "PATH": path, "JAVA_HOME": str(home), "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process,
    ):
        try:
            for data in iter(process.stdout.read1, b""):
                console.write("out", data)
        except KeyboardInterrupt:
            with suppress(psutil.NoSuchProcess):
                for each in (*process.children(recursive=True), process):
                    each.terminate()
            raise
    if process.returncode:
        print(f"The exit code is {process.returncode}.")


def _newest_trace(word: str) -> str:
    if not word.endswith("*.json"):
        return word
    root = current().root
    found = glob.glob(word, root_dir=root)
    return max(found, key=lambda name: (root / name).stat().st_mtime_ns, default=word)
