"""`eigenbook lab` for a user who has no Jupyter."""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import unittest
import zipfile
from pathlib import Path

from browser import LAB_FLAGS, Notebook, open_page, screenshot
from playwright.sync_api import expect
from support import EIGENBOOK, PATIENCE, assert_private, free_port, serving, wait_until


def write_wheel(folder, name, source):
    with zipfile.ZipFile(folder / f"{name}-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name}.py", source)
        wheel.writestr(f"{name}-1.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
        wheel.writestr(f"{name}-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{name}-1.dist-info/RECORD", "")


class SetUp(unittest.TestCase):
    def setUp(self):
        """A home with a long path, and an index whose packages only stand in for JupyterLab's."""
        self.home = Path.home() / (self._testMethodName + "-long" * 20)
        self.bin, self.index = self.home / "bin", self.home / "index"
        self.bin.mkdir(parents=True)
        self.index.mkdir()
        for name in ["jupyterlab", "jupyterlab_widgets", "anywidget"]:
            write_wheel(self.index, name, "import anywidget, jupyterlab_widgets\nprint('the stand-in runs')" if name == "jupyterlab" else "")
        self.env = {**os.environ, "HOME": str(self.home), "PATH": str(self.bin), "PYTHONPATH": ""}
        self.env.update(PIP_NO_INDEX="1", PIP_FIND_LINKS=str(self.index), UV_PYTHON_DOWNLOADS="never")
        (self.home / "uv.toml").write_text(f'no-index = true\nfind-links = ["{self.index}"]')
        self.env.update(UV_CONFIG_FILE=str(self.home / "uv.toml"))

    def give(self, *programs):
        for name in programs:
            (self.bin / name).symlink_to(shutil.which(name))

    def give_script(self, name, text):
        (self.bin / name).write_text("#!/bin/sh\n" + text)
        (self.bin / name).chmod(0o755)

    def give_bare_python(self):
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", self.home / "python"], check=True)
        self.give_script("python3", f'exec "{self.home}/python/bin/python" "$@"')

    def lab(self, *args, typed="", status=0):
        done = subprocess.run([EIGENBOOK, "lab", *args], cwd=self.home, env=self.env, input=typed, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done)
        return done.stdout + done.stderr

    def environments(self):
        return list(self.home.glob("**/eigenbook-lab"))

    def test_micromamba_ends_with_the_course_open(self):
        self.give("micromamba")
        port, token = free_port(), secrets.token_hex()
        flags = ["--no-browser", "--ip=127.0.0.1", f"--port={port}", f"--IdentityProvider.token={token}", *LAB_FLAGS]
        self.env["JUPYTER_CONFIG_DIR"] = str(Path.home() / ".jupyter")
        argv = [EIGENBOOK, "lab", "--yes", "--", *flags]
        with serving(argv, f"http://127.0.0.1:{port}/api", patience=5 * PATIENCE, cwd=self.home, env=self.env) as server, open_page() as page:
            page.goto(f"http://127.0.0.1:{port}/?token={token}")
            page.locator(".jp-NotebookPanel a[href*='02-pca']").wait_for()
            screenshot(page, "set-up")
            notebook = Notebook(page, "02-pca.ipynb")
            notebook.run_all()
            expect(notebook.panel).to_contain_text("4.8427")
            assert_private(server)

    def test_asks_once_and_uses_venv(self):
        self.give_bare_python()
        for typed in ["", "n\n"]:
            self.assertIn("--yes", self.lab(typed=typed, status=1))
            self.assertFalse(self.environments())
        self.assertRegex(self.lab(typed="\n"), r"(?s)with Python's venv\? \[Y/n\].*the stand-in runs")
        self.assertNotIn("[Y/n]", self.lab())

    def test_uv(self):
        self.give("uv", "python%d.%d" % sys.version_info[:2])  # a name that only uv looks for
        said = self.lab("--yes")
        self.assertRegex(said, r"(?s)uv pip install.*the stand-in runs")
        self.assertNotIn("failed", said)

    def test_finds_a_module_that_is_not_on_the_path(self):
        self.give("python3")
        self.assertRegex(self.lab("--", "--version"), r"\n4\.\d+\.\d+\n")

    def test_failure_and_interrupt_leave_nothing(self):
        self.give("mkdir", "sleep")
        self.give_script("conda", 'mkdir -p "$4/bin"; exit 1')
        self.assertIn("could not be set up", self.lab("--yes", status=1))
        self.assertFalse(self.environments())
        self.give_script("conda", 'while :; do mkdir -p "$4/bin"; sleep 0.01; done')
        for stop in [signal.SIGINT, signal.SIGKILL]:
            with subprocess.Popen([EIGENBOOK, "lab", "--yes"], cwd=self.home, env=self.env) as lab:
                wait_until(self.environments)
                self.assertIn("another eigenbook", self.lab("--yes", status=1))
                lab.send_signal(stop)
            self.assertEqual(bool(self.environments()), stop == signal.SIGKILL)
        # The next run starts afresh, and passes over a tool that fails.
        self.give_script("conda", "exit 1")
        self.give_bare_python()
        self.assertRegex(self.lab("--yes"), r"(?s)conda failed.*the stand-in runs")


if __name__ == "__main__":
    unittest.main()
