"""What the client tests share. clients_test.go starts each of them in the home
folder of a user who has installed the kernel and written the course to course/."""

import contextlib
import os
import socket
import subprocess
import time
import urllib.request
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil
from jupyter_client import KernelManager

EIGENBOOK = os.environ["EIGENBOOK"]
PCA_CHAPTER = Path("course/02-pca.ipynb").resolve()
PATIENCE = 120  # seconds; only a failing test waits this long
NO_PATH = {"HOME": os.environ["HOME"], "PATH": ""}


@dataclass
class Result:
    reply: dict
    messages: list

    def of(self, kind):
        return [m["content"] for m in self.messages if m["msg_type"] == kind]

    @property
    def stdout(self):
        return "".join(s["text"] for s in self.of("stream") if s["name"] == "stdout")

    @property
    def value(self):
        return self.of("execute_result")[0]["data"]["text/plain"]


class Kernel:
    """A kernel and a jupyter_client client, for use in a with statement."""

    def __init__(self, env=NO_PATH, manager=None, extra_arguments=(), **settings):
        self.manager = manager or KernelManager(kernel_name="eigenbook", **settings)
        self.manager.start_kernel(env=env, extra_arguments=list(extra_arguments))
        self.client = self.connect()

    def connect(self):
        client = self.manager.client()
        client.start_channels()
        client.wait_for_ready(PATIENCE)
        return client

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.stop_channels()
        self.manager.shutdown_kernel()

    def run(self, code, **options):
        return self.collect(self.client.execute(code, **options))

    def start(self, code):
        """Send a cell, and return its id once it has printed something."""
        request = self.client.execute(code)
        while self._next(self.client.get_iopub_msg, request)["msg_type"] != "stream":
            pass
        return request

    def collect(self, request):
        messages = []
        while not messages or messages[-1]["content"].get("execution_state") != "idle":
            messages.append(self._next(self.client.get_iopub_msg, request))
        return Result(self._next(self.client.get_shell_msg, request)["content"], messages)

    @staticmethod
    def _next(receive, request):
        while True:
            message = receive(timeout=PATIENCE)
            if message["parent_header"].get("msg_id") == request:
                return message


def write_notebook(path, *sources):
    spec = {"name": "eigenbook", "display_name": "Go (eigenbook)", "language": "go"}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": spec}), path)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def figures(notebook):
    return [o.data["image/png"] for o in outputs(notebook) if "image/png" in o.get("data", {})]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(condition)
        time.sleep(0.05)


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def assert_private(server):
    """A server's kernels have no port, and nobody else can enter the folder of their sockets."""
    kernels = [p for p in psutil.Process(server.pid).children(recursive=True) if p.cmdline()[1:2] == ["kernel"]]
    assert kernels, "no kernel is running"
    for kernel in kernels:
        assert kernel.net_connections("inet") == [], kernel.net_connections("inet")
        sockets = {Path(c.laddr) for c in kernel.net_connections("unix") if c.laddr}
        assert len(sockets) == 5 and all(s.parent.stat().st_mode & 0o077 == 0 for s in sockets), sockets


@contextlib.contextmanager
def serving(argv, url, patience=PATIENCE, **options):
    """Run a server on this machine until the block ends. A failure shows its log."""

    def answers():
        assert server.poll() is None, "the server has exited"
        try:
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=5).close()
        except OSError:
            return False
        return True

    log = Path("server.log")
    with log.open("w") as sink:
        server = subprocess.Popen(argv, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink, **options)
    try:
        wait_until(answers, patience)
        yield server
    except BaseException:
        print(log.read_text()[-5000:])
        raise
    finally:
        server.terminate()
        server.wait(PATIENCE)
