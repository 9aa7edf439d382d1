"""Options that people bring from the JDK's tools, or misread."""

import subprocess

import pytest

from jvmlab.running.arguments import OptionError, parse_line
from jvmlab.running.options import Command, Options
from tests.support import jvmlab_command


@pytest.mark.parametrize(
    ("command", "line", "told"),
    [
        (Command.JAVAP, "-c Dog", "-c is not needed: the explorer shows every part"),
        (Command.JAVAP, "-verbose Dog", "-verbose is not needed: the explorer shows every part"),
        (Command.JAVARUN, "-verbose:class Dog", "-verbose:class is not needed: --show loaders"),
        (Command.RUN, "--patch-module a=b Dog", "needs --engine hotspot"),
        (Command.RUN, "-agentlib:jdwp Dog", "needs --engine hotspot"),
    ],
)
def test_one_that_has_no_use_here_is_told_why(command, line, told):
    with pytest.raises(OptionError, match=told):
        parse_line(command, line, Options(engine="model"))


def test_the_trace_is_not_written_over_the_program(tmp_path):
    source = tmp_path / "Zoo.java"
    source.write_text("class Zoo {}")
    done = jvmlab_command("run", "--trace", source, "lion")
    assert (done.returncode, source.read_text()) == (1, "class Zoo {}")
    assert "--trace takes the file to write, such as trace.json" in done.stderr


def test_on_hotspot_the_options_that_are_not_ours_are_for_java():
    theirs = "-Xss1m --limit-modules a --add-opens a/b=,c --enable-preview -Xmx1t -da:zoo..."
    options = parse_line(Command.RUN, f"{theirs} --engine hotspot -m a/b.C -x --trace", Options())
    assert options.java_options == tuple(theirs.split())
    assert (options.module, options.args) == ("a/b.C", ("-x", "--trace"))
    assert parse_line(Command.RUN, "-jar -Dk=v app.jar a", Options()).jar == "app.jar"
    with pytest.raises(OptionError, match="--show takes"):
        parse_line(Command.RUN, "--engine hotspot --show nothing A", Options())


def test_an_argument_file_is_read_as_java_reads_it(tmp_path, jdk):
    (tmp_path / "A.java").write_text("""class A { public static void main(String[] a) {
        System.out.print(System.getProperty("k") + java.util.List.of(a)); } }""")
    lines = [
        "# a comment's 'words",
        r"""-Dk="a b"'c"d' A.java c:\dir "c:\\a\tb\q" '#' "" @other""",
        '"joined \\\r\n    line" "not closed',
        "last # comment",
    ]
    (tmp_path / "words").write_bytes("\r\n".join(lines).encode())
    java = [jdk.tool("java"), "@words", "@words"]
    real = subprocess.run(java, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert jvmlab_command("run", "@words", "@words", cwd=tmp_path).stdout == real.stdout
