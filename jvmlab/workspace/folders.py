"""The names of the folders that jvmlab keeps for a kernel."""

CLASSES = "notebook-classes"  # the class path's folder: a name that nobody will choose for -d
MODULES = "notebook-modules"  # holds a folder for each module
PUZZLES = "puzzle-classes"  # holds a folder for each puzzle
THIS_CELL = "this-cell"  # a folder that holds copies of the running cell's classes
