"""Time a kernelTask of kernels.go, and print the two sides as JSON."""

import itertools
import json
import statistics
import subprocess
import sys
import time

import psutil
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec

job = json.loads(sys.argv[1])
task = job["task"]
PATIENCE = 600


class Side:
    def __init__(self, argv, cells, env=None):
        self.spec, self.cells = KernelSpec(argv=argv, env=env or {}), cells
        self.numbers = itertools.count()
        self.times, self.memory, self.again = [], [], 0

    def start(self):
        self.manager = KernelManager()
        self.manager._kernel_spec = self.spec
        self.manager.start_kernel(stderr=subprocess.DEVNULL)
        self.client = self.manager.client()
        self.client.start_channels(hb=False)
        # Not wait_for_ready, which ends with a fixed pause. Once a status
        # comes, the subscription is in place, which is what JupyterLab waits for.
        while True:
            self.client.kernel_info(reply=True, timeout=PATIENCE)
            if self.client.iopub_channel.socket.poll(20):
                return

    def stop(self):
        self.memory.append(psutil.Process(self.manager.provisioner.pid).memory_info().rss)
        self.client.stop_channels()
        self.manager.shutdown_kernel()

    def run(self, part):
        """Run a cell, and return the contents of what it published."""
        request = self.client.execute(self.cells[part].replace("{i}", str(next(self.numbers))))
        published = []
        while not published or published[-1].get("execution_state") != "idle":
            message = self.client.get_iopub_msg(timeout=PATIENCE)
            if message["parent_header"].get("msg_id") == request:
                published.append(message["content"])
        reply = self.client.get_shell_msg(timeout=PATIENCE)["content"]
        assert reply["status"] == "ok", reply
        for content in published:
            if content.get("data", {}).get("state", {}).get("_model_name") == "FloatLogSliderModel":
                self.slider = content["comm_id"]
        return published

    def slide(self):
        """Move the slider, and time the picture's coming. Then wait until the kernel is at rest."""
        gamma = round(0.1 * 1000 ** (next(self.numbers) / (task["Repeats"] + 1)), 3)
        data = {"method": "update", "state": {"value": gamma}, "buffer_paths": []}
        start = time.perf_counter()
        self.client.shell_channel.send(self.client.session.msg("comm_msg", {"comm_id": self.slider, "data": data}))
        while True:
            message = self.client.get_iopub_msg(timeout=PATIENCE)
            if "image/png" in message["content"].get("data", {}) or any(b[1:4] == b"PNG" for b in message["buffers"]):
                break
        self.times.append(time.perf_counter() - start)
        self.client.kernel_info(reply=True, timeout=PATIENCE)
        while self.client.get_iopub_msg(timeout=PATIENCE)["parent_header"].get("msg_type") != "kernel_info_request":
            pass

    def time(self):
        """Run the timed cell, and return what it printed."""
        if task["Slides"]:
            return self.slide()
        start = time.perf_counter()
        if task["FromStart"]:
            self.start()
        published = self.run("Timed")
        self.times.append(time.perf_counter() - start)
        if task["Shows"]:
            assert any(task["Shows"] in content.get("data", {}) for content in published), published
            return ""
        return "".join(content["text"] for content in published if content.get("name") == "stdout")


sides = [
    Side([job["program"], "kernel", "{connection_file}"], task["Ours"], task["NoToolchain"] and {"PATH": ""}),
    Side([sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"], task["Peer"]),
]
for _ in range(task["Kernels"]):
    if not task["FromStart"]:
        for side in sides:
            side.start()
            for _ in range(task["Setups"]):
                side.run("Setup")
    for _ in range(task["Repeats"]):
        ours, theirs = (side.time() for side in sides)
        assert ours == theirs, f"we printed {ours!r}, and ipykernel {theirs!r}"
    if task["Program"]:
        for _ in range(3):
            sides[0].time()
        sides[0].again = min(sides[0].times.pop() for _ in range(3))
    for side in sides:
        side.stop()
results = [{"Seconds": statistics.median(s.times), "Again": s.again, "Idle": statistics.median(s.memory)} for s in sides]
json.dump(results, sys.stdout)
