import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;

/** Programs like a student's, compiled while the server is idle so that javac's code is hot. */
final class WarmUp {
    private static final String[] TEXTS = {
        """
        class Base { static int count = 1; static { System.out.println("base " + count); } }
        class Derived extends Base { static final String NAME = "derived"; }
        public class Main {
            public static void main(String[] args) throws Exception {
                System.out.println(Derived.count + Derived.NAME + new Derived());
            }
        }
        """,
        """
        import java.util.*;
        import java.util.stream.*;
        public class Main {
            record Item(String name, int size) implements Comparable<Item> {
                @Override public int compareTo(Item other) { return size - other.size; }
            }
            enum Size { SMALL, LARGE }
            interface Sized { default Size size() { return Size.SMALL; } }
            public static void main(String[] args) {
                List<Item> items = new ArrayList<>(List.of(new Item("a", 1)));
                Map<String, Integer> sums = items.stream().filter(item -> item.size() > 0)
                    .collect(Collectors.groupingBy(Item::name, Collectors.summingInt(Item::size)));
                for (var sum : sums.entrySet()) System.out.printf("%s %d%n", sum, sum.getValue());
                switch (new Sized() {}.size()) { case SMALL -> { assert args != null; } }
            }
        }
        """,
        """
        import java.io.*;
        class Loader extends ClassLoader {
            @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
                try (InputStream in = getResourceAsStream(name + ".class")) {
                    byte[] data = in.readAllBytes();
                    for (int i = 0; i < data.length; i++) data[i] ^= 1;
                    return defineClass(name, data, 0, data.length);
                } catch (IOException e) { throw new ClassNotFoundException(name, e); }
            }
        }
        """,
        "class Mistake { java.sql.Driver driver = missing; }",
    };
    static final int SAMPLES = TEXTS.length;

    private record Sample(Request call) implements Callable<Request> {}

    private WarmUp() {}

    /** Gives up as soon as a real request is waiting. */
    static void compile(int round, Queue<?> waiting) throws IOException {
        String classPath = System.getProperty("java.home") + "/bin\0";
        String text = TEXTS[round % (round < 2 * SAMPLES ? SAMPLES : SAMPLES - 1)];
        List<byte[]> request = new ArrayList<>();
        for (String field : List.of("", classPath, "", "", "", "Main.java", "", text, "")) {
            request.add(field.getBytes(UTF_8));
        }
        try {
            HeadStart.answer(new Sample(new Request(request)), waiting, waiting);
        } catch (RuntimeException failure) {
            if (!(failure.getCause() instanceof CancellationException)) {
                throw failure;
            }
        }
    }
}
