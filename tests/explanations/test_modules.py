"""Errors of modules. Each cure is read from the explanation, applied, and tried on HotSpot."""

import re
import zipfile

import pytest

import jvmlab
from jvmlab import views
from jvmlab.running import program
from jvmlab.running.arguments import parse_line
from jvmlab.running.options import Command
from jvmlab.trace import storage
from jvmlab.views.catalog import picture
from tests.views.running import drawn, words_in

pytestmark = pytest.mark.usefixtures("workspace")

ENGINES = ("hotspot", "model")
MAIN = "-m app/app.Main"
G = "package lib; public class G { public static int n; private static int secret; }\n"
API = "module api { exports api; } package api; public interface S {}\n"
PROVIDES = "provides api.S with impl.I;"
FIRST = "ServiceLoader.load(api.S.class).findFirst().get();"
LAYER = """var finder = java.lang.module.ModuleFinder.of(Path.of("plugins"));
var found = ModuleLayer.boot().configuration().resolve(finder, finder, Set.of(%s));
var controller = ModuleLayer.defineModulesWith%s(
    found, List.of(ModuleLayer.boot()), ClassLoader.getSystemClassLoader());
var layer = controller.layer();
"""


def main(body, package="app"):
    head = f"package {package}; " if package else ""
    return (
        f"{head}public class Main {{ public static void main(String[] a) throws Throwable {{\n"
        f'{body}\nSystem.out.print("done"); }} }}\n'
    )


def app(declares, body=""):
    return f"module app {{ {declares} }}\n{main(body)}"


def lib(declares):
    return f"module lib {{ {declares} }}\n{G}"


def impl(declares=PROVIDES):
    provider = "package impl; public class I implements api.S {}\n"
    return f"module impl {{ requires api; {declares} }} {provider}"


def compile_(*cells, **options):
    for text in cells:
        jvmlab.run(text, run=False, **options)


def start(line, engine):
    options = parse_line(Command.JAVARUN, line, program.defaults._replace(engine=engine))
    return program.launch(options.main_in_module or "".join(options.words), options)


def fails(line, *phrases):
    """Gives the explanation, which a saved trace of either engine must have these phrases in."""
    for engine in ENGINES:
        ran = start(line, engine)
        trace = storage.loads(storage.dumps(ran.trace))
        said = str(views.explain(trace))
        assert "done" not in ran.stdout
        for phrase in phrases:
            assert phrase in said + views.text(trace, "modules"), (engine, said)
        assert "Modules" in words_in(drawn(picture(trace, "modules")))
    return said


def works(line):
    ran = start(f"--no-rewrite {line}", "hotspot")
    assert (ran.stdout, ran.stderr) == ("done", "")


def option_in(said):
    return re.search(r"(?m)(?:[Rr]un with|The option) (-.*?)(?: lets .*)?$", said)[1]


def mend(said, **declarations):
    """Declares the modules again, with the lines that the explanation adds or changes."""
    for line, module in re.findall(r"Add `(.*)` to the module-info.java of (\w+)\.", said):
        declarations[module] += line
    for module, line in re.findall(r"(?m)^(\w+) .* change that line to `(.*)`", said):
        declarations[module] = line
    compile_("".join(f"module {name} {{ {text} }}" for name, text in declarations.items()))


FIELD = 'Class.forName("lib.G").getField("n")'
SECRET = 'Class.forName("lib.G").getDeclaredField("secret")'
LOOKUP = 'MethodHandles.lookup().findStaticGetter(Class.forName("lib.G"), "n", int.class);'
PRIVATE = 'MethodHandles.privateLookupIn(Class.forName("lib.G"), MethodHandles.lookup());'
ACCESSES = {  # what app and lib declare when they run, the code, and the conditions that fail
    "reads": ("", "exports lib;", "lib.G.n++;", "Reads"),
    "exports to another": ("requires lib;", "exports lib to java.sql;", "lib.G.n++;", "Exports"),
    "a superclass": ("", "", "new lib.G() {};", "Reads Exports"),
    "reflection": ("", "", f"{FIELD}.get(null);", "Exports"),
    "setAccessible": ("requires lib;", "exports lib;", f"{SECRET}.setAccessible(true);", "Opens"),
    "a lookup": ("requires lib;", "", LOOKUP, "Exports"),
    "a private lookup": ("", "exports lib;", PRIVATE, "Reads Opens"),
}


