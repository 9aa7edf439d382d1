"""Has the loaders' paths looked at for a program that a notebook ran."""

from __future__ import annotations

from jvmlab.classpath.survey import Notebook, with_findings
from jvmlab.jdk.locate import Jdk
from jvmlab.trace.record import Trace
from jvmlab.workspace.folders import PUZZLES
from jvmlab.workspace.notebook import Workspace


def surveyed(workspace: Workspace, trace: Trace, jdk: Jdk) -> Trace:
    notebook = Notebook(workspace.notebook_dir, workspace.classes, workspace.root / PUZZLES)
    return with_findings(trace, jdk, workspace.root, notebook=notebook)
