"""Every chapter under nbclient, twice in one kernel, with an empty PATH."""

import copy
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from support import EIGENBOOK, NO_PATH, PATIENCE, figures, outputs


def run_twice(path):
    notebook = nbformat.read(path, nbformat.NO_CONVERT)
    nbformat.validate(notebook)
    notebook.cells += copy.deepcopy(notebook.cells)
    NotebookClient(notebook, timeout=PATIENCE, resources={"metadata": {"path": path.parent}}).execute(env=NO_PATH)
    return notebook


class Course(unittest.TestCase):
    def test_chapters(self):
        subprocess.run([EIGENBOOK, "course", "course-zh", "--lang", "zh"], check=True, capture_output=True)
        chapters = sorted(Path().glob("course*/[0-9]*.ipynb"))
        self.assertGreaterEqual(len(chapters), 24)
        with ThreadPoolExecutor(2) as pool:
            for path, run in [(path, pool.submit(run_twice, path)) for path in chapters]:
                with self.subTest(str(path)):
                    notebook = run.result()
                    self.assertGreaterEqual(len(figures(notebook)), 2)
                    if path.name == "02-pca.ipynb":
                        self.assertTrue(all(value in str(outputs(notebook)) for value in ["4.8427", "2.4160"]))


if __name__ == "__main__":
    unittest.main()
