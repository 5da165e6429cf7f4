"""A class of thirty starts the PCA chapter at the same moment."""

import contextlib
import unittest

import nbformat
from support import PCA_CHAPTER, Kernel

STUDENTS = 30


def shown(result):
    """What a cell left on screen, without progress bars, which depend on the load."""
    rich = result.of("display_data") + result.of("execute_result")
    return result.reply["status"], result.stdout, [r["data"] for r in rich if not r.get("transient")]


class Class(unittest.TestCase):
    def test_nobody_loses_output(self):
        cells = [c.source for c in nbformat.read(PCA_CHAPTER, 4).cells if c.cell_type == "code"]
        with Kernel() as alone:
            expected = [shown(alone.run(cell)) for cell in cells]
        self.assertEqual({status for status, _, _ in expected}, {"ok"})
        with contextlib.ExitStack() as stack:
            kernels = [stack.enter_context(Kernel()) for _ in range(STUDENTS)]
            requests = [[kernel.client.execute(cell) for cell in cells] for kernel in kernels]
            for kernel, sent in zip(kernels, requests):
                for cell, request, wanted in zip(cells, sent, expected):
                    self.assertTrue(shown(kernel.collect(request)) == wanted, cell)


if __name__ == "__main__":
    unittest.main()
