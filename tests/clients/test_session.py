"""A session through jupyter_client, with the real interpreter and libzmq."""

import os
import signal
import subprocess
import sys
import tempfile
import unittest

import psutil
from jupyter_client import KernelManager
from support import NO_PATH, PATIENCE, Kernel, gone, wait_until


class Session(unittest.TestCase):
    def setUp(self):
        self.kernel = self.enterContext(Kernel(env={**NO_PATH, "PATH": os.defpath}))
        self.run_cell, self.client, self.manager = self.kernel.run, self.kernel.client, self.kernel.manager

    def test_interrupt_keeps_variables(self):
        self.run_cell('import "time"\nk := 7')
        for endless in [
            "fmt.Println()\nfor {}",
            "fmt.Println()\ntime.Sleep(time.Hour)",
            'for { fmt.Println("flood") }',
            'fmt.Printf("%1000000d", 0)\nfor { fmt.Printf("%1000000d", 0) }',
            "!echo started; sleep 3600",
        ]:
            for interrupt in [self.manager.interrupt_kernel, lambda: self.manager.signal_kernel(signal.SIGINT)]:
                with self.subTest(endless):
                    request = self.kernel.start(endless)
                    interrupt()
                    self.assertEqual(self.kernel.collect(request).reply["status"], "error")
                    after = self.run_cell("k")
                    self.assertEqual((after.value, after.stdout), ("7", ""))

    def test_no_output_is_lost(self):
        printed = self.run_cell('for i := range 50000 { fmt.Println(i, "主") }').stdout
        self.assertTrue(printed == "".join(f"{i} 主\n" for i in range(50000)))

    def test_output_keeps_its_order(self):
        result = self.run_cell('for i := range 50 { fmt.Print(i); display.Show(i) }\n"end"')
        kinds = [m["msg_type"] for m in result.messages[2:-1]]
        self.assertEqual(kinds, ["stream", "display_data"] * 50 + ["execute_result"])

    def test_error_aborts_the_queue(self):
        requests = [self.client.execute(code) for code in ["x := 1", "undefined()", "x = 2"]]
        self.assertEqual([self.kernel.collect(r).reply["status"] for r in requests], ["ok", "error", "aborted"])
        expressions = self.run_cell("", user_expressions={"x": "x"}).reply["user_expressions"]
        self.assertEqual(expressions["x"]["data"]["text/plain"], "1")

    def test_input(self):
        request = self.client.execute('var name string\nfmt.Scan(&name)\nfmt.Println("hello,", name)')
        self.client.get_stdin_msg(timeout=PATIENCE)
        self.client.input("世界")
        self.assertEqual(self.kernel.collect(request).stdout, "hello, 世界\n")

    def test_completion_after_chinese_text(self):
        code = "/* 主成分 😀 */ dimred.P"
        reply = self.client.complete(code, reply=True, timeout=PATIENCE)["content"]
        self.assertIn("PCA", reply["matches"])
        self.assertEqual((reply["cursor_start"], reply["cursor_end"]), (len(code) - 1, len(code)))

    def test_restart_forgets(self):
        self.run_cell("k := 7")
        old = self.manager.provisioner.process
        self.manager.restart_kernel()
        self.assertEqual(old.returncode, 0)
        self.client.wait_for_ready(PATIENCE)
        reply = self.run_cell("k").reply
        self.assertEqual((reply["status"], reply["execution_count"]), ("error", 1))

    def test_a_crash_is_explained_by_the_next_kernel(self):
        self.client.execute('import "runtime/debug"\ndebug.SetMaxThreads(1)')
        wait_until(lambda: not self.manager.is_alive())
        with Kernel() as other:  # with a connection file of its own
            other.run("1", silent=True)
            self.assertRegex(str(other.run("1").of("stream")), "died.*thread exhaustion")
            self.assertEqual(other.run("1").of("stream"), [])


class Process(unittest.TestCase):
    def test_ipc_survives_a_kill(self):
        with tempfile.TemporaryDirectory() as folder, Kernel(transport="ipc", ip=folder + "/k") as kernel:
            kernel.manager.restart_kernel(now=True)
            kernel.client.wait_for_ready(PATIENCE)
            self.assertEqual(kernel.run("6 * 7").value, "42")

    def test_kernel_ends_with_its_parent(self):
        starter = "import os, support; k = support.Kernel(); print(k.manager.provisioner.pid, flush=True); input()"
        argv = [sys.executable, "-c", starter]
        env = {**os.environ, "PYTHONPATH": os.path.dirname(__file__)}
        with subprocess.Popen(argv, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
            kernel = psutil.Process(int(parent.stdout.readline()))
            parent.kill()
            wait_until(lambda: gone(kernel))

    def test_starts_with_arguments_and_a_parent_that_are_not_its_own(self):
        # The shell stands for a container, in which Jupyter's process number means nothing.
        manager = KernelManager(kernel_name="eigenbook")
        manager.kernel_spec.argv = ["/bin/sh", "-c", 'JPY_PARENT_PID=2147483646 exec "$@"', "sh", *manager.kernel_spec.argv]
        with Kernel(manager=manager, extra_arguments=["--debug", "--IPKernelApp.name=x", "-f"]) as kernel:
            self.assertEqual(kernel.run('import "time"\ntime.Sleep(1200 * time.Millisecond)\n6 * 7').value, "42")

    def test_commands_end_with_the_kernel(self):
        for killed in [False, True]:
            with self.subTest(killed=killed), Kernel(env=dict(os.environ)) as kernel:
                children = [psutil.Process(int(kernel.run("!sleep 600 & echo $!").stdout))]
                self.assertFalse(gone(children[0]))
                if killed:
                    kernel.start("!sleep 600 & echo started; sleep 600")
                    children += psutil.Process(kernel.manager.provisioner.pid).children(recursive=True)
                    kernel.manager.signal_kernel(signal.SIGKILL)
            wait_until(lambda: all(map(gone, children)))


if __name__ == "__main__":
    unittest.main()