@pytest.mark.parametrize("name", ACCESSES)
def test_the_conditions_that_fail_are_named_and_each_cure_works(name):
    of_app, of_lib, body, failing = ACCESSES[name]
    compile_(lib("exports lib;") + app("requires lib;", body))
    mend("", app=of_app, lib=of_lib)
    line = f"--add-modules lib {MAIN}"
    said = fails(
        line, *(f"Missing: module {'app' if c == 'Reads' else 'lib'}" for c in failing.split())
    )
    assert re.findall(r"(\w+): fails", said) == failing.split()
    works(f"{option_in(said)} {line}")
    mend(said, app=of_app, lib=of_lib)
    works(line)


def test_the_class_path_gets_an_export_to_all_and_the_jdk_only_an_option():
    body = f'{FIELD}.get(null); String.class.getDeclaredField("value").setAccessible(true);'
    compile_(lib(""), main(body, ""))
    said = fails("--add-modules lib Main", "`exports lib;`", "lib/lib=ALL-UNNAMED")
    mend(said, lib="")
    said = fails("--add-modules lib Main", "java.base is the JDK's", "does not open java.lang")
    works(f"{option_in(said)} --add-modules lib Main")


def test_a_module_cannot_require_the_class_path():
    compile_("package old; public class T {}")
    compile_(app("", "new old.T();"), add_reads=["app=ALL-UNNAMED"])
    works(f"{option_in(fails(MAIN, '`requires` cannot name the unnamed module'))} {MAIN}")


def test_an_access_that_is_caught_in_silence_is_drawn_and_a_later_grant_too():
    body = f"try {{ {FIELD}.get(null); }} catch (Exception e) {{}}"
    compile_(lib("") + app("requires lib;", body + "Main.class.getModule().addUses(List.class);"))
    for engine in ENGINES:
        ran = start(MAIN, engine)
        assert ran.explain() is None
        shown = words_in(drawn(picture(ran.trace, "modules")))
        assert {"does not export lib", "uses java.util.List (added at run time)"} <= set(shown)
        assert "Exports: fails" in ran.why("IllegalAccessException")
        assert "because app requires it" in ran.why("lib")
        assert "Missing" not in views.text(ran.trace, "modules", position=0)


@pytest.mark.parametrize(
    ("declares", "body", "phrase"),
    [
        ("", "lib.G.n++;", "module lib, which was never resolved"),
        ("", 'Class.forName("java.sql.Date");', "JDK's module java.sql, which was never"),
    ],
)
def test_a_class_of_a_module_that_was_not_resolved(declares, body, phrase):
    compile_(lib("exports lib;") + app("requires lib;", body))
    mend("", app=declares)
    said = fails(MAIN, phrase)
    works(f"{option_in(said)} {MAIN}")
    mend(said, app=declares)
    works(MAIN)


def test_a_module_hides_its_package_on_the_class_path():
    compile_("package lib; public class Extra {}", destination="extra")
    compile_(lib("") + app("requires lib;", 'Class.forName("lib.Extra");'))
    said = fails(f"-cp extra {MAIN}", "module lib hides the lib.Extra in extra", "lib hides lib.Ex")
    works(f"--engine hotspot {re.search('`java (.*)`', said)[1]} {MAIN}")


def test_a_newer_class_on_the_class_path_is_hidden_too():
    compile_("package lib; public class G { public static int fresh; }", destination="newer")
    compile_("module lib { exports lib; } package lib; public class G { public static int fresh; }")
    compile_(app("requires lib;", "lib.G.fresh++;"), lib("exports lib;"))
    fails(f"-cp newer {MAIN}", "newer has a version of lib.G", "belongs to module lib")


def test_a_provider_whose_module_was_not_resolved():
    compile_(API + impl())
    compile_(main(FIRST, ""), add_modules=["api"])
    line = "--add-modules api Main"
    said = fails(
        line, "impl.I is in the notebook's module impl", "impl, provides S", "`uses api.S;`"
    )
    works(f"{option_in(said)} {line}")


def test_a_service_needs_uses_and_provides():
    compile_(API + impl("") + app("requires api;", FIRST))
    mend(fails(MAIN, "does not declare that it uses"), app="requires api;")
    mend(fails(MAIN, "does not declare that it provides"), impl="requires api;")
    works(MAIN)


def test_a_provider_in_a_layer_is_found_through_the_layer():
    compile_(API)
    compile_(impl(), destination="plugins/impl")
    layer = LAYER % ('"impl"', "OneLoader")
    compile_(app("requires api; uses api.S;", layer + FIRST))
    fails(MAIN, "Give ServiceLoader.load that layer", "Layer 1, child of the boot layer")
    compile_(app("requires api; uses api.S;", layer + FIRST.replace("load(", "load(layer, ")))
    works(MAIN)


