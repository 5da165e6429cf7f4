"""The compiled tier under jupyter_client. compiled_test.go installs a kernel that has it."""

import os
import unittest

import psutil
from support import Kernel


class Compiled(unittest.TestCase):
    def setUp(self):
        self.kernel = self.enterContext(Kernel(env=dict(os.environ)))
        self.run_cell("%native")

    def run_cell(self, code):
        result = self.kernel.run(code)
        self.assertEqual([s["text"] for s in result.of("stream") if s["name"] == "stderr"], [])
        return result

    def plugins(self):
        maps = psutil.Process(self.kernel.manager.provisioner.pid).memory_maps()
        return {m.path for m in maps if os.path.join("eigenbook", "plugins") in m.path}

    def test_edit_interrupt_and_fail(self):
        self.run_cell("func term(i int) int { return i }\nfunc sum(n int) (s int) { for i := range n { s += term(i) }; return s }")
        self.assertEqual(self.run_cell("sum(1_000_000)").value, str(sum(range(1_000_000))))
        first = self.plugins()
        self.assertTrue(first)
        self.run_cell("func term(i int) int { return i * i }")
        self.assertEqual(self.run_cell("sum(1_000_000)").value, str(sum(i * i for i in range(1_000_000))))
        self.assertGreater(self.plugins(), first)

        request = self.kernel.start("turns := 0\nfmt.Println()\nfor { turns += 1 + sum(3) }")
        self.kernel.manager.interrupt_kernel()
        self.assertEqual(self.kernel.collect(request).reply["ename"], "Interrupted")
        self.assertEqual(self.run_cell("turns % 6").value, "0")

        failure = self.run_cell("func last(s []int) int {\n\treturn s[len(s)]\n}\nlast([]int{1})").reply
        self.assertRegex("\n".join(failure["traceback"]), r"index out of range \[1\](?s:.*):2:\d+: in last")


if __name__ == "__main__":
    unittest.main()
