name: jvmlab
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - openjdk=21
  - jupyterlab>=4
  - nbgrader>=0.9
  - ipywidgets>=7.7.1
  - anywidget>=0.9.21
  - greenlet>=3
  - pip
  - pip:
      - .  # brings pygraphviz from its wheel, which has Graphviz inside
