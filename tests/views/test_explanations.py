"""One test for each error of the lesson on reading them."""

import pytest

from jvmlab import views
from jvmlab.views.explanations.errors import of_event
from tests.views.running import case, drawn, program, words_in

PLUGIN = "public class P {}"


def explained(trace, error):
    assert trace.outcome.exception.type == f"java.lang.{error}"
    figure = views.explain(trace)
    assert words_in(drawn(figure.pictures[0]))
    return str(figure)


def test_class_not_found_says_where_each_loader_looked():
    trace = program(
        'loader("v1", app()).loadClass("P");\nloader("v2", app()).loadClass("P");',
        files={"v1/P.java": PLUGIN, "v2/Q.java": "class Q {}"},
    )
    said = explained(trace, "ClassNotFoundException")
    assert "Loader v2 was asked for P (by loadClass, in Main.main, line 3)" in said
    assert said.index("app looked on its path: app.") < said.index("v2 looked on its path: v2.")
    assert "defined by v1, which was not asked" in said


def test_a_mistyped_name_gets_a_suggestion():
    trace = program('new Keeper(); Class.forName("keeper");', "class Keeper {}")
    assert "Did you mean Keeper?" in explained(trace, "ClassNotFoundException")


def test_a_missing_superclass_is_traced_to_its_subclass():
    classes = "class Base {} class Sub extends Base {}"
    trace = program("new Sub();", classes, files={"remove.txt": "Base.class"})
    said = explained(trace, "NoClassDefFoundError")
    assert "asked for Base (a superclass of Sub)" in said
    assert "must be there at run time too" in said


def test_a_failed_initialiser_is_followed_inwards():
    classes = "class A { static int n = B.n; }\nclass B { static int n = 1 / 0; }"
    said = explained(program("new A();", classes), "ExceptionInInitializerError")
    assert said.index("new A in Main.main, line 2") < said.index("getstatic B.n in A's static")
    assert "B's static initialiser throws ArithmeticException: / by zero" in said


def test_could_not_initialize_names_the_earlier_failure():
    trace = program(
        "try { new A(); } catch (Error e) {}\nnew A();", "class A { static int n = 1 / 0; }"
    )
    said = explained(trace, "NoClassDefFoundError")
    assert "A failed earlier, with ArithmeticException: / by zero" in said
    assert "first needed in Main.main, line 2" in said
    assert "new A in Main.main, line 3 finds A erroneous" in said


def test_x_cannot_be_cast_to_x_names_both_loaders():
    trace = program(
        'P p = (P) loader("v1", null).loadClass("P").getConstructor().newInstance();',
        files={"app/P.java": PLUGIN, "v1/P.java": PLUGIN},
    )
    said = explained(trace, "ClassCastException")
    assert "The object is of the one defined by v1" in said
    assert "line 2 means the one defined by app" in said


def test_a_cast_to_a_namesake_of_an_interface():
    api = "public interface Api {}"
    trace = program(
        'Api a = (Api) loader("v1", null).loadClass("P").getConstructor().newInstance();',
        files={
            "app/Api.java": api,
            "v1/Api.java": api,
            "v1/P.java": "public class P implements Api {}",
        },
    )
    assert "two classes named Api" in explained(trace, "ClassCastException")


def test_an_ordinary_cast_does_not_blame_the_loaders():
    trace = program("Object o = new A(); B b = (B) o;", "class A {} class B {}")
    assert "not at fault" in explained(trace, "ClassCastException")


def test_a_missing_native_method():
    trace = program("N.beep();", "class N { static native void beep(); }")
    assert "declares beep as native" in explained(trace, "UnsatisfiedLinkError")


def test_a_missing_native_library():
    trace = program('System.loadLibrary("nosuchlibrary");')
    assert "java.library.path" in explained(trace, "UnsatisfiedLinkError")


def test_no_such_method_names_the_stale_class():
    trace = program(
        "Lib.greet();",
        files={
            "app/Lib.java": "class Lib { static void greet() {} }",
            "patch/Lib.java": "class Lib {}",
        },
    )
    said = explained(trace, "NoSuchMethodError")
    assert "Either Main was compiled against another version of Lib, or a class file" in said
    assert "Compile Main.java again" in said


def test_a_duplicate_definition():
    trace = program(
        'byte[] b = Files.readAllBytes(Path.of("v1/P.class"));'
        "L l = new L(); l.define(b);\nl.define(b);",
        "class L extends ClassLoader {"
        ' void define(byte[] b) { defineClass("P", b, 0, b.length); } }',
        files={"v1/P.java": PLUGIN},
    )
    assert "already had a class of that name" in explained(trace, "LinkageError")


