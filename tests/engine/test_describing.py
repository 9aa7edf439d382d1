import jvmlab
from jvmlab.trace.events import Kind
from jvmlab.trace.timeline import timeline

COLLECTIONS = (
    *("ArrayList", "LinkedList", "Vector", "ArrayDeque", "PriorityQueue", "HashSet", "TreeSet"),
    *("LinkedHashSet", "CopyOnWriteArrayList", "CopyOnWriteArraySet", "LinkedBlockingQueue"),
)
MAPS = ("HashMap", "LinkedHashMap", "TreeMap", "Hashtable", "ConcurrentHashMap")
TYPES = "enum Suit { CLUBS, HEARTS } record Card(Suit suit, int from, float f, Object o) {}"
VALUES = {
    "double": ["1e10", "-1.25e-7", "0.001", "9999999", "1e7", "-0.0", "0.1 + 0.2", "1 / 0.0"],
    "float": ["0.1f", "3.4e38f", "16777216"],
    "long": ["Long.MIN_VALUE"],
    "boolean": ["true"],
    "Object": [
        *("null", "7", "new HashMap<>(Map.of(1, 2.5))", "new HashMap<>() {{ put(1, null); }}"),
        *(f"new {kind}<>({of})" for kind in COLLECTIONS for of in ("", "List.of(3, 1, 20, 2)")),
        *(f"new {kind}<>({of})" for kind in MAPS for of in ("", "Map.of(3, 4, 1, 5, 2, 6)")),
        *("List.of()", "List.of(1)", "List.of(1, 2)", "List.of(1, 2, 3)", "Arrays.asList(1, 2)"),
        *("Set.of()", "Set.of(1)", "Map.of()", "Map.of(1, 2)", "ConcurrentHashMap.newKeySet()"),
        *("Collections.emptyList()", "Collections.emptyMap()", "Collections.singletonMap(1, 2)"),
        *("Collections.singleton(1)", "Collections.unmodifiableList(new LinkedList<>(Set.of(1)))"),
        "Collections.synchronizedMap(new TreeMap<>(Map.of(1, 2)))",
        "new ArrayDeque<>() {{ addLast(2); addFirst(1); addFirst(0); }}",
        "new ConcurrentLinkedQueue<>(List.of(1, 2, 3)) {{ poll(); poll(); }}",
        "new Properties() {{ put(1, 2); }}",
        *("Suit.CLUBS", "EnumSet.of(Suit.HEARTS)", "new Card(Suit.HEARTS, 2, 0.1f, List.of(1))"),
        "new EnumMap<>(Suit.class) {{ put(Suit.CLUBS, null); put(Suit.HEARTS, 1); }}",
        *("Optional.of(1)", "Optional.empty()"),
    ],
}


def test_a_static_field_is_shown_as_java_prints_it(workspace):
    rows = [(kind, value) for kind, values in VALUES.items() for value in values]
    fields = "".join(f"static {kind} f{i} = {value};" for i, (kind, value) in enumerate(rows))
    prints = "".join(f"System.out.println(f{i});" for i in range(len(rows)))
    main = f"public static void main(String[] a) {{ {prints} }}"
    run = jvmlab.run(f"{TYPES} class A {{ {fields} {main} }}")
    writes = [e.text for e in run.trace.events if e.kind is Kind.WRITE and e.class_name == "A"]
    assert writes == run.stdout.splitlines()


def test_a_map_is_followed_while_it_computes_an_entry(workspace):
    run = jvmlab.run("""
        static Map<String, Integer> cache = new ConcurrentHashMap<>();
        cache.put("a", 1);
        cache.computeIfAbsent("b", key -> { System.out.println(key); return 2; });""")
    changes = [e.text for e in run.trace.events if e.kind is Kind.CHANGE]
    assert changes == ['{"a"=1}', '{"a"=1, "b"=2}']


def test_the_last_contents_of_every_field_are_recorded_in_a_long_run(workspace):
    fields = "".join(f"static int[] f{n} = {{0}};" for n in range(40))
    run = jvmlab.run(
        f"""
        class A {{ {fields} static int[] often; }}
        for (int i = 0; i < 200; i++) A.often = new int[] {{i}};
        for (int i = 0; i < 2100; i++) System.out.println(i);
        A.f0[0] = 1; A.f39[0] = 2; A.often[0] = 3;""",
        engine="model",
    )
    line = timeline(run.trace)
    last = line.statics(line.definitions("A")[0])
    assert (last["f0"], last["f39"], last["often"]) == ("[1]", "[2]", "[3]")
