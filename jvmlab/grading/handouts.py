"""An assignment as a student gets it, with no solution and no hidden test.

nbgrader makes that for a course, and calls `java_stubs`. `for_student` needs no nbgrader.
"""

from __future__ import annotations

import re
from typing import Any

from nbformat import NotebookNode

from jvmlab.workspace.tokens import tokenize

_SOLUTION = re.compile(r"(?ms)^([ \t]*)[^\n]*BEGIN SOLUTION.*?END SOLUTION[^\n]*")
_HIDDEN = re.compile(r"(?s)\n[^\n]*BEGIN HIDDEN TESTS.*?END HIDDEN TESTS[^\n]*")
_PYTHON_STUB = "{0}# YOUR CODE HERE\n{0}raise NotImplementedError()"
_FOUND_STUB = re.compile(r"(?m)^([ \t]*)# YOUR CODE HERE\n\1raise NotImplementedError\(\)")
_COMMENT = "{0}// YOUR CODE HERE"
_THROW = '{0}throw new UnsupportedOperationException("Not answered yet");'
# Tokens, each after a space. A record and an anonymous class have parentheses too.
_METHOD_HEADER = re.compile(r".* - >|(?!.* (?:new|record) \w).* \)(?: throws .*)?")


def for_student(notebook: NotebookNode) -> NotebookNode:
    """Change an instructor's notebook as `nbgrader generate_assignment` would, and return it."""
    for cell in notebook.cells:
        role = cell.metadata.get("nbgrader", {})
        if role.get("solution"):
            source, regions = _SOLUTION.subn(lambda m: _PYTHON_STUB.format(m[1]), cell.source)
            cell.source = source if regions else _PYTHON_STUB.format("")
            cell.metadata.deletable = False
        elif role:
            cell.source = _HIDDEN.sub("", cell.source)
            cell.metadata.deletable = cell.metadata.editable = False
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return java_stubs(notebook, {})[0]


def java_stubs(notebook: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
    """An nbgrader preprocessor, to follow `ClearSolutions`, whose stub is Python.

    A `%%javaclass` cell gets a stub in Java. A cell whose metadata has a `starter` gets that text.
    """
    for cell in notebook.cells:
        if "starter" in cell.metadata:
            cell.source = "".join(cell.metadata.pop("starter"))
        elif re.search(r"(?m)^%%javaclass\b", cell.source):
            cell.source = _FOUND_STUB.sub(_java_stub, cell.source)
    return notebook, resources


def _java_stub(found: re.Match[str]) -> str:
    """It compiles where it stands: a method may have to throw, and a class's body cannot."""
    lines = [_COMMENT, _THROW] if _ends_in_method(found.string[: found.start()]) else [_COMMENT]
    return "\n".join(lines).format(found[1])


def _ends_in_method(text: str) -> bool:
    """Whether the innermost block that is still open is the body of a method or a lambda."""
    headers, header = [""], ""
    for token in tokenize(text):
        if token.text == "{":
            headers.append(header)
        elif token.text == "}" and len(headers) > 1:
            headers.pop()
        header = "" if token.text in ("{", "}", ";") else f"{header} {token.text}"
    return bool(_METHOD_HEADER.fullmatch(headers[-1]))
