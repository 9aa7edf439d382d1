# Each target does its own set-up, in .venv. It needs Python 3.11 or later and a JDK 17, or 21 to 25.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
WORKERS ?= auto

.PHONY: lab test browsers lint format conformance conformance-newest other-jdks windows macos colab platforms-course traces module-graphs applications bench growth classpaths schedules lines handovers marks memory wheel extension clean

lab: $(VENV)/.lab extension  ## open JupyterLab on a student's copy of the course, in course/
	$(BIN)/jvmlab init course
	$(BIN)/jupyter lab course

test: $(VENV)/.dev extension  ## run the tests
	$(BIN)/python -m pytest -n $(WORKERS)

browsers: $(VENV)/.dev  ## the widgets in Chromium and Firefox, in JupyterLab and Notebook 7
	JVMLAB_TEST_BROWSERS=all $(BIN)/python -m pytest tests/widgets/test_in_browser.py tests/widgets/test_page.py

lint: $(VENV)/.dev  ## ruff, strict mypy and the layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(VENV)/.dev
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

conformance: $(VENV)/.dev  ## the conformance cases and the lessons on the JDKs in JAVA_HOME_21 and JAVA_HOME_25
	JVMLAB_RUN_ALL_FIRST=1 JAVA_HOME="$${JAVA_HOME_21:?name a JDK 21}" $(BIN)/python -m pytest -n $(WORKERS) tests/conformance tests/course/test_lessons.py -k "not windows"
	JAVA_HOME="$${JAVA_HOME_25:?name a JDK 25}" $(BIN)/python -m pytest -n $(WORKERS) tests/conformance tests/course/test_lessons.py -k "not windows"

conformance-newest: $(VENV)/.dev  ## the cases on the runtimes in JAVA_HOME_NEWEST_21 and JAVA_HOME_NEWEST_25, which need no javac
	JAVA_HOME="$${JAVA_HOME_21:?name a JDK 21}" JVMLAB_TEST_RUNTIME="$${JAVA_HOME_NEWEST_21:?name a runtime 21}" $(BIN)/python -m pytest -n $(WORKERS) tests/conformance/test_cases.py::test_case
	JAVA_HOME="$${JAVA_HOME_25:?name a JDK 25}" JVMLAB_TEST_RUNTIME="$${JAVA_HOME_NEWEST_25:?name a runtime 25}" $(BIN)/python -m pytest -n $(WORKERS) tests/conformance/test_cases.py::test_case

other-jdks: $(VENV)/.dev  ## the JDKs in OTHER_JAVA_HOMES, on the cases that differ most between versions
	for home in $${OTHER_JAVA_HOMES:?name some JDKs}; do \
	    JAVA_HOME=$$home $(BIN)/jvmlab doctor && \
	    $(BIN)/python -m tests.conformance --java-home $$home failure wrong-name reflect-call || exit; \
	done

# These three run on Linux. Each installs what it needs in ~/.cache/jvmlab-ci: see docs/platforms.md.
ON := PYTHON=$(BIN)/python tests/platforms

windows: $(VENV)/.dev  ## Windows's Python and JDK, under Wine
	$(ON)/windows.sh -m pytest tests/platforms/test_windows.py

macos: $(VENV)/.dev  ## the conformance cases and a lesson on macOS's class library
	$(ON)/macos.sh -m pytest -n $(WORKERS) tests/platforms/test_macos.py

colab: $(VENV)/.dev  ## cells, widgets and a lesson in a kernel with Colab's packages
	$(ON)/colab.sh -m pytest -n $(WORKERS) tests/platforms/test_colab.py tests/magics/test_magics.py tests/magics/test_lesson.py

platforms-course: $(VENV)/.dev  ## every lesson and assignment, twice in one kernel, on each of the three
	for system in colab macos windows; do $(ON)/$$system.sh -m pytest tests/platforms/test_course.py || exit; done

applications: $(VENV)/.dev  ## record Debian's Tomcat, Felix, Spring and Maven, and question the traces
	$(BIN)/python -m pytest tests/applications

traces: $(VENV)/.dev  ## the traces of both engines, compared on every case, with the JDK in JAVA_HOME
	JVMLAB_ALL_CASES=1 $(BIN)/python -m pytest -n $(WORKERS) tests/conformance/test_traces.py

module-graphs: $(VENV)/.dev  ## 300 random module graphs against HotSpot, with the JDK in JAVA_HOME
	JVMLAB_RANDOM_PROGRAMS=300 $(BIN)/python -m pytest -n $(WORKERS) tests/conformance/test_generated.py::test_module_graph

bench: $(VENV)/.bench  ## measure against JJava and java
	$(BIN)/python -m benchmarks

growth: $(VENV)/.bench  ## each feature on an input, and on ten times as much
	$(BIN)/python -m benchmarks.growth

classpaths: $(VENV)/.dev  ## the check of a class path against HotSpot, on random class paths
	$(BIN)/python -m tests.classpath

schedules: $(VENV)/.dev  ## the search of schedules against brute force, on 900 random programs, and its reuse of classes on every case
	$(BIN)/python -m tests.exploration.comparison 900
	JVMLAB_ALL_CASES=1 $(BIN)/python -m pytest -n $(WORKERS) tests/conformance/test_reuse.py

lines: $(VENV)/.dev  ## compare --lines with JDI on HotSpot, and with runs that record nothing
	$(BIN)/python -m pytest -n $(WORKERS) tests/lines/sweep.py

handovers: $(VENV)/.dev  ## --engine auto under nbgrader, with a cold cache, and in a kernel that is killed
	$(BIN)/python -m pytest -n $(WORKERS) tests/auto/processes.py

marks: $(VENV)/.dev  ## grade every sample answer to the assignments, and use Formgrader in Chromium
	JVMLAB_ALL_ANSWERS=1 $(BIN)/python -m pytest -n $(WORKERS) tests/grading/test_answers.py tests/grading/test_assignments.py tests/grading/in_browser.py

memory: $(VENV)/.dev  ## programs that hoard memory, under the default limits
	$(BIN)/python -m tests.limits.hoarders

wheel: $(VENV)/.dev
	$(BIN)/python -m build

# An editable install leaves out data files, so the extensions of JupyterLab and its server are put in place here.
extension: | $(VENV)/pyvenv.cfg
	mkdir -p $(VENV)/share/jupyter/labextensions
	rm -rf $(VENV)/share/jupyter/labextensions/jvmlab
	cp -R jvmlab/labextension $(VENV)/share/jupyter/labextensions/jvmlab
	mkdir -p $(VENV)/etc/jupyter/jupyter_server_config.d
	cp jvmlab/server_config/jvmlab.json $(VENV)/etc/jupyter/jupyter_server_config.d

clean:
	rm -rf build dist *.egg-info .mypy_cache .ruff_cache .pytest_cache .import_linter_cache

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

# One stamp for each extra of setup.cfg.
$(VENV)/.lab $(VENV)/.dev $(VENV)/.bench: $(VENV)/.%: setup.cfg | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
