"""Starts the eigenbook program, which pip has put in Jupyter's kernels folder."""

import os
import signal
import subprocess
import sys
from importlib import metadata


def main():
    (file,) = (f for f in metadata.files("eigenbook") if f.parent.parent.name == "kernels" and f.stem == "eigenbook")
    program = os.path.normpath(file.locate())
    if not os.path.exists(program):
        sys.exit(f"eigenbook: {program} is gone; install the wheel again with pip's --force-reinstall")
    os.environ.setdefault("EIGENBOOK_LAB_PYTHON", sys.executable)
    argv = [program, *sys.argv[1:]]
    if os.name != "nt":
        os.execv(program, argv)
    # Windows has no exec. Ctrl-C reaches both processes, and is the program's to answer.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(argv))


if __name__ == "__main__":
    main()
