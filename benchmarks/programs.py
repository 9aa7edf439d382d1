"""The programs that are timed. Each function gives a source and what it must print last."""


def three_classes(edit):
    """The edit changes a string and moves the lines, so every class file and a diagram change."""
    return (
        "\n" * edit
        + f"""\
class Animal {{
    static int legs = 4;
    static {{ System.out.println("Animal"); }}
}}
class Dog extends Animal {{
    static {{ System.out.println("Dog"); }}
}}
public class Main {{
    public static void main(String[] args) {{
        System.out.println("edit {edit}: " + Dog.legs);
    }}
}}
""",
        f"edit {edit}: 4",
    )


def renamed(edit):
    """The edit renames a class too, so Graphviz has to lay both diagrams out again."""
    source, last_line = three_classes(edit)
    return source.replace("Dog", f"Dog{edit}"), last_line


def two_packages(edit, library="", application=""):
    return (
        f"""\
{library}
package zoo;
public class Keeper {{ public static String greet() {{ return "edit {edit}"; }} }}
{application}
package visit;
public class Main {{
    public static void main(String[] args) {{ System.out.println(zoo.Keeper.greet()); }}
}}
""",
        f"edit {edit}",
    )


def two_modules(edit):
    return two_packages(edit, "module zoo { exports zoo; }", "module visit { requires zoo; }")


def streams(edit):
    return (
        f"""\
import java.util.*;
import java.util.stream.*;
record Sale(String city, int amount) {{}}
public class Report {{
    public static void main(String[] args) {{
        List<Sale> sales =
            List.of(new Sale("Oslo", {edit}), new Sale("Lima", 7), new Sale("Oslo", 5));
        Map<String, Integer> totals = sales.stream()
            .filter(sale -> sale.amount() >= 0)
            .collect(Collectors.groupingBy(
                Sale::city, TreeMap::new, Collectors.summingInt(Sale::amount)));
        totals.forEach((city, total) -> System.out.printf("%-6s%5d%n", city, total));
    }}
}}
""",
        f"Oslo  {edit + 5:5d}",
    )


# Its arguments are the kind of work and a count, and it prints the count.
REPEATED = """\
public class Repeated {
    static class Refused extends Exception { Refused(String message) { super(message); } }
    static void refuse() throws Refused { throw new Refused("no"); }
    public static int next(int n) { return n + 1; }

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[1]), done = 0;
        java.lang.reflect.Method next = Repeated.class.getMethod("next", int.class);
        switch (args[0]) {
            case "throw" -> { while (done < count) try { refuse(); } catch (Refused e) { done++; } }
            case "invoke" -> { while (done < count) done = (Integer) next.invoke(null, done); }
            case "forName" -> { for (; done < count; done++) Class.forName("Repeated$Refused"); }
        }
        System.out.println(done);
    }
}
"""