@pytest.mark.parametrize("layout", ["modules", "jdk8"])
def test_a_broken_constraint_names_both_meanings(layout):
    trace = program(
        'new P(); Class.forName("User", true, new Picky());',
        """class Picky extends URLClassLoader {
          Picky() throws Exception { super("v1", Main.loader("v1", null).getURLs(), Main.app()); }
          public Class<?> loadClass(String n) throws ClassNotFoundException {
            return n.equals("P") ? findClass(n) : super.loadClass(n); } }""",
        files={
            "app/P.java": PLUGIN,
            "app/Shop.java": "public class Shop { public static void duplicate(P p) {} }",
            "v1/P.java": PLUGIN,
            "v1/User.java": "public class User { static { Shop.duplicate(new P()); } }",
        },
        layout=layout,
    )
    said = explained(trace, "LinkageError")
    assert "To User, that is the class defined by v1" in said
    assert "To Shop, that is the class defined by app" in said
    assert trace.outcome.exception.message in str(views.why(trace, "LinkageError"))


def test_an_error_inside_the_programs_own_exception():
    trace = program('try { Class.forName("No"); } catch (Exception e) { throw new Error(e); }')
    assert "asked for No" in explained(trace, "Error")


def test_other_endings_have_no_explanation():
    assert views.explain(program("int n = 1 / 0;")) is None
    assert views.explain(program('try { Class.forName("No"); } catch (Exception e) {}')) is None


def test_a_loader_that_asks_itself_for_ever():
    trace = program(
        'new L().loadClass("No");',
        """class L extends ClassLoader {
          protected Class<?> findClass(String n) throws ClassNotFoundException {
            return super.loadClass(n); } }""",
    )
    assert "when findClass calls loadClass" in explained(trace, "StackOverflowError")


@pytest.mark.parametrize(
    ("name", "error", "said"),
    [
        ("loaders/runtime-package", "IllegalAccessError", "two run-time packages"),
        ("loaders/wrong-name", "NoClassDefFoundError", "package and all"),
        ("linking/verify-error", "VerifyError", "fails the bytecode stage of verification"),
        ("linking/abstract-method", "AbstractMethodError", "has no body for Shape.area"),
        ("linking/final-superclass", "IncompatibleClassChangeError", "loader app) is final"),
        ("linking/static-became-instance", "IncompatibleClassChangeError", "not as a static one"),
        ("linking/sealed-superclass", "IncompatibleClassChangeError", "is sealed, and does not"),
        ("linking/class-circularity", "ClassCircularityError", "among its own supertypes"),
    ],
)
def test_errors_that_the_program_caught(name, error, said):
    assert said in views.why(case(name), error)


def all_explained(trace):
    failures = (index for index, event in enumerate(trace.events) if event.error)
    return "\n".join(str(of_event(trace, index)) for index in failures)


@pytest.mark.parametrize(
    ("name", "layout", "said"),
    [
        (
            "members-changed-kind",
            "modules",
            "Face (Patch.java, loader app) has that member, but as",
        ),
        ("supertypes-refuse", "modules", "they must have one loader"),
        ("selection-fails", "modules", "has no public method for Task.work"),
        ("selection-fails", "jdk8", "has no public method for Task.work"),
    ],
)
def test_each_of_hotspots_wordings_is_understood(name, layout, said):
    explanations = all_explained(case(f"linking/{name}", layout=layout))
    assert said in explanations and "does not fit that use" not in explanations


@pytest.mark.parametrize("layout", ["modules", "jdk8"])
def test_a_cast_of_an_array_is_not_told_as_one_of_its_elements(layout):
    trace = program("Object o = new A[0]; A a = (A) o;", "class A {}", layout=layout)
    assert "no such supertype" not in all_explained(trace)


def test_a_name_is_not_taken_for_a_word_of_hotspots():
    trace = program(
        'Class.forName("User", true, loader("v1", app()));',
        files={
            "app/Lib.java": "public class Lib { static int privateKey; }",
            "v1/User.java": "class User { static { Lib.privateKey++; } }",
        },
    )
    assert "two run-time packages" in explained(trace, "IllegalAccessError")


def test_a_package_of_the_jdks_is_never_looked_for_on_the_class_path():
    trace = program('Class.forName("java.lang.Mine");')
    assert "belongs to the JDK's module java.base" in explained(trace, "ClassNotFoundException")
