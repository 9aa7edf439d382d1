"""One Jupyter server, and JupyterLab or Notebook 7 on it in a browser."""

import json
import shutil
import subprocess
import sys
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
from nbformat import v4
from nbformat.sign import NotebookNotary

import jvmlab
from tests.support import environment, wait_until
from tests.widgets.browser import Widget
from tests.widgets.programs import ZOO

_OPTIONS = [
    *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
    *("--LabApp.news_url=", "--LabApp.extension_manager=readonly"),
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--JupyterNotebookApp.expose_app_in_browser=True",
    "--ServerApp.jpserver_extensions=jupyter_lsp=False",
]
_SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none", "kernelShutdown": False},
    "apputils-extension/notification": {"fetchNews": "false", "doNotDisturbMode": True},
}


@contextmanager
def serving(home, python=sys.executable, folder=None):
    """Jupyter keeps its own files in `home`, and is started there unless a `folder` is given."""
    # An editable install does not put the extension where a wheel does.
    package = Path(jvmlab.__file__).parent
    shutil.copytree(package / "labextension", home / "labextensions/jvmlab")
    shutil.copytree(package / "server_config", home / "jupyter_server_config.d")
    for plugin, values in _SETTINGS.items():
        file = home / "lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    folders = ("JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "IPYTHONDIR")
    folders += ("JUPYTER_PATH",)  # so that this extension comes before one that is installed
    with ExitStack() as undo:
        server = subprocess.Popen(
            [python, "-m", "jupyterlab", *_OPTIONS],
            cwd=folder or home,
            env=environment(dict.fromkeys(folders, home) | {"PYTEST_CURRENT_TEST": None}),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        undo.callback(server.wait)
        undo.callback(server.terminate)
        wait_until(lambda: any(home.glob("jpserver-*-open.html")), 120)
        yield Server(home, json.loads(next(home.glob("jpserver-*.json")).read_text()))


class Server:
    def __init__(self, home, info):
        self.home, self._info = home, info

    def address(self, path, **query):
        return f"{self._info['url']}{path}?{urlencode(query | {'token': self._info['token']})}"

    def fetch(self, path, method="GET", **query):
        request = Request(self.address(path, **query), method=method)
        with build_opener(ProxyHandler({})).open(request) as reply:
            return reply.read().decode()

    def end_sessions(self):
        for session in json.loads(self.fetch("api/sessions")):
            self.fetch(f"api/sessions/{session['id']}", "DELETE")

    def write(self, name, cells, trusted=True):
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, self.home / name)
        if trusted:
            notary = NotebookNotary(data_dir=str(self.home))
            notary.sign(nbformat.read(self.home / name, 4))
            notary.store.close()


class Lab:
    """`front` is "lab" for JupyterLab, and "notebooks" for Notebook 7."""

    def __init__(self, server, browser, front):
        self.server, self.browser, self.front, self.name = server, browser, front, None
        self._prepared = None  # the notebook whose kernel has the zoo

    def evaluate(self, body, *values):
        """Run an async function's body, in which `panel` is the notebook's."""
        script = f"const panel = jupyterapp.shell.currentWidget; {body}"
        return self.browser.js(f"return (async (...args) => {{ {script} }})(...arguments)", *values)

    def command(self, name, **arguments):
        self.evaluate("await jupyterapp.commands.execute(...args)", name, arguments)

    def open(self, name):
        """In a page that is loaded afresh, as by a reload."""
        browser, self.name = self.browser, name
        if self.front == "lab":
            browser.driver.get(self.server.address(f"lab/tree/{name}", reset=""))
        else:
            browser.driver.get(self.server.address(f"notebooks/{name}"))
        ready = """const panel = window.jupyterapp?.shell.currentWidget;
            return panel?.context?.path === arguments[0] && panel.isRevealed
                && panel.sessionContext.session?.kernel?.connectionStatus === "connected"
                && !document.querySelector("#jupyterlab-splash")"""
        browser.until(lambda: browser.js(ready, name))
        self.evaluate("await jupyterapp.restored; jupyterapp.shell.collapseLeft()")
        self.evaluate("await panel.sessionContext.session.kernel.info")

    @property
    def notebook(self):
        return self.evaluate("return panel.content.node")

    @property
    def cells(self):
        return self.browser.all(".jp-CodeCell", self.notebook)

    def type(self, source):
        """A new cell at the end of the notebook, which becomes the active one."""
        return self.evaluate(
            """const notebook = panel.content;
            notebook.model.sharedModel.addCell({cell_type: "code", source: args[0], metadata: {}});
            notebook.activeCellIndex = notebook.widgets.length - 1;
            await notebook.activeCell.ready;
            return notebook.activeCell.node""",
            source,
        )

    def run(self, source):
        cell = self.type(source)
        self.command("notebook:run-cell")
        errors = self.browser.all('[data-mime-type$="stderr"]', cell)
        assert not errors, self.browser.text(cell)
        return cell

    def widget(self, source):
        return Widget(self.browser, self.run(source))

    def start(self):
        """Show an empty notebook whose kernel has `playground`, the zoo's classes and `run`."""
        path = self.browser.js("return window.jupyterapp?.shell.currentWidget?.context?.path")
        if not path or path != self._prepared:
            self._prepared = f"{uuid.uuid4().hex}.ipynb"
            self.server.write(self._prepared, [v4.new_code_cell("")])
            self.open(self._prepared)
            self.run("%load_ext jvmlab\nfrom jvmlab.widgets import playground")
            self.run(f"%%javaclass -o run --show none{ZOO}")
        self.evaluate(
            "const all = panel.model.sharedModel; all.deleteCellRange(1, all.cells.length)"
        )

    def restart(self):
        self._prepared = None
        self.evaluate("await panel.sessionContext.restartKernel()")

    def saved(self):
        self.evaluate("await panel.context.save()")
        return nbformat.read(self.server.home / self.name, 4)
