"""Drives JupyterLab in headless Chromium."""

import contextlib
import os
import shutil
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from support import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)

# JupyterLab stays off the network, keeps every cell in the page, and lets
# the test run its commands.
LAB_FLAGS = [
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--allow-root",
]
SETTINGS = {
    "notebook-extension/tracker": '{"windowingMode": "none"}',
    "apputils-extension/notification": '{"fetchNews": "false", "checkForUpdates": false}',
}


@contextlib.contextmanager
def open_page():
    for name, text in SETTINGS.items():
        path = Path.home() / f".jupyter/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[offline])
        page = browser.new_page(viewport={"width": 1200, "height": 1100})
        page.set_default_timeout(PATIENCE * 1000)
        try:
            yield page
        except BaseException:
            screenshot(page, "failure")
            raise
        finally:
            browser.close()


def screenshot(page, name):
    if folder := os.environ["EIGENBOOK_SCREENSHOTS"]:
        page.screenshot(path=Path(folder, name + ".png"))


class Notebook:
    """A notebook that is open in JupyterLab, with its kernel ready."""

    def __init__(self, page, path):
        self.page = page
        page.wait_for_function("window.jupyterapp")
        self.evaluate(
            """async path => {
                await jupyterapp.restored;
                const panel = await jupyterapp.commands.execute("docmanager:open", {path});
                await panel.context.ready;
                await panel.sessionContext.ready;
                jupyterapp.shell.activateById(panel.id);
            }""",
            path,
        )
        page.wait_for_function("path => jupyterapp.shell.currentWidget?.context?.path == path", arg=path)
        self.panel = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)")
        self.cells = self.panel.locator(".jp-CodeCell")
        self.wait_until_idle()

    def evaluate(self, function, argument=None):
        """Await a JavaScript function, on which Playwright sets no time limit."""
        limit = f"new Promise((_, fail) => setTimeout(fail, {PATIENCE * 1000}, 'timed out'))"
        return self.page.evaluate(f"argument => Promise.race([({function})(argument), {limit}])", argument)

    def command(self, name, **arguments):
        self.evaluate("async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments])

    def wait_until_idle(self):
        expect(self.page.locator("#jp-main-statusbar")).to_contain_text("Go (eigenbook) | Idle")

    def run_all(self):
        self.command("notebook:run-all-cells")
        expect(self.cells.last.locator(".jp-InputPrompt")).to_have_text(f"[{self.cells.count()}]:")

    def type(self, code):
        """Put code in a new cell below the current one, which is the last, and return the cell."""
        self.command("notebook:insert-cell-below")
        cell = self.cells.nth(self.cells.count() - 1)
        cell.locator(".cm-content").click()
        self.page.keyboard.insert_text(code)
        return cell

    def run(self, code):
        """Start code in a new cell, and return its output area."""
        cell = self.type(code)
        self.page.keyboard.press("Control+Enter")
        return cell.locator(".jp-OutputArea")
