"""The wheel and the conda package, each in a new environment with no Go."""

import os
import platform
import subprocess
import sys
import sysconfig
import unittest
from pathlib import Path

import nbformat
from support import figures

(WHEEL,) = Path(os.environ["EIGENBOOK_DIST"]).glob("*macosx*.whl" if platform.system() == "Darwin" else "*linux*.whl")
EXECUTE = "import nbclient, nbformat, sys; f = sys.argv[1]; nbformat.write(nbclient.execute(nbformat.read(f, 4)), f)"


def run(*argv, **options):
    done = subprocess.run(argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    assert done.returncode == 0, done.stdout
    return done.stdout


class Packages(unittest.TestCase):
    def check(self, prefix, **settings):
        alone = {"HOME": os.environ["HOME"], "PATH": str(prefix / "bin")}
        self.assertIn("v0.0.0-test", run("eigenbook", "version", env=alone))
        run("eigenbook", "course", prefix / "course", env=alone)
        chapter = prefix / "course/02-pca.ipynb"
        run(prefix / "bin/python", "-c", EXECUTE, chapter, env={**alone, "PATH": "", **settings})  # not activated
        self.assertIn("4.8427", chapter.read_text())
        self.assertTrue(figures(nbformat.read(chapter, 4)))

    def test_wheel(self):
        prefix = Path("虚拟 环境").resolve()
        run(sys.executable, "-m", "venv", "--without-pip", prefix)
        pip = [sys.executable, "-m", "pip", "--python", prefix / "bin/python"]
        run(*pip, "install", "--no-index", WHEEL)
        borrowed = {"HOME": os.environ["HOME"], "PYTHONPATH": sysconfig.get_path("purelib")}  # the tests' own Jupyter
        self.check(prefix, **borrowed)
        # lab finds the environment's JupyterLab, and makes no second copy of the kernel.
        self.assertRegex(run(prefix / "bin/eigenbook", "lab", "--", "--version", env=borrowed), r"\n4\.\d+\.\d+\n")
        self.assertFalse(list(Path.home().glob(".local/share/jupyter/kernels/*")))
        run(*pip, "uninstall", "--yes", "eigenbook")
        self.assertFalse(list(prefix.glob("**/eigenbook*")))

    def test_lab_extra(self):
        plan = run(sys.executable, "-m", "pip", "install", "--dry-run", "--no-index", f"{WHEEL}[lab]")
        for name in ["jupyterlab", "jupyterlab.widgets", "anywidget"]:
            self.assertRegex(plan, rf"satisfied: {name} in .*from eigenbook")

    def test_conda_package(self):
        prefix, recipe = Path("conda").resolve(), Path(__file__).parents[2] / "install/conda"
        run("rattler-build", "build", "--recipe", recipe, "--output-dir", "built", "--package-format", "conda:1", env={**os.environ, "EIGENBOOK_WHEEL": WHEEL})
        python = "python=%d.%d" % sys.version_info[:2]
        channels = ["--override-channels", "--channel", Path("built").resolve(), "--channel", "conda-forge"]
        run("micromamba", "create", "--yes", "--prefix", prefix, *channels, "eigenbook", python, "nbclient")
        self.check(prefix)


if __name__ == "__main__":
    unittest.main()
