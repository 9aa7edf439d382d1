"""python -m benchmarks.growth [WORD...]: each feature on an input, and on ten times as much."""

import gc
import itertools
import sys
import time
import tracemalloc
import zipfile
from contextlib import ExitStack

import psutil

import jvmlab
from benchmarks.commands import JVMLAB
from benchmarks.kernels import megabytes, on_ours, start_ours
from benchmarks.programs import three_classes
from benchmarks.row import expect
from jvmlab import views, widgets
from jvmlab.jdk.locate import find_jdk
from jvmlab.systems import OSGi, Tomcat
from jvmlab.trace import storage
from jvmlab.workspace import current
from tests.limits.crowds import write_crowd

FEATURES = {}
_fresh = itertools.count()
_started = ExitStack()  # what a preparation leaves running


def feature(name, size):
    """The function prepares an input of a size, and returns the work that is timed.

    Work that is done in another process returns the bytes that are resident there.
    """
    return lambda prepare: FEATURES.setdefault(name, (size, prepare))


def crowd(count, jar=False):
    folder = jvmlab.working_dir() / f"crowd{next(_fresh)}"
    folder.mkdir()
    cell = write_crowd(folder, count, prefix=folder.name)  # new names, so that nothing is cached
    if not jar:
        return folder, cell
    with zipfile.ZipFile(folder.with_suffix(".jar"), "w", zipfile.ZIP_DEFLATED) as archive:
        for file in folder.iterdir():
            archive.write(file, file.name)
    return folder.with_suffix(".jar"), cell


def drawn(source, printed, **options):
    def work():
        run = jvmlab.run(source, max_steps=0, **options)
        expect((run.failure, run.stdout), (None, str(printed)))
        views.figure(run.trace).html()

    return work


def classes(count):
    folder, cell = crowd(count)
    return drawn(cell + "System.out.print(1);", 1, class_path=[folder])


feature("classes loaded and drawn, from 100", 100)(classes)
feature("classes loaded and drawn, from 1,000", 1_000)(classes)


@feature("classes from a jar, by `URLClassLoader`", 100)
def jar(count):
    path, _ = crowd(count, jar=True)
    source = f"""
        var loader = new URLClassLoader(new URL[] {{new File("{path.name}").toURI().toURL()}});
        for (int i = 0; i < {count}; i++) Class.forName("{path.stem}C" + i, true, loader);"""
    return drawn(source + "System.out.print(1);", 1)


@feature("classes by a loader in Python", 100)
def python_loader(count):
    path, _ = crowd(count, jar=True)

    def work():
        loader = jvmlab.ClassLoader(jvmlab.JVM().app_loader, "mine", path=[path])
        for number in range(count):
            loader.load_class(f"{path.stem}C{number}").initialize()
        expect(len(loader.classes), count)

    return work


@feature("threads that share a lock", 100)
def threads(count):
    source = f"""int[] n = {{0}}; Thread[] all = new Thread[{count}];
        for (int i = 0; i < all.length; i++) (all[i] = new Thread(() -> {{
            synchronized (n) {{ Thread.yield(); n[0]++; }} }})).start();
        for (Thread thread : all) thread.join();
        System.out.print(n[0]);"""
    return drawn(source, count)


@feature("reflective calls", 2_000)
def reflection(count):
    source = f"""Method sum = Integer.class.getMethod("sum", int.class, int.class); Object n = 0;
        for (int i = 0; i < {count}; i++) n = sum.invoke(null, n, 1);
        System.out.print(n);"""
    return drawn(source, count)


@feature("calls from Python", 1_000)
def calls(count):
    def work():
        math = jvmlab.JVM().app_loader.load_class("java.lang.Math")
        expect(sum(math.call("abs", -1) for _ in range(count)), count)

    return work


@feature("lines printed", 5_000)
def lines(count):
    return drawn(f'for (int i = 0; i < {count}; i++) System.out.print("x\\n");', "x\n" * count)


def chain(count):
    source = "".join(f"class K{i} {{ static int n = K{i + 1}.n + 1; }}\n" for i in range(count))
    return f"{source}class K{count} {{ static int n; }}\nSystem.out.print(K0.n);"


feature("classes in one source", 30)(lambda count: drawn(chain(count), count))


@feature("constants of an enum", 200)
def enum(count):
    constants = ", ".join(f"C{number}" for number in range(count))
    return lambda: drawn(
        f"enum E{next(_fresh)} {{ {constants}; public static void main(String[] args) "
        "{ System.out.print(values().length); } }",
        count,
    )()


@feature("classes that one method uses", 100)
def long_method(count):
    source = "".join(f"class K{i} {{ static int n = 1; }}\n" for i in range(count))
    uses = "".join(f"sum += K{i}.n;\n" for i in range(count))
    return drawn(f"{source}int sum = 0;\n{uses}System.out.print(sum);", count)


@feature("web applications, drawn", 10)
def tomcat(count):
    folder, _ = crowd(5)

    def work():
        server = Tomcat(jvmlab.JVM())
        for number in range(count):
            application = server.deploy(f"app{number}", [folder])
            expect(application.load_class(f"{folder.name}C0").loader, application)
        server._repr_mimebundle_()

    return work


