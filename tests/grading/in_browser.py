"""The instructor's guide, followed in Chromium: Formgrader, and a student's assignment list."""

from contextlib import contextmanager

import pytest

from jvmlab.grading.course import copy_course
from tests.grading.assignments import answers_to, cells_of, read
from tests.widgets.browser import started
from tests.widgets.lab import Lab, serving

ASSIGNMENT = "1-lazy"


@pytest.fixture
def browser():
    with started("chromium") as browser:
        browser.resize(1400, 900)
        yield browser


def show(lab, command):
    """Open JupyterLab afresh, and choose an entry of the Nbgrader menu."""
    browser = lab.browser
    browser.driver.get(lab.server.address("lab", reset=""))
    browser.until(
        lambda: browser.js("return window.jupyterapp?.commands.hasCommand(arguments[0])", command)
    )
    lab.evaluate("await jupyterapp.restored")
    browser.until(lambda: not browser.all("#jupyterlab-splash"))
    # While the address has this word, a click on any link resets the page again.
    browser.until(lambda: "reset" not in browser.js("return location.search"))
    lab.command(command)


def named(browser, selector, text):
    """The first element of this kind that holds the text."""

    def find():
        return next((each for each in browser.all(selector) if text in browser.text(each)), None)

    return browser.until(
        find, lambda: f"No {text!r} in:\n{browser.js('return document.body.innerText')}"
    )


@contextmanager
def formgrader(lab):
    show(lab, "nbgrader:open-formgrader")
    lab.browser.driver.switch_to.frame(lab.browser.find("iframe"))
    yield
    lab.browser.driver.switch_to.default_content()


def press(browser, column, row=ASSIGNMENT):
    """Click an icon of Formgrader's table, and close the report of its success."""
    browser.until(lambda: browser.all(f".{column} a", named(browser, "tr", row)))[0].click()
    assert "Success" in browser.text(dialog := browser.find(".modal.in")), browser.text(dialog)
    browser.js("$('.modal').modal('hide')")
    browser.until(lambda: not browser.all(".modal, .modal-backdrop"))


def answer(lab, folder):
    """Answer all parts but the second, whose failure must not stop Run All."""
    cells = cells_of(read(folder / ASSIGNMENT))
    right = {each.part: each for each in answers_to(ASSIGNMENT) if each.right}
    lab.open(f"{ASSIGNMENT}/lazy.ipynb")
    for part in ("editor", "plugins"):
        lab.evaluate(
            "[...panel.model.cells].find(c => c.id === args[0]).sharedModel.setSource(args[1])",
            part,
            right[part].put_into(cells[part].source),
        )
    lab.command("notebook:run-all-cells")
    named(lab.browser, ".jp-OutputArea", "Failed: Reading SIZE")
    named(lab.browser, ".jp-OutputArea", "Passed: start makes no instance.")
    lab.evaluate("await panel.context.save()")


def test_from_release_to_feedback(tmp_path, browser):
    course, home = tmp_path / "jvm-course/assignments", tmp_path / "student"
    copy_course(course.parent, instructor=True)
    copy_course(home)
    (exchange := tmp_path / "exchange").mkdir()
    exchange.chmod(0o777)
    setting = f"c.Exchange.root = {str(exchange)!r}\n"
    with (course / "nbgrader_config.py").open("a") as config:
        config.write(setting)
    (home / "nbgrader_config.py").write_text(setting)
    with (
        serving(tmp_path / "jupyter-1", folder=course) as instructors,
        serving(tmp_path / "jupyter-2", folder=home) as students,
    ):
        instructor, student = Lab(instructors, browser, "lab"), Lab(students, browser, "lab")
        with formgrader(instructor):
            press(browser, "assign")
            press(browser, "release")

        show(student, "nbgrader:open-assignment-list")
        named(browser, "button", "Fetch").click()
        named(browser, "button", "Submit")
        answer(student, home)
        show(student, "nbgrader:open-assignment-list")
        named(browser, "#fetched_assignments_list a", ASSIGNMENT).click()
        named(browser, "#fetched_assignments_list button", "Validate").click()
        report = browser.text(named(browser, ".jp-Dialog", "Validation Results"))
        assert "Failed: Reading SIZE" in report and "Failed: start" not in report
        browser.find(".jp-Dialog-button").click()
        named(browser, "button", "Submit").click()
        named(browser, "#submitted_assignments_list", ASSIGNMENT)

        with formgrader(instructor):
            press(browser, "collect")
            browser.until(lambda: browser.all(".num-submissions a"))[0].click()
            press(browser, "autograde", "needs autograding")
            for column in ("generate-feedback", "release-feedback"):
                press(browser, column, "8 / 10")

        show(student, "nbgrader:open-assignment-list")
        named(browser, "button", "Fetch Feedback").click()
        named(browser, "a", "view feedback")
    (page,) = (home / ASSIGNMENT / "feedback").glob("*/lazy.html")
    browser.driver.get(page.as_uri())
    text = browser.js("return document.body.innerText")
    assert "Score: 8.0 / 10.0" in text and "Passed, in a hidden test: isInstalled" in text
    assert "Ruler" not in text and "HIDDEN" not in text
