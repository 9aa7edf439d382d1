"""Programs that take all the memory they can, each in its own way.

`python -m tests.limits.hoarders [NAME...]` runs each under the default limits, in a process with a
cap on memory, and fails if one takes more than 1 GB. It needs Linux.
"""

import json
import subprocess
import sys

GIGABYTE = 10**9

MEMBERS = """
static final long HEAP = Runtime.getRuntime().maxMemory();
static Object[] kept; static Object last;
static void keep(Object o) { kept = new Object[] {kept, o}; }
static class Cell { Cell next; long a, b, c, d; }
public static class Wide { Wide next; WIDE }
static class Ring { Ring self = this; byte[] data = new byte[1 << 20]; }
static class Loader extends ClassLoader {
    Class<?> define(byte[] b) { return defineClass(null, b, 0, b.length); } }
static void trace(int n) { if (n > 0) trace(n - 1); else while (true) keep(new Exception()); }
static void sleep(int n) {
    if (n > 0) sleep(n - 1); else java.util.concurrent.locks.LockSupport.park(); }
static int length(byte[] b) { return b.length; }
static int drop(int n) { int k = length(new byte[3 << 20]); return n == 0 ? 0 : drop(n - 1) + k; }
static long wide(long n) { LOCALS return wide(n + 1) + x0; }
static sun.misc.Unsafe unsafe() throws Exception {
    var f = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
    f.setAccessible(true); return (sun.misc.Unsafe) f.get(null); }
""".replace("WIDE", "".join(f"long f{i} = System.in == null ? 0 : 1L << 40;" for i in range(80)))
MEMBERS = MEMBERS.replace("LOCALS", "".join(f"long x{i} = n + {1000 + i};" for i in range(200)))

ENDLESS = {
    **{
        f"{kind}-arrays": f"keep(new {kind}[50_000]);"
        for kind in ("boolean", "byte", "char", "short", "int", "long", "float", "double", "Object")
    },
    "empty-arrays": "keep(new byte[0]);",
    "nested-arrays": "keep(new int[100][100][1]);",
    "objects": "Cell c = new Cell(); c.a = c.b = i << 40; c.c = -c.a; c.d = ~c.a;"
    " c.next = (Cell) last; last = c;",
    "locked-objects": "Cell c = new Cell(); synchronized (c) { c.hashCode(); }"
    " c.next = (Cell) last; last = c;",
    "wide-objects": "Wide w = new Wide(); w.next = (Wide) last; last = w;",
    "lambdas": "Object o = last; last = (Runnable) () -> o.hashCode();",
    "clones": "keep(new long[] {1, 2, 3}.clone());",
    "strings": 'keep("x".repeat(5000) + i);',
    "wide-strings": 'keep("\\ud83d\\ude00" + "x".repeat(5000) + i);',
    "doubled-string": 'last = last == null ? "\\ud83d\\ude00x" : last + "" + last;',
    "builder": 'if (last == null) last = new StringBuilder("x");'
    " ((StringBuilder) last).append((StringBuilder) last);",
    "format": 'last = String.format("%s%s%s%s%s%s%s%s", last, last, last, last, last, last,'
    " last, last);",
    "interned": 'keep(("x".repeat(5000) + i).intern());',
    "big-numbers": "keep(java.math.BigInteger.ONE.shiftLeft(1 << 22));",
    "linked-list": "if (last == null) last = new LinkedList<Object>(); ((List) last).add(i);",
    "hash-map": "if (last == null) last = new HashMap<Object, Object>(); ((Map) last).put(i, i);",
    "stack-traces": "trace(1000);",
    "null-pointers": "try { last.hashCode(); } catch (NullPointerException e) { keep(e); }",
    "direct-buffers": "keep(java.nio.ByteBuffer.allocateDirect(1 << 20));",
    "unsafe": "unsafe().allocateMemory(1 << 20);",
    "deflaters": "var d = new java.util.zip.Deflater(); d.setInput(new byte[9]); d.finish();"
    " d.deflate(new byte[99]); keep(d);",
    "classes": 'if (last == null) last = Main.class.getResourceAsStream("Main$Wide.class")'
    ".readAllBytes(); keep(new Loader().define((byte[]) last).newInstance());",
    "class-names": 'try { Class.forName("x".repeat(60_000) + i); }'
    " catch (ClassNotFoundException e) { keep(e); }",
    "threads": "new Thread(() -> sleep(15_000)).start();",
    "large-frames": 'new Thread(null, () -> wide(0), "wide", 1 << 30).start(); Thread.sleep(1);',
    "heap-and-direct": "try { keep(java.nio.ByteBuffer.allocateDirect(1 << 20)); }"
    ' catch (OutOfMemoryError e) { while (true) keep("x".repeat(5000) + i); }',
}
# These hold little at a time, and must run to their end.
GARBAGE = {
    "cycles": "for (long i = 0; i < 20 * HEAP >> 20; i++) new Ring();",
    "temporaries": "drop((int) (HEAP >> 19));",
    "loop-variable": "for (int i = 0; i < 5; i++) { byte[] b = new byte[(int) (HEAP * 0.7)]; }",
    "interned-garbage": "for (long i = 0; i < 2 * HEAP >> 20; i++)"
    ' ("x".repeat(1 << 20) + i).intern();',
}
NAMES = [*ENDLESS, *GARBAGE]


def source_of(name):
    """An endless one goes on after the first errors, as if the limit might grow."""
    body = GARBAGE.get(name) or (
        "int errors = 0; for (long i = 0; errors < 12; i++)"
        f" try {{ {ENDLESS[name]} }} catch (OutOfMemoryError e) {{ errors++; }} last = kept = null;"
    )
    main = "public static void main(String[] a) throws Exception"
    body += ' System.out.print("end");'
    return f"import java.util.*; class Main {{ {MEMBERS} {main} {{ {body} }} }}"


CHILD = """
import gc, json, pathlib, resource, sys, time
import jvmlab
sources, options = json.load(sys.stdin)
jvmlab.run("int warm;")
resource.setrlimit(resource.RLIMIT_DATA, (options.pop("cap"), resource.RLIM_INFINITY))
def status(name):
    return 1024 * next(int(s.split()[1]) for s in open("/proc/self/status") if s.startswith(name))
for source in sources:
    pathlib.Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before, start = status("VmRSS"), time.process_time()
    run = jvmlab.run(source, engine="model", **options)
    seconds = time.process_time() - start
    print(json.dumps([run.failure or run.stdout, before, status("VmHWM"), seconds]))
    gc.collect()  # small heaps are left to Python
"""


def measure(names, cap, **options):
    """In one new process: how each ended, its memory before and at the peak, and its CPU time."""
    request = json.dumps([list(map(source_of, names)), {"cap": cap, **options}])
    done = subprocess.run(
        [sys.executable, "-c", CHILD], input=request, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr[-2000:]
    return dict(zip(names, map(json.loads, done.stdout.splitlines()), strict=True))


def main():
    worst = 0
    for name in sys.argv[1:] or NAMES:
        ending, _, peak, seconds = measure([name], cap=3 * GIGABYTE)[name]
        print(f"{name:18}{peak / 1e6:6.0f} MB{seconds:6.1f} s  {ending[:70]!r}", flush=True)
        worst = max(worst, peak)
    sys.exit(worst > GIGABYTE)


if __name__ == "__main__":
    main()
