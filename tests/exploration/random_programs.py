"""Small random programs, as Java and as data that `brute_force` runs.

A statement is a tuple. Each thread and each initialiser sums up what it has read in `r`.
"""

import random
from dataclasses import dataclass

FIELDS, LOCKS = ("a", "b", "c"), ("p", "q")
FIRST_WITH_LIBRARY = 500  # from this seed on, programs use java.util.concurrent instead
FIRST_WITH_RELEASES = 700  # and from this one, they hand a field over with a semaphore or a latch
_FAMILIES = (
    ["guarded", "guarded", "tryLock"],
    ["countDown", "countDown", "await", "getCount"],
    ["acquire", "release", "release", "tryAcquire"],
    ["put", "put", "take", "poll"],
    ["increment", "compareAndSet", "get"],
    ["putIfAbsent", "remove", "containsKey"],
)
_CALLS = {
    "countDown": "Main.latch.countDown();",
    "await": "Main.latch.await();",
    "acquire": "Main.permits.acquire();",
    "release": "Main.permits.release();",
    "put": "Main.queue.put(r % 5 + 1);",
}
_QUESTIONS = {
    "getCount": "(int) Main.latch.getCount()",
    "tryAcquire": "(Main.permits.tryAcquire() ? 1 : 0)",
    "take": "Main.queue.take()",
    "poll": "Objects.requireNonNullElse(Main.queue.poll(), 0)",
    "increment": "Main.atomic.incrementAndGet()",
    "compareAndSet": "(Main.atomic.compareAndSet(1, 0) ? 1 : 0)",
    "get": "Main.atomic.get()",
    "putIfAbsent": "(Main.map.putIfAbsent(1, 1) == null ? 0 : 1)",
    "remove": "(Main.map.remove(1) == null ? 0 : 1)",
    "containsKey": "(Main.map.containsKey(1) ? 1 : 0)",
}
_LIBRARY = """
static final Lock lock = new ReentrantLock();
static final CountDownLatch latch = new CountDownLatch(2);
static final Semaphore permits = new Semaphore(1);
static final BlockingQueue<Integer> queue = new %sBlockingQueue<>(1);
static final AtomicInteger atomic = new AtomicInteger();
static final Map<Integer, Integer> map = new ConcurrentHashMap<>();
"""


@dataclass
class Design:
    volatile: set
    threads: list  # of statements
    initializers: list  # of classes K0, K1 and so on
    superclasses: list
    queue: str | None  # its kind, if the program uses java.util.concurrent


def _with_releases(dice):
    """Whether `c` races often depends on who runs just before a release."""
    wait, release = dice.choice((("acquire", "release"),) * 2 + (("await", "countDown"),))
    wait, release = ("call", wait), ("call", release)
    writer = [wait, ("write", "b", 1), ("write", "c", 1), release, ("read", "a")]
    reader = [("spin", "b"), release, wait, ("read", "c"), ("write", "a", 1)]
    threads = [writer, reader, [("write", "b", 1), release]][: dice.choice((2, 2, 3))]
    threads = [[each for each in thread if dice.random() < 0.75] for thread in threads]
    return Design({"a", "b"}, threads, [], [], "Array")


