"""Compiles many small programs with one javac, and searches them. Each is `Main` in a package."""

import subprocess

from jvmlab.exploration.runs import Program
from jvmlab.exploration.search import Budget, Search
from jvmlab.jdk.launch import Launch

IMPORTS = "".join(
    f"import java.util{package}.*; "
    for package in ("", ".concurrent", ".concurrent.atomic", ".concurrent.locks")
)


def compile_all(jdk, folder, sources):
    files = []
    for package, source in sources.items():
        files.append(folder / package / "Main.java")
        files[-1].parent.mkdir(parents=True)
        files[-1].write_text(f"package {package}; {IMPORTS}{source}")
    subprocess.run([jdk.home / "bin" / "javac", "-nowarn", *files], check=True)


def program(jdk, folder, package):
    launch = Launch(class_path=(folder,), directory=folder, assertions=True)
    return Program(jdk, launch, f"{package}.Main")


def explore(program, budget=None, **options):
    return Search(program, budget or Budget.of(2_000), **options).run()


def all_of(run):
    """All that a search learns from a run, in a form that can be compared with another run's."""
    vm = run.vm
    steps = [
        (step.thread, {(at.holder.number, at.part, writes) for at, writes in step.accesses()})
        for step in vm.history.steps
    ]
    return {
        "ending": (run.outcome, vm.uncaught),
        "output": (run.stdout, run.stderr),
        "schedule": (run.schedule, vm.scheduler.operations, vm.watch.work),
        "steps": steps,
        "objects": [(each.label, each.made_in) for each in vm.history.holders.values()],
        "races": vm.watch.detector.sightings,
        "limits of the verdict": (vm.gaps, vm.assumptions, vm.unrepeatable),
    }