@feature("bundles in a chain of imports, drawn", 30)
def osgi(count):
    folder, _ = crowd(1)

    def work():
        framework = OSGi(jvmlab.JVM())
        for number in range(1, count + 1):
            headers = {"Export-Package": f"p{number};uses:=p{number - 1}"}
            headers |= {"Import-Package": f"p{number - 1}"} if number > 1 else {}
            framework.install(f"b{number}", [folder], headers)
        expect(framework.resolve(), True)
        framework._repr_mimebundle_()

    return work


@feature("methods of a class in the explorer", 200)
def explorer(count):
    methods = "".join(f'String m{i}(int x) {{ return "{i}" + x; }}\n' for i in range(count))
    jvmlab.run(f"class Large {{ {methods} }}")
    data = (current().classes / "Large.class").read_bytes()
    return lambda: expect("Large" in repr(widgets.explorer(data)), True)


@feature("classes in the step-through", 50)
def steps(count):
    folder, source = crowd(count)
    run = jvmlab.run(source, class_path=[folder])
    return lambda: expect("Snippet" in repr(run.steps()), True)


@feature("classes under `--check`", 100)
def check(count):
    folder, source = crowd(count)
    return lambda: expect(
        jvmlab.run(source, class_path=[folder], check=True).comparison.agree, True
    )


@feature("classes under `--engine hotspot`", 100)
def hotspot(count):
    folder, source = crowd(count)
    return drawn(source + "System.out.print(1);", 1, class_path=[folder], engine="hotspot")


@feature("classes in all five views, and in `why`", 100)
def every_view(count):
    folder, source = crowd(count)
    run = jvmlab.run(source, class_path=[folder])

    def work():
        expect(views.figure(run.trace, views.VIEWS).html().count("<svg"), len(views.VIEWS))
        expect(f"number {count + 1} of" in str(run.why(f"{folder.name}C{count - 1}")), True)

    return work


@feature("classes in a trace, saved and opened", 100)
def stored(count):
    folder, source = crowd(count)
    trace = jvmlab.run(source, class_path=[folder]).trace

    def work():
        storage.save(trace, folder / "trace.json")
        expect(len(storage.load(folder / "trace.json").events), len(trace.events))

    return work


@feature("versions swapped and unloaded", 20)
def swaps(count):
    folder, _ = crowd(1)
    source = f"""URL[] path = {{new File("{folder.name}").toURI().toURL()}}; int gone = 0;
        for (int i = 0; i < {count}; i++) {{
            var old = new java.lang.ref.WeakReference<>(
                Class.forName("{folder.name}C0", true, new URLClassLoader(path)));
            System.gc();
            if (old.get() == null) gone++;
        }}
        System.out.print(gone);"""
    return drawn(source, count)


@feature("requests in the playground", 20)
def playground(count):
    jvmlab.run("".join(f"class P{number} {{}}" for number in range(count)), destination="plugins")

    def work():
        scene = widgets.playground().add("mine", parent="app", path=["plugins"])
        for number in range(count):
            scene.ask("mine", f"P{number}")
        expect(f"P{count - 1}" in repr(scene), True)

    return work


@feature("classes in a cell, through a kernel", 30)
def magic(count):
    kernel = _started.enter_context(start_ours(jvmlab.working_dir()))
    on_ours(kernel, three_classes, 0)

    def work():
        expect(kernel.ok("%%javaclass\n" + chain(count)).stdout, str(count))
        return 2**20 * megabytes(kernel)

    return work


@feature("classes by `jvmlab run --trace`", 100)
def command(count):
    folder, source = crowd(count)
    main = f"public static void main(String[] a) throws Exception {{ {source} }}"
    jvmlab.run(f"class Main {{ {main} }}", destination=folder.name)
    words = [*JVMLAB, "--trace", folder / "trace.json", "-cp", folder, "Main"]

    def work():
        process, peak = psutil.Popen(words), 0
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.005)
        expect(process.returncode, 0)
        return peak

    return work


def measure(prepare, size):
    """The least of three times, in seconds; and from a fourth run, the peak of memory."""
    seconds = []
    for traced in (False, False, False, True):
        current().reset()
        with _started:
            work = prepare(size)
            gc.collect()
            if traced:
                tracemalloc.start()
            start = time.perf_counter()
            elsewhere = work()
            seconds.append(time.perf_counter() - start)
            peak = elsewhere or tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
    return min(seconds[:3]), peak


def main(words):
    print(f"JDK {find_jdk().version}\n")
    print("| Input | Size | Time | At 10x | Time grows | Memory grows |\n" + "|---" * 6 + "|")
    for name, (size, prepare) in FEATURES.items():
        if all(word in name for word in words):
            (small, light), (large, heavy) = measure(prepare, size), measure(prepare, 10 * size)
            times = f"{1000 * small:,.0f} ms | {1000 * large:,.0f} ms | {large / small:.1f}x"
            print(f"| {name} | {size:,} | {times} | {heavy / light:.1f}x |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
