"""Checks for graded cells, and practice puzzles. See docs/grading.md."""

from jvmlab.grading.endings import check_output, check_succeeds, check_throws
from jvmlab.grading.identity import check_defined_by, check_different_classes, check_same_class
from jvmlab.grading.loaders import check_delegates, check_unloaded
from jvmlab.grading.orders import check_init_order, check_load_order
from jvmlab.grading.puzzles import Puzzle, puzzle
from jvmlab.grading.requirements import requirement
from jvmlab.grading.schedules import check_every_schedule
from jvmlab.grading.verdicts import WrongAnswer

__all__ = [
    "Puzzle",
    "WrongAnswer",
    "check_defined_by",
    "check_delegates",
    "check_different_classes",
    "check_every_schedule",
    "check_init_order",
    "check_load_order",
    "check_output",
    "check_same_class",
    "check_succeeds",
    "check_throws",
    "check_unloaded",
    "puzzle",
    "requirement",
]
