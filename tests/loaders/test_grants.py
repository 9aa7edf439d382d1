"""`--add-opens` and `--add-exports`, and what programs do with them. HotSpot checks each run."""

import pytest

import jvmlab
from jvmlab.common.errors import JvmlabError
from tests.support import jvmlab_command

LANG, LOADER = "java.base/java.lang=ALL-UNNAMED", "java.base/jdk.internal.loader=ALL-UNNAMED"
FIND_LOADED = """
Method find = ClassLoader.class.getDeclaredMethod("findLoadedClass", String.class);
find.setAccessible(true);
System.out.print(find.invoke(ClassLoader.getSystemClassLoader(), "Nowhere"));
"""


@pytest.fixture(autouse=True)
def extra(workspace):
    for place in ("extra", "extra.jar"):
        jvmlab.run("public class Extra {}", destination=place)


def printed(source, **options):
    return jvmlab.run(source, check=True, raise_error=True, **options).stdout.split()


def test_a_closed_package_is_answered_with_the_option_that_opens_it():
    (note,) = jvmlab.run(FIND_LOADED).notes
    assert f"--add-opens {LANG} " in note
    assert printed(FIND_LOADED, add_opens=LANG) == ["null"]


def test_a_live_jvm_can_open_a_package(capsys):
    jvmlab.run(FIND_LOADED, run=False)
    with jvmlab.JVM(add_opens=[LANG]) as jvm:
        jvm.app_loader.load_class("Snippet").call("main")
    assert capsys.readouterr().out == "null"
    with pytest.raises(JvmlabError, match="add_opens takes MODULE/PACKAGE=TARGET"):
        jvmlab.JVM(add_opens="java.base/java.lang")


def test_only_that_package_is_opened_and_only_to_the_class_path():
    source = """Module base = Object.class.getModule(), own = Snippet.class.getModule();
        System.out.println(base.isOpen("java.lang", own) + " " + base.isOpen("java.util", own));
        System.out.println(base.isOpen("java.lang", java.sql.Date.class.getModule()));
        System.out.println(base.isOpen("java.lang") + " " + base.getDescriptor().opens());"""
    assert printed(source, add_opens=LANG) == ["true", "false", "false", "false", "[]"]


def test_a_name_that_the_jdk_lacks_is_only_warned_of():
    absent = ["java.base/no.pe=ALL-UNNAMED", "no.pe/a=ALL-UNNAMED"]
    model, real = (
        sorted(jvmlab.run("int x;", add_opens=absent, engine=engine).stderr.splitlines())
        for engine in ("model", "hotspot")
    )
    assert model == real and len(real) == 2


def test_an_export_reaches_javac_and_the_jvm():
    source = "System.out.print(jdk.internal.loader.ClassLoaders.platformClassLoader().getName());"
    assert printed(source, add_exports=LOADER) == ["platform"]
    without = jvmlab.run_class("Snippet", check=True)
    assert "IllegalAccessError" in without.failure
    assert f"--add-exports {LOADER} " in without.notes[0]
    with pytest.raises(JvmlabError, match="is not visible"):
        jvmlab.run(source)
    with pytest.raises(JvmlabError, match="together with --release"):
        jvmlab.run(source, add_exports=LOADER, release=11)


@pytest.mark.parametrize(
    ("url", "found"), [("extra/", "true"), ("extra.jar", "true"), ("extra", "missed")]
)
def test_the_application_loaders_path_can_grow(url, found):
    source = f"""ClassLoader app = ClassLoader.getSystemClassLoader();
        Field field = app.getClass().getSuperclass().getDeclaredField("ucp");
        field.setAccessible(true);
        var path = (jdk.internal.loader.URLClassPath) field.get(app);
        for (int turn = 0; turn < 2; turn++) {{
            try {{ System.out.println(Class.forName("Extra").getClassLoader() == app); }}
            catch (ClassNotFoundException e) {{ System.out.println("missed"); }}
            path.addURL(new File("").getAbsoluteFile().toURI().resolve("{url}").toURL());
        }}"""
    assert printed(source, add_opens=LOADER, add_exports=LOADER) == ["missed", found]


def test_a_string_that_is_changed_from_within_reads_as_changed():
    source = """String text = new String(new char[] {'a', 'b'}), twin = new String(text);
        System.out.println(text + twin + (text.trim() == text));
        Field value = String.class.getDeclaredField("value");
        value.setAccessible(true);
        ((byte[]) value.get(text))[0] = 'x';
        System.out.println(text + twin + (text.trim() == text) + text.indexOf('x'));"""
    assert printed(source, add_opens=LANG) == ["ababtrue", "xbxbtrue0"]


@pytest.mark.parametrize(
    ("header", "told"),
    [
        ("Add-Opens: java.base/java.lang x", "agree"),
        ("Launcher-Agent-Class: A", "leaves out agents"),
    ],
)
def test_a_jars_manifest_is_heeded(workspace, header, told):
    jvmlab.run(FIND_LOADED, destination="app.jar")
    manifest = f"Manifest-Version: 1.0\nMain-Class: Snippet\n{header}\n"
    workspace.write_resource("META-INF/MANIFEST.MF", manifest.encode(), "app.jar")
    done = jvmlab_command("run", "--check", "-jar", "app.jar", cwd=workspace.root)
    assert told in done.stderr and done.stdout == ("null" if told == "agree" else "")
