"""A long session. JVMLAB_ROUNDS=400 makes it 2,000 cells, and 400 interrupts."""

import os
import random
import time

import psutil

from benchmarks.programs import streams, three_classes

ROUNDS = int(os.environ.get("JVMLAB_ROUNDS", 10))
ENDLESS = """class Worker {{ static int n = {0}; }}
new Thread(() -> {{ while (true) Worker.n++; }}).start();
while (true) Worker.n--;"""


def mixed_cells(kernel, turn):
    for program in (three_classes, streams):
        source, last_line = program(turn)
        reply = kernel.ok("%%javaclass -o run\n" + source, cell_id=program.__name__)
        assert reply.stdout.splitlines()[-1] == last_line and reply.figures
    kernel.ok(
        f"%%javaclass -d v.jar\npublic class V{turn} {{ public static int n = {turn}; }}", "jar"
    )
    thrown = kernel.fails(f'%%javaclass -cp v.jar\nthrow new Error("" + V{turn}.n);', "throws")
    assert thrown.error.endswith(f"Error: {turn}")
    assert f"variable x{turn}" in kernel.fails(f"%%javaclass\nx{turn}++;", "mistake").error


def test_memory_levels_off(kernel):
    process = psutil.Process(kernel.value("os.getpid()"))

    def half(turns):
        before = sum(process.cpu_times()[:2])
        for turn in turns:
            mixed_cells(kernel, turn)
        seconds = sum(process.cpu_times()[:2]) - before
        kernel.ok("__import__('gc').collect();")
        return seconds, sum(p.memory_info().rss for p in [process, *process.children()]) / 2**20

    first, second = half(range(ROUNDS // 2)), half(range(ROUNDS // 2, ROUNDS))
    print(f"CPU seconds and MB: {first}, then {second}")
    assert second[1] < first[1] + 40


def test_an_interrupt_at_any_moment(kernel):
    process = psutil.Process(kernel.value("os.getpid()"))
    census = "sorted(t.name for t in __import__('threading').enumerate())"
    kernel.ok("%%javaclass\nint x;")
    threads, chance = len(kernel.value(census)), random.Random(1)
    for turn in range(ROUNDS):
        options = chance.choice(["--max-steps 0", "--engine hotspot", "--check --max-steps 9999"])
        request = kernel.send(f"%%javaclass {options}\n{ENDLESS.format(turn)}")
        # Before the magic is called, an interrupt is IPython's affair, and may be lost.
        while kernel.client.get_iopub_msg(timeout=60)["msg_type"] != "execute_input":
            pass
        time.sleep(0.03 + chance.random() ** 3 / 2)
        kernel.manager.interrupt_kernel()
        reply = kernel.finish(request)
        assert (reply.ename, reply.stderr) == ("KeyboardInterrupt", ""), options
        assert kernel.ok(f"%%javaclass\nSystem.out.print({turn});").stdout == str(turn)
    kernel.ok("import jvmlab.hotspot.standby\njvmlab.hotspot.standby.end()")
    assert len(kernel.value(census)) <= threads
    assert [child.cmdline()[-3] for child in process.children()] == ["Server"]
