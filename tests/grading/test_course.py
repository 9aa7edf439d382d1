import pytest
from nbformat.v4 import new_code_cell, new_notebook

import jvmlab
from jvmlab.cli import dispatch
from jvmlab.grading import course
from jvmlab.grading.handouts import for_student
from tests.grading.assignments import ASSIGNMENTS, SOURCE, cells_of, read, solutions


def files_in(folder):
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}


def test_a_students_copy_has_the_lessons_and_no_solution(tmp_path):
    assert dispatch(["init", str(tmp_path / "student")]) == 0
    assert dispatch(["init", "--instructor", str(tmp_path / "instructor")]) == 0
    whole = files_in(tmp_path / "instructor") - {"assignments/nbgrader_config.py"}
    assert files_in(tmp_path / "student") == {name.replace("/source/", "/") for name in whole}
    for assignment in ASSIGNMENTS:
        copy = read(tmp_path / "student/assignments" / assignment)
        assert "SOLUTION" not in str(copy) and "hidden=True" not in str(copy)
        for part, solution in solutions(read(SOURCE / assignment)).items():
            assert cells_of(copy)[part].source != solution


def test_init_overwrites_nothing(tmp_path, capsys):
    config = tmp_path / "assignments/nbgrader_config.py"
    lazy = "assignments/source/1-lazy/lazy.ipynb"
    assert dispatch(["init", "--instructor", str(tmp_path)]) == 0
    config.write_text("mine")
    (tmp_path / lazy).unlink()
    assert dispatch(["init", "--instructor", str(tmp_path)]) == 0
    assert "left as they are" in capsys.readouterr().out
    assert config.read_text() == "mine"
    assert (tmp_path / lazy).read_bytes() == (course.course_folder() / lazy).read_bytes()


def test_init_says_if_the_folder_has_solutions_already(tmp_path, capsys):
    assert dispatch(["init", str(tmp_path)]) == 0
    assert "solutions" not in capsys.readouterr().out.replace(str(tmp_path), "")
    (tmp_path / "assignments/source").mkdir()
    assert dispatch(["init", str(tmp_path)]) == 0
    assert "still has the solutions" in capsys.readouterr().out


@pytest.mark.parametrize("instructor", [False, True])
def test_students_work_in_a_checkout_is_not_copied(tmp_path, monkeypatch, instructor):
    for name in ("a.ipynb", "assignments/gradebook.db", "assignments/submitted/ada/a.ipynb"):
        (file := tmp_path / "checkout" / name).parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    monkeypatch.setattr(course, "course_folder", lambda: tmp_path / "checkout")
    assert course.copy_course(tmp_path / "copy", instructor).written == [tmp_path / "copy/a.ipynb"]


def test_a_file_in_the_way_is_reported(tmp_path, capsys):
    (tmp_path / "course").write_text("notes")
    assert dispatch(["init", str(tmp_path / "course")]) == 1
    assert "cannot be copied" in capsys.readouterr().err
    assert (tmp_path / "course").read_text() == "notes"


def released(source):
    cell = new_code_cell(source, metadata={"nbgrader": {"solution": True}})
    return for_student(new_notebook(cells=[cell])).cells[0].source


@pytest.mark.parametrize(
    "java",
    [
        "%s",
        "class A {\n%s\n}",
        "class A { int f() { return '{'; } record R(int n) {\n%s\n} }",
        "class A { Object o = new Object() {\n%s\n}; }",
        "class A { int f() throws Exception {\n%s\n} }",
        "class A { IntSupplier s = () -> {\n%s\n}; }",
        "class A { Object o = new Thread(() -> {\n%s\n}); }",
        "class A { int f() { for (var c : List.of(A.class)) {\n%s\n} return 0; } }",
        "class A { int f(String record) {\n%s\n} }",
        "class A { static {\n%s\n} }",
    ],
)
def test_the_stub_compiles_where_it_stands(workspace, java):
    stub = released("%%javaclass\n" + java % "// BEGIN SOLUTION\nsecret\n// END SOLUTION")
    assert "// YOUR CODE HERE" in stub and "secret" not in stub and "raise" not in stub
    jvmlab.run(stub.removeprefix("%%javaclass"), run=False)


def test_a_python_cell_keeps_pythons_stub():
    stub = released("def f():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION")
    assert stub == "def f():\n    # YOUR CODE HERE\n    raise NotImplementedError()"
