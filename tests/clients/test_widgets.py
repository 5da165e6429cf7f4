"""Functions of cells behind controls, through jupyter_client and nbconvert."""

import subprocess
import unittest
from pathlib import Path

from support import PATIENCE, Kernel, write_notebook

PANEL = """
import ("errors"; "os")
scale := 10
display.Interact(func(k int) (any, error) {
	switch k {
	case 2:
		return []int{}[k], nil
	case 3:
		return nil, errors.New("not three")
	case 4:
		fmt.Println("spinning")
		for {}
	case 5:
		os.Exit(1)
	case 6:
		return display.Scatter(nil, nil), nil
	}
	fmt.Println("scaled", k*scale)
	return nil, nil
}, display.Slider("k", 1, 9))
"""


class Widgets(unittest.TestCase):
    def slide(self, kernel, slider, value, wanted):
        data = {"method": "update", "state": {"value": value}, "buffer_paths": []}
        message = kernel.client.session.msg("comm_msg", {"comm_id": slider, "data": data})
        kernel.client.shell_channel.send(message)
        outputs = None
        while not outputs:
            outputs = kernel.client.get_iopub_msg(timeout=PATIENCE)["content"].get("data", {}).get("state", {}).get("outputs")
        self.assertIn(wanted, str(outputs))

    def test_controls_outlive_what_their_function_does(self):
        with Kernel() as kernel:
            kernel.run('import "sync/atomic"\nvar ticks atomic.Int64\ngo func() { for { ticks.Add(1) } }()')
            shown = kernel.run(PANEL)
            self.assertEqual((shown.of("display_data") + shown.of("update_display_data"))[-1]["data"]["text/plain"], "scaled 10")
            [slider] = [c["comm_id"] for c in shown.of("comm_open") if c["data"]["state"]["_model_name"] == "IntSliderModel"]
            for value, wanted in [(2, "In[2]:7"), (3, "not three"), (5, "Exit"), (6, "the matrix is nil"), (4, "spinning"), (7, "scaled 70")]:
                self.slide(kernel, slider, value, wanted)
            # Stopping the stale run has left the other cell's goroutine at work.
            self.assertEqual(kernel.run("for seen := ticks.Load(); ticks.Load() == seen; {}\nscale = 100\nscale").value, "100")
            self.slide(kernel, slider, 8, "scaled 800")
            kernel.run("%reset")
            self.slide(kernel, slider, 9, "run this cell again")

    def test_nbconvert_exports_pictures(self):
        live = 'display.Interact(func(k int) any { return display.Explore(datasets.Iris().X.Slice(0, 9, 0, k), nil, nil) }, display.Slider("k", %d, 4))'
        write_notebook("live.ipynb", live % 3, "display.Explore(datasets.Iris().X, nil, nil)")
        subprocess.run(["jupyter-nbconvert", "--execute", "--to=html", "live.ipynb"], check=True, capture_output=True)
        self.assertEqual(Path("live.html").read_text().count('src="data:image/png;base64,'), 2)
        with Kernel() as kernel:
            self.assertEqual(kernel.run(live % 1, allow_stdin=True).reply["status"], "ok")
            self.assertIn("one column", kernel.run(live % 1, allow_stdin=False).reply["evalue"])


if __name__ == "__main__":
    unittest.main()
