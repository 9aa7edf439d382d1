"""Statements that bring about each kind of hand-over, with the words that its note must have."""

COMPUTE = "long sum = 0; for (int i = 0; i < 3_000_000; i++) sum += i % 7;"
KINDS = {
    "computes": (COMPUTE, "computes more"),
    "times itself": ("long t = System.nanoTime(); t = System.nanoTime() - t;", "times itself"),
    "left out": ("java.lang.management.ManagementFactory.getRuntimeMXBean();", "leaves out"),
    "step limit": (  # it has a thread, so the budget does not apply
        "new Thread().start(); var big = BigInteger.ONE.shiftLeft(2_000_000);"
        "big.multiply(big.add(BigInteger.ONE));",
        "computes more",
    ),
}
APPEND = (
    'Files.writeString(Path.of("log.txt"), "x", '
    "StandardOpenOption.CREATE, StandardOpenOption.APPEND);"
)
