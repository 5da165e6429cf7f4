"""Jupyter's command-line tools."""

import subprocess
import unittest
from pathlib import Path

import nbformat
import pexpect
from support import EIGENBOOK, PATIENCE, PCA_CHAPTER, figures, outputs, write_notebook


class Tools(unittest.TestCase):
    def call(self, *argv):
        done = subprocess.run(argv, capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_nbconvert(self):
        self.call("jupyter-nbconvert", "--to=html", "--execute", "--output-dir=.", "--output=pca", PCA_CHAPTER)
        page = Path("pca.html").read_text()
        for expected in ["4.8427", "2.4160", "<table", "data:image/png"]:
            self.assertTrue(expected in page, expected)

    def test_papermill_agrees_with_eigenbook_run(self):
        self.call("papermill", PCA_CHAPTER, "theirs.ipynb")
        self.call(EIGENBOOK, "run", PCA_CHAPTER, "-o", "ours.ipynb")
        theirs, ours = (nbformat.read(name, nbformat.NO_CONVERT) for name in ["theirs.ipynb", "ours.ipynb"])
        nbformat.validate(ours)
        self.assertGreaterEqual(len(figures(ours)), 2)
        self.assertTrue(figures(ours) == figures(theirs))
        printed = ["".join(o.get("text", "") for o in outputs(notebook)) for notebook in [ours, theirs]]
        self.assertEqual(*printed)

    def test_failed_runs_and_scripts_are_valid_notebooks(self):
        write_notebook("fails.ipynb", "1", "undefined", "2")
        Path("script.go").write_text("fmt.Println(1)\ndisplay.Scatter(datasets.Iris().X, nil)")
        for name in ["fails.ipynb", "script.go"]:
            subprocess.run([EIGENBOOK, "run", name, "-o", "out.ipynb"], capture_output=True)
            notebook = nbformat.read("out.ipynb", nbformat.NO_CONVERT)
            nbformat.validate(notebook)
            self.assertEqual(len(outputs(notebook)), 2)

    def test_jupyter_run(self):
        Path("hello.go").write_text("fmt.Println(6 * 7)")
        self.assertEqual(self.call("jupyter-run", "--kernel=eigenbook", "hello.go"), "42\n")

    def test_console(self):
        console = pexpect.spawn("jupyter-console", ["--kernel=eigenbook"], encoding="utf-8", timeout=PATIENCE)
        self.addCleanup(console.close, force=True)
        console.expect(r"eigenbook.*In \[.*1")
        for line in ["func double(n int) int {", "return 2 * n", "}"]:
            console.send(line + "\r")
            console.expect(r"In \[\S*2" if line == "}" else r"\.\.\.: ")
        console.send("double(21000)\r")
        console.expect("42000")


if __name__ == "__main__":
    unittest.main()