def test_no_option_reaches_a_layer_but_its_controller_does():
    compile_(lib(""), destination="plugins/lib")
    layer = LAYER % ('"lib"', "OneLoader")
    use = 'layer.findLoader("lib").loadClass("lib.G").getField("n").get(null);'
    compile_(app("", layer + use))
    said = fails(MAIN, "Call addExports on the layer's Controller")
    assert "--add" not in said
    line = re.search("Add `(.*)`", said)[1]
    grant = 'controller.addExports(layer.findModule("lib").get(), "lib", Main.class.getModule());'
    compile_(app("", layer + grant + use))
    works(MAIN)
    compile_(lib(line), destination="plugins/lib")
    compile_(app("", layer + use))
    works(MAIN)


def test_a_loader_of_a_layer_does_not_ask_for_a_package_that_is_not_exported():
    user = "module user { requires lib; exports user; }"
    user += "package user; public class U { static { lib.G.n++; } }"
    compile_(lib("exports lib;") + user, "module lib {}", destination="plugins")
    make = 'Class.forName("user.U", true, layer.findLoader("user"));'
    compile_(app("", LAYER % ('"user"', "ManyLoaders") + make))
    said = fails(MAIN, "It is in module lib, of layer 1", "does not export lib to module user")
    compile_(f"module lib {{ {re.search('Add `(.*)`', said)[1]} }}", destination="plugins")
    works(MAIN)


def plain_jar(path, files):
    with zipfile.ZipFile(path, "w") as jar:
        for name, data in files.items():
            jar.writestr(name, data)


def test_a_missing_module_is_found_off_the_path_or_under_another_name(workspace):
    compile_(lib("exports lib;"), destination="libs/lib.jar")
    compile_(app("requires lib;"), destination="app.jar", module_path=["libs"])
    said = fails("-p app.jar -m app", "Module app requires lib", "lib: not found")
    works(f"-p app.jar {re.search('with (-p .*)$', said)[1]} -m app")
    fails("-p app.jar -cp libs/lib.jar -m app", "on the class path, where nothing is a module")
    fails("-p app.jar -m app.Main", "name its module first: -m app/app.Main")
    plain_jar(workspace.root / "json-tool-1.2.jar", {})
    fails("-p json-tool-1.2.jar -m jsontool", "Did you mean json.tool? A plain jar is named")


def test_a_split_package_and_a_cycle():
    compile_(lib("") + app("requires lib;") + "package lib; class Twin {}")
    fails(MAIN, "Package lib is split", "app: has package lib", "lib: has package lib")
    compile_(lib("") + app("requires lib;") + "package renamed; class Twin {}")
    works(MAIN)
    compile_("module app {}", destination="stub")
    compile_(lib("requires app;"), destination="cyclic", module_path=["stub"])
    fails(f"-p cyclic {MAIN}", "in a circle", "app requires lib", "lib requires app")


@pytest.mark.parametrize(
    ("jars", "phrase"),
    [
        ({"a-1.jar": {}, "a-2.jar": {}}, "mods has module a twice"),
        ({"2fa.jar": {}}, "That gives 2fa, which is not Java identifiers"),
        ({"a.jar": {"Top.class": ""}}, "has Top.class, which is in no package"),
        ({"a.jar": {"META-INF/services/p.S": "q.Gone"}}, "names q.Gone, which is not in that jar"),
    ],
)
def test_a_jar_that_cannot_be_a_module(workspace, jars, phrase):
    compile_(app(""))
    (workspace.root / "mods").mkdir()
    for name, files in jars.items():
        plain_jar(workspace.root / "mods" / name, files)
    fails(f"-p mods {MAIN}", phrase)


def test_a_damaged_module_nearby_does_not_stop_the_explanation(workspace):
    compile_(app("", 'Class.forName("gone.Lost");'))
    whole = (workspace.modules / "app/module-info.class").read_bytes()
    for length in range(0, len(whole), 3):
        plain_jar(workspace.root / f"cut{length}.jar", {"module-info.class": whole[:length]})
        broken = whole[:length] + b"\xff" + whole[length + 1 :]
        plain_jar(workspace.root / f"bad{length}.jar", {"module-info.class": broken})
    assert "was asked for gone.Lost" in start(MAIN, "model").explain()


def test_a_modular_jar_on_the_class_path_provides_nothing():
    compile_(API, destination="api.jar")
    compile_(impl(), destination="impl.jar", module_path=["api.jar"])
    compile_(main(FIRST, ""), class_path=["api.jar"])
    fails("-cp api.jar -cp impl.jar Main", "a module-info counts for nothing")
    works("-p api.jar -p impl.jar --add-modules impl Main")