def design(seed):
    dice = random.Random(seed)
    if seed >= FIRST_WITH_RELEASES:
        return _with_releases(dice)
    count = dice.choice((2, 2, 3))
    classes = dice.choice((0, 0, 2, 3))
    kinds = ["read", "read", "write", "write", "if", "lock", "lock"]
    kinds += dice.choice(([], ["wait", "notify", "notify"], ["park", "unpark", "unpark"]))
    kinds += ["use"] * 2 * classes + dice.choice(([], [], ["print"], ["spin"]))
    queue = dice.choice(("Array", "Linked")) if seed >= FIRST_WITH_LIBRARY else None
    if queue:
        classes, kinds = 0, ["read", "write", "if"]
        kinds += [kind for family in dice.sample(_FAMILIES, dice.randint(1, 2)) for kind in family]

    def statement(depth):
        kind = dice.choice(kinds)
        field, lock = dice.choice(FIELDS[: 2 + seed % 2]), dice.choice(LOCKS)
        match kind:
            case "if" if depth < 2:
                return "if", field, block(1, depth + 1)
            case "lock" if depth < 2:
                return "lock", lock, block(dice.randint(1, 2), depth + 1)
            case "guarded" | "tryLock" if depth < 2:
                return kind, block(1, depth + 1)
            case _ if kind in _CALLS or kind in _QUESTIONS:
                return "call", kind
            case "wait":
                return "lock", "p", [("if", field, [("wait", "p")])]
            case "notify":
                wake = dice.choice(("notify", "notify", "notifyAll"))
                return "lock", "p", [("write", field, 1), (wake, "p")]
            case "unpark":
                return "unpark", dice.randrange(count)
            case "use":
                return "use", dice.randrange(classes)
            case "read" | "spin":
                return kind, field
            case "park" | "print":
                return (kind,)
        return "write", field, dice.randint(0, 2)

    def block(length, depth=0):
        return [statement(depth) for _ in range(length)]

    return Design(
        {field for field in FIELDS if dice.random() < (0.9 if seed % 3 else 0.3)},
        [block(dice.randint(3, 4) if count == 2 else 2) for _ in range(count)],
        [block(dice.randint(1, 2), 1) for _ in range(classes)],
        [dice.choice((None, None, *range(number))) for number in range(classes)],
        queue,
    )


def _java(block):
    return " ".join(map(_statement, block))


def _statement(statement):
    match statement:
        case "read", field:
            return f"r = r * 7 + Main.{field} + 1;"
        case "use", number:
            return f"r = r * 7 + K{number}.v + 1;"
        case "write", field, value:
            return f"Main.{field} = {value};"
        case "spin", field:
            return f"while (Main.{field} == 0) {{}}"
        case "if", field, block:
            return f"if (Main.{field} == 0) {{ {_java(block)} }}"
        case "lock", lock, block:
            return f"synchronized (Main.{lock}) {{ {_java(block)} }}"
        case "wait", lock:
            return f"try {{ Main.{lock}.wait(); }} catch (InterruptedException e) {{}}"
        case "notify" | "notifyAll" as method, lock:
            return f"Main.{lock}.{method}();"
        case "guarded", block:
            return f"Main.lock.lock(); {_java(block)} Main.lock.unlock();"
        case "tryLock", block:
            return f"if (Main.lock.tryLock()) {{ r++; {_java(block)} Main.lock.unlock(); }}"
        case "call", name if name in _CALLS:
            return f"try {{ {_CALLS[name]} }} catch (Exception e) {{ throw new Error(e); }}"
        case "call", name:
            reading = f"r = r * 7 + {_QUESTIONS[name]} + 1;"
            return f"try {{ {reading} }} catch (Exception e) {{ throw new Error(e); }}"
        case ("park",):
            return "LockSupport.park();"
        case "unpark", thread:
            return f"LockSupport.unpark(Main.threads[{thread}]);"
    return "System.out.println(r);"


def java(design):
    count = len(design.threads)
    lines = ["class Main {", _LIBRARY % design.queue if design.queue else ""]
    lines += [f"static {'volatile' * (each in design.volatile)} int {each};" for each in FIELDS]
    lines += [f"static final Object {each} = new Object();" for each in LOCKS]
    lines += [
        f"static final Thread[] threads = new Thread[{count}];",
        f"static final int[] results = new int[{count}];",
        "public static void main(String[] args) throws Exception {",
        *(
            f"threads[{i}] = new Thread(() -> {{ int r = 0; {_java(block)} results[{i}] = r; }});"
            for i, block in enumerate(design.threads)
        ),
        "for (Thread each : threads) each.start();",
        "for (Thread each : threads) each.join();",
        'System.out.println(Arrays.toString(results) + " " + a + b + c); } }',
    ]
    for number, block in enumerate(design.initializers):
        parent = design.superclasses[number]
        extends = "" if parent is None else f"extends K{parent}"
        body = f"static int v; static {{ int r = 0; {_java(block)} v = r % 5 + 1; }}"
        lines.append(f"class K{number} {extends} {{ {body} }}")
    return "\n".join(lines)
