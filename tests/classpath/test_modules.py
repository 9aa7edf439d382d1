"""A check with a module path, beside what `java` does."""

import json
import random
import re

import pytest

import jvmlab
from jvmlab.cli import dispatch

NAMES = "abcd"


@pytest.fixture
def check(workspace, monkeypatch, capsys):
    def run(line):
        monkeypatch.chdir(workspace.root)
        code = dispatch(["classpath", *line.split()])
        return code, "".join(capsys.readouterr())

    return run


def compile_graph(seed):
    """Each module uses a class of each later one. Then the declarations change at random."""
    chance, source, redeclared = random.Random(seed), "", ""
    for number, name in enumerate(NAMES):
        later = NAMES[number + 1 :]
        uses = "".join(
            f"try {{ new {other}.T(); }}"
            f'catch (LinkageError e) {{ System.out.println("{name}{other}"); }}'
            for other in later
        )
        source += (
            f"module {name} {{ exports {name}; {''.join(f'requires {n};' for n in later)} }}"
            f"package {name}; public class T {{}}"
            f"package {name}.run; public class U {{ static {{ {uses} }} }}"
        )
        required = (chance.choice(["", "requires {};", "requires transitive {};"]) for _ in later)
        exported = chance.choice(["", "exports {};", "exports {} to a;", "opens {};"])
        lines = "".join(line.format(other) for line, other in zip(required, later, strict=True))
        redeclared += f"module {name} {{ {lines} {exported.format(name)} }}"
    jvmlab.run(source, destination="mods")
    jvmlab.run(redeclared, destination="mods")


@pytest.mark.parametrize("seed", range(3))
def test_the_conflicts_of_a_random_graph_are_the_errors_of_hotspot(check, seed):
    compile_graph(seed)
    main = f'for (char c : "{NAMES}".toCharArray()) Class.forName(c + ".run.U");'
    options = {"module_path": ["mods"], "add_modules": ["ALL-MODULE-PATH"]}
    ran = jvmlab.run(main, engine="hotspot", rewrite=False, raise_error=True, **options)
    code, said = check("-p mods --json")
    found = {each["referrer"][0] + each["target"][0] for each in json.loads(said)["conflicts"]}
    assert found == set(ran.stdout.split()) and found and code == 1
    line = "-p mods"
    for _ in range(2):  # a use may lack both a read and an export
        line = " ".join([line, *re.findall(r"run with (--add.*)", check(line)[1])])
    assert check(line)[0] == 0


def test_a_module_hides_its_packages_on_the_class_path(check):
    jvmlab.run("package p; public class A { public static int n; } class B {}", destination="new")
    jvmlab.run("package p; public class Extra {}", destination="new")
    jvmlab.run(
        "class Main { int n = p.A.n; p.Extra e = new p.Extra(); }",
        class_path=["new"],
        destination="app",
    )
    jvmlab.run("module lib { exports p; } package p; public class A {}", destination="lib.jar")
    code, said = check("-p lib.jar app new")
    assert code == 1
    assert "p.A comes from module lib, which hides a copy in new that would work" in said
    assert "p.Extra is in new, but its package belongs to module lib" in said
    assert "The packages of module lib hide 3 classes of new" in said and "order" not in said


def test_a_boot_layer_that_cannot_be_made_is_explained(check):
    jvmlab.run("module lib {}", destination="libs/lib.jar")
    jvmlab.run("module app { requires lib; }", destination="app.jar", module_path=["libs"])
    code, said = check("-p app.jar")
    assert code == 1 and "Module lib not found, required by app" in said
    assert "Add it, with -p libs/lib.jar" in said
    assert check("-p app.jar -p libs")[0] == 0
