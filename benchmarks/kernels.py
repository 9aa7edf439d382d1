"""Cells, through real kernels: from sending the request to the kernel's going idle."""

import re
import time
from functools import partial

import psutil

from benchmarks.programs import renamed, streams, three_classes, two_modules, two_packages
from benchmarks.row import Row, expect, medians
from tests.support import Kernel

READING_SECONDS = 5  # between opening a notebook and running its first cell
TYPING_SECONDS = 0.25  # between cells


def start_ours(folder):
    kernel = Kernel(folder, name="python3")
    kernel.ok("%load_ext jvmlab")
    return kernel


def on_ours(kernel, program, edit):
    source, last_line = program(edit)
    reply = kernel.ok("%%javaclass\n" + source, cell_id=program.__name__)
    expect(reply.stdout.splitlines()[-1], last_line)
    expect(reply.figures[0]["text/html"].count("<svg"), 2)
    return reply.idle_at


def on_jjava(kernel, program, edit):
    source, last_line = program(edit)
    main = re.search(r"public class (\w+)", source)[1]
    reply = kernel.ok(f"{source}{main}.main(new String[0]);")
    expect(reply.stdout.splitlines()[-1], last_line)
    return reply.idle_at


def megabytes(kernel):
    process = psutil.Process(kernel.manager.provisioner.pid)
    return sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]) / 2**20


def cells(folder):
    with start_ours(folder) as ours, Kernel(folder, name="java") as jjava:
        time.sleep(READING_SECONDS)

        def race(program, edit=lambda turn: turn + 1):
            sides = [partial(on_ours, ours, program), partial(on_jjava, jjava, program)]
            sides = [lambda turn, side=side: side(edit(turn)) for side in sides]
            return medians(sides, rounds=17, skip=3, pause=TYPING_SECONDS)

        mine, theirs = race(three_classes)
        yield Row("an edited three-class cell, with both diagrams", mine, "JJava", theirs, "ms", 5)
        memory = megabytes(ours), "JJava", megabytes(jjava)
        yield Row("memory of kernel and compiler after 20 cells", *memory, "MB", 0.6, faster=False)

        mine, theirs = race(renamed)
        yield Row("the same with a class renamed, so a new layout", mine, "JJava", theirs, "ms", 2)

        on_ours(ours, three_classes, 0)
        ours.ok("import jvmlab.workspace as w; w.current().compiler.compile = None")  # or it fails
        mine, theirs = race(three_classes, edit=lambda turn: 0)
        ours.ok("del w.current().compiler.compile")
        yield Row("the same cell again, with no compile", mine, "JJava", theirs, "ms", 1)

        mine, theirs = race(streams)
        yield Row("an edited cell with records, streams, printf", mine, "JJava", theirs, "ms", 4.5)


def modules(folder):
    with start_ours(folder) as one, start_ours(folder) as other:
        time.sleep(READING_SECONDS)
        sides = partial(on_ours, one, two_modules), partial(on_ours, other, two_packages)
        mine, plain = medians(sides, rounds=17, skip=3, pause=TYPING_SECONDS)
        yield Row("an edited cell of two modules", mine, "no modules", plain, "ms", 3, faster=False)


def start(folder):
    def ours(turn):
        with start_ours(folder) as kernel:
            return on_ours(kernel, three_classes, turn)

    def jjava(turn):
        with Kernel(folder, name="java") as kernel:
            return on_jjava(kernel, three_classes, turn)

    mine, theirs = medians([ours, jjava], rounds=9)
    yield Row("kernel start to the first result", mine, "JJava", theirs, "ms", 2)
