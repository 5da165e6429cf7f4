"""JupyterLab, started by `eigenbook lab`, as a student uses it."""

import re
import secrets
import unittest

from browser import LAB_FLAGS, Notebook, open_page, screenshot
from live_figures import LiveFigures
from playwright.sync_api import expect
from support import EIGENBOOK, assert_private, free_port, serving, write_notebook


class Lab(LiveFigures, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        port, token = free_port(), secrets.token_hex()
        flags = ["--no-browser", "--ip=127.0.0.1", f"--port={port}", f"--IdentityProvider.token={token}", *LAB_FLAGS]
        cls.server = cls.enterClassContext(serving([EIGENBOOK, "lab", "lessons", "--", *flags], f"http://127.0.0.1:{port}/api"))
        cls.page = cls.enterClassContext(open_page())
        cls.page.goto(f"http://127.0.0.1:{port}/lab?token={token}")
        logo = cls.page.locator(".jp-LauncherCard[title='Go (eigenbook)'] img").first
        expect(logo).to_have_js_property("naturalWidth", 64)
        screenshot(cls.page, "launcher")

    def tearDown(self):
        screenshot(self.page, self._testMethodName)
        # A notebook that stayed open could come to the front during the next test.
        self.page.evaluate("[...jupyterapp.shell.widgets('main')].forEach(tab => tab.dispose())")

    def new_notebook(self):
        name = self._testMethodName + ".ipynb"
        write_notebook("lessons/" + name, "k := 7")
        notebook = Notebook(self.page, name)
        notebook.command("notebook:run-cell")
        return notebook

    def test_chapter_in_both_themes(self):
        notebook = Notebook(self.page, "02-pca.ipynb")
        notebook.run_all()
        expect(notebook.panel).to_contain_text("4.8427")
        assert_private(self.server)
        for theme in ["Dark", "Light"]:
            notebook.command("apputils:change-theme", theme="JupyterLab " + theme)
            expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", "JupyterLab " + theme)
            expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)
            for kind in ["table", "img"]:
                shown = notebook.panel.locator(f".jp-OutputArea-output {kind}").first
                shown.evaluate("e => e.scrollIntoView({block: 'center'})")
                expect(shown).to_be_visible()
                screenshot(self.page, f"chapter-{kind}-{theme.lower()}")

    def test_run_all_stops_at_an_error(self):
        write_notebook("lessons/error.ipynb", "undefined()", *['fmt.Println("ran")'] * 40)
        notebook = Notebook(self.page, "error.ipynb")
        notebook.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells').catch(() => {}) }")
        expect(notebook.cells.first).to_contain_text("undefined: undefined")
        expect(notebook.panel.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
        expect(notebook.panel.locator(".jp-OutputArea-output")).to_have_count(1)
        expect(notebook.cells.last.locator(".jp-InputPrompt")).to_have_text("[ ]:")

    def test_complete_and_inspect(self):
        notebook = self.new_notebook()
        cell = notebook.type("/* 主成分 😀 */ dimred.P")
        self.page.keyboard.press("Tab")
        candidate = self.page.locator(".jp-Completer-item", has_text="PCAOptions")
        expect(candidate).to_contain_text("type")
        screenshot(self.page, "completion")
        candidate.click()
        expect(cell.locator(".cm-content")).to_have_text("/* 主成分 😀 */ dimred.PCAOptions")
        notebook.type("dimred.PCA")
        self.page.keyboard.press("Shift+Tab")
        expect(self.page.locator(".jp-Tooltip")).to_contain_text("mat.Matrix")

    def test_progress_interrupt_and_restart(self):
        notebook = self.new_notebook()
        output = notebook.run('import "time"\nbar := display.Progress("fitting", 10000)\nfor range 10000 {\n\tbar.Step()\n\ttime.Sleep(100 * time.Millisecond)\n}')
        expect(output.locator("progress")).to_be_visible()
        screenshot(self.page, "progress")
        notebook.panel.get_by_role("button", name="Interrupt the kernel").click()
        expect(output).to_contain_text(re.compile("interrupt", re.I))
        expect(notebook.run("k * 6")).to_contain_text("42")

        notebook.panel.get_by_role("button", name=re.compile(r"^Restart the kernel( \(|$)")).click()
        with self.page.expect_websocket():  # JupyterLab connects anew to the restarted kernel.
            self.page.get_by_role("button", name="Confirm Kernel Restart").click()
        notebook.wait_until_idle()
        expect(notebook.run("k")).to_contain_text("undefined: k")

    def test_input(self):
        output = self.new_notebook().run('var name string\nfmt.Print("Name? ")\nfmt.Scan(&name)\nfmt.Println("hello,", name)')
        output.locator(".jp-Stdin-input").fill("世界")
        self.page.keyboard.press("Enter")
        expect(output).to_contain_text("hello, 世界")

    def test_the_server_drops_nothing(self):
        notebook = self.new_notebook()
        printed = notebook.evaluate(
            """async code => {
                const request = jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({code});
                let text = "";
                request.onIOPub = message => { text += message.content.text ?? "" };
                await request.done;
                return text;
            }""",
            'for range 4 { display.Clear(); fmt.Printf("%1000000d", 7) }',
        )
        self.assertTrue(printed == "7".rjust(1000000) * 4, printed.strip()[:500])
        notebook.wait_until_idle()

    def test_a_flood_shows_its_start_and_its_end(self):
        notebook = self.new_notebook()
        output = notebook.run('for i := 0; ; i++ { fmt.Println("line", i) }')
        expect(output).to_contain_text("too long to show")
        notebook.panel.get_by_role("button", name="Interrupt the kernel").click()
        expect(output).to_contain_text("the cell was interrupted")
        text = output.inner_text()
        self.assertTrue(text.startswith("line 0\n") and len(text) < 200_000, len(text))
        with open(re.search(r"is in (.*) \]", text)[1]) as rest:
            self.assertEqual(rest.readline(), "line 5000\n")
        expect(notebook.run("k * 6")).to_contain_text("42")


if __name__ == "__main__":
    unittest.main()
