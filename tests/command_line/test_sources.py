"""Sources beside a program are compiled with it, and those that the user names are quoted."""

import zipfile

import pytest

import jvmlab
from jvmlab.trace import storage
from jvmlab.trace.record import ClassInfo, LoaderInfo, Trace
from tests.support import jvmlab_command


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def test_the_sources_that_a_program_needs_are_found_by_package(tmp_path):
    files = {
        "src/zoo/Main.java": """package zoo;
            public class Main { public static void main(String[] a) {
                enum Kind { Broken }
                System.out.print(new List().name + Kind.Broken);
            } }""",
        "src/zoo/List.java": "\ufeffpackage zoo;\r\nclass List {\r\n String name = food.Hay.X; }",
        "src/zoo/Broken.java": "not Java, and not needed",
        "more/food/Hay.java": 'package food; public class Hay { public static String X = "草"; }',
    }
    write(tmp_path, files)
    words = "--trace t.json --source-path more src/zoo/Main.java"
    done = jvmlab_command("run", *words.split(), cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("草Broken", "")
    assert "String name = food.Hay.X;" in str(jvmlab.load(tmp_path / "t.json").why("food.Hay"))
    assert not list(tmp_path.rglob("*.class"))


def test_a_source_beside_it_wins_over_an_old_class_and_its_errors_name_it(tmp_path):
    files = {
        "A.java": "System.out.print(B.X);",
        "B.java": 'class B {\n static int X = "中"; }'.encode("gbk"),
    }
    write(tmp_path, files | {"B.class": "old"})
    done = jvmlab_command("run", "--encoding", "gbk", "A.java", cwd=tmp_path)
    assert done.returncode == 1
    assert "B.java:2: error: incompatible types" in done.stderr and 'int X = "中"' in done.stderr


@pytest.fixture
def saved(tmp_path):
    names = ("shop.Config", "shop.Config$1", "lib.Config", "shop.Cart")
    classes = [
        ClassInfo(n, 0, source_file=n.split(".")[1].removesuffix("$1") + ".java") for n in names
    ]
    storage.save(
        Trace((), (LoaderInfo("bootstrap", "", None),), tuple(classes)), tmp_path / "t.json"
    )
    return tmp_path / "t.json"


def test_a_source_belongs_only_to_classes_of_its_package(saved, tmp_path):
    config, cart = (
        "/* package lib; */ package shop;\r\nclass Config {}",
        "package shop; class Cart {}",
    )
    write(tmp_path, {"project/src/main/java/shop/Config.java": config})
    with zipfile.ZipFile(tmp_path / "sources.jar", "w") as jar:
        jar.writestr("shop/Cart.java", cart)
    trace = jvmlab.load(saved, source_path=[tmp_path / "project", tmp_path / "sources.jar"]).trace
    config = config.replace("\r", "")
    assert [trace.sources.get(c.source_file) for c in trace.classes] == [config, config, None, cart]


def test_load_says_what_is_wrong(saved):
    with pytest.raises(jvmlab.JvmlabError, match="on the source path, but does not exist"):
        jvmlab.load(saved, source_path="nowhere")
    with pytest.raises(jvmlab.JvmlabError, match="the name of an encoding"):
        jvmlab.load(saved, encoding="nothing")
    with pytest.raises(jvmlab.JvmlabError, match="could not be read"):
        jvmlab.load(saved.parent / "other.json")
    with pytest.raises(jvmlab.JvmlabError, match="takes the path of a trace"):
        jvmlab.load(1)


def test_a_source_with_a_module_info_runs_in_its_module_with_those_beside_it(tmp_path):
    files = {
        "src/app/module-info.java": "\ufeffmodule app { requires api; uses api.Food; }",
        "src/app/zoo/Main.java": """package zoo; import java.util.*;
            public class Main { public static void main(String[] a) throws Exception {
                System.out.print(ServiceLoader.load(api.Food.class).findFirst().get().getClass()
                    .getModule() + " " + Main.class.getResourceAsStream("n.txt").read());
            } }""",
        "src/app/zoo/n.txt": "A",
        "src/app/zoo/Broken.java": "not Java, and not needed",
        "src/api/module-info.java": "module api { exports api; }",
        "src/api/api/Food.java": "package api; public interface Food {}",
        "src/hay/module-info.java": "module hay { requires api; provides api.Food with hay.Hay; }",
        "src/hay/hay/Hay.java": "package hay; public class Hay implements api.Food {}",
        "src/other/module-info.java": "module other { requires what.is.not.here; }",
    }
    write(tmp_path, files)
    done = jvmlab_command("run", "--engine", "hotspot", "src/app/zoo/Main.java", cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("module hay 65", "")
    write(tmp_path, {"src/api/module-info.java": "module api {\n exports gone; }"})
    done = jvmlab_command("run", "src/app/zoo/Main.java", cwd=tmp_path)
    assert "module-info.java:2: error: package is empty" in done.stderr
