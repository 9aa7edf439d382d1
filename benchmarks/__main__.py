"""python -m benchmarks [GROUP...]

The groups are cells, modules, handover, first_course, steps, start, engine, launch, classpath,
schedules, grading, tomcat, classes.
"""

import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks import applications, commands, engines, kernels, page, schedules
from benchmarks.row import HEADER
from jvmlab.jdk.locate import find_jdk

GROUPS = (
    kernels.cells,
    kernels.modules,
    engines.handover,
    engines.first_course,
    page.steps,
    kernels.start,
    commands.engine,
    commands.launch,
    commands.classpath,
    schedules.schedules,
    commands.grading,
    applications.tomcat,
    applications.classes,
)


def main(names):
    groups = {group.__name__: group for group in GROUPS}
    if not set(names) <= set(groups):
        return __doc__
    jdk = find_jdk()
    # Both kernels get the same JDK, and Python keeps its bytecode as an installed package does.
    first = [str(Path(sys.executable).parent), str(jdk.home / "bin")]
    os.environ["PATH"] = os.pathsep.join([*first, os.environ["PATH"]])
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}, JDK {jdk.version}\n\n{HEADER}")
    met = True
    for name in names or groups:
        with tempfile.TemporaryDirectory() as folder:
            for row in groups[name](Path(folder)):
                print(row, flush=True)
                met &= row.met
    return 0 if met else 1


sys.exit(main(sys.argv[1:]))
