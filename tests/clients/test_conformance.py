"""Jupyter's own test suite for kernels."""

import unittest

import jupyter_kernel_test


class Conformance(jupyter_kernel_test.KernelTests):
    kernel_name = "eigenbook"
    language_name = "go"
    file_extension = ".go"

    code_hello_world = 'fmt.Println("hello, world")'
    code_stderr = 'import "os"\nfmt.Fprintln(os.Stderr, "oops")'
    code_generate_error = 'panic("oops")'
    code_execute_result = [{"code": "6 * 7", "result": "42"}, {"code": "1 < 2", "result": "true"}]
    code_display_data = [
        {"code": 'display.Show(display.HTML("<b>a</b>"))', "mime": "text/html"},
        {"code": "display.Show(display.Scatter(datasets.Iris().X, nil))", "mime": "image/png"},
    ]
    code_clear_output = "display.Clear()"
    code_inspect_sample = "dimred.PCA"
    completion_samples = [{"text": "math.Hypo", "matches": {"Hypot"}}]
    complete_code_samples = ["1", "x := 1", "func f() {}"]
    incomplete_code_samples = ["for {", "x := []int{1,", "s := `a"]
    invalid_code_samples = ["x := )"]
    code_history_pattern = "6 *"
    supported_history_operations = ("tail", "range", "search")


if __name__ == "__main__":
    unittest.main()
