"""nbgrader reads this when it is run in this folder. jvmlab also works without it."""

from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "jvm"

# To release and collect through an exchange, name a folder that every student can write to.
# c.Exchange.root = "/srv/nbgrader/exchange"

# In place of a solution, a Java cell gets a stub in Java, and a cell with a starter gets that.
steps = list(GenerateAssignment.preprocessors.default())
steps.insert(steps.index(ClearSolutions) + 1, "jvmlab.grading.handouts.java_stubs")
c.GenerateAssignment.preprocessors = steps

# Hidden tests stay out of the feedback: their text is removed, and no traceback quotes it.
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
c.Execute.extra_arguments = ["--InteractiveShell.xmode=Minimal", "--HistoryManager.enabled=False"]

# While nbgrader runs a notebook, a %config in it changes nothing. Settings for grading go here.
# Java is stopped by a count of steps, which is the same on every machine.
c.Execute.extra_arguments += ["--Jvmlab.max_steps=30000000"]

# This limit, in seconds for one cell, is for Python that loops. It is long so that a busy machine
# costs nobody marks.
c.Execute.timeout = 120

# Put back any test that a student has deleted, so that it can still earn its marks.
c.OverwriteCells.add_missing_cells = True
