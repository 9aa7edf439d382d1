"""Statements that bring about each kind of hand-over, with the words that its note must have."""

import psutil

from jvmlab.hotspot import standby

COMPUTE = "long sum = 0; for (int i = 0; i < 3_000_000; i++) sum += i % 7;"
KINDS = {
    "computes": (COMPUTE, "computes more"),
    "times itself": ("long t = System.nanoTime(); t = System.nanoTime() - t;", "times itself"),
    "left out": ("java.lang.management.ManagementFactory.getRuntimeMXBean();", "leaves out"),
    "step limit": (  # it has a thread, so the budget does not apply
        "new Thread().start(); byte[] b = new byte[1 << 20];"
        "for (int i = 0; i < 5000; i++) System.arraycopy(b, 0, b, 0, b.length);",
        "computes more",
    ),
}
APPEND = (
    'Files.writeString(Path.of("log.txt"), "x", '
    "StandardOpenOption.CREATE, StandardOpenOption.APPEND);"
)


def on_standby(process):
    children = (child for child in process.children() if child.status() != psutil.STATUS_ZOMBIE)
    return [child for child in children if standby.MAIN_CLASS in child.cmdline()]
