"""Controls and Explore under a real mouse. test_browser.py runs these in its JupyterLab."""

import json
import re
from pathlib import Path

from browser import Notebook, screenshot
from playwright.sync_api import expect
from support import wait_until, write_notebook

MARKUP = "<img src=x onerror=alert(1)>中间"

SLIDER = """
moons, err := datasets.Moons(200, 0, 1)
display.Interact(func(gamma float64, kind string, fail bool) (*display.Figure, error) {
	if fail {
		panic("as asked")
	}
	fmt.Println("gamma is", gamma, kind)
	fit, err := dimred.KernelPCA(moons.X, 2, &dimred.KernelPCAOptions{Kernel: dimred.RBF, Gamma: gamma})
	if err != nil {
		return nil, err
	}
	return display.Scatter(fit.Embedding, moons.Y).Size(460, 260), nil
}, display.LogSlider("γ", 0.1, 100).Start(15), display.Choice("a kind of thing", "one", "two"), display.Checkbox("fail"))
"""
ROLL = """
roll, err := datasets.SwissRoll(500, 0, 1)
display.Interact(func(k int) *display.Figure {
	graph, _ := dimred.Neighbors(roll.X, k)
	return display.Explore(roll.X, roll.T, nil).Edges(graph.Index).Title(fmt.Sprint(k, " neighbours")).Size(520, 380)
}, display.Slider("k", 2, 12))
"""
# Rows 0 and 3 lie on the left, and row 1 in the middle.
LASSO = f"""
points := mat.NewDense(5, 2, []float64{{-2, -1, 0, 0, 2, 1, -2, 1, 2, -1}})
figure := display.Explore(points, []string{{"a", "b", "a", "a", "a"}}, []string{{"v", "{MARKUP}", "x", "y", "z"}}).
	Hover(display.Table(points, nil, []string{{"<b>east</b>", "north"}}), "<b>east</b>").HoverImages(points, 2).
	NoAxes().NoLegend().Size(400, 240)
figure
"""
PAGE_CONFIG = Path.home() / ".jupyter/labconfig/page_config.json"


def drag(page, element, *shares):
    """Drag through places that are given as shares of an element's width and height."""
    element.evaluate("e => e.scrollIntoView({block: 'center'})")
    element.hover()  # waits until it has stopped moving
    box = element.bounding_box()
    for i, (x, y) in enumerate(shares):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=4 if i else 1)
        if i == 0:
            page.mouse.down()
    page.mouse.up()


def pixels(canvas):
    return canvas.evaluate("c => c.toDataURL()")


class LiveFigures:
    def reopen(self, notebook, path, disabled=()):
        notebook.command("docmanager:save")
        PAGE_CONFIG.parent.mkdir(parents=True, exist_ok=True)
        PAGE_CONFIG.write_text(json.dumps({"disabledExtensions": dict.fromkeys(disabled, True)}))
        self.page.goto(self.page.url.partition("/tree/")[0])  # a file in the address would be opened again, at any time
        PAGE_CONFIG.unlink()
        return Notebook(self.page, path)

    def use_figures(self, notebook, name, left):
        page = self.page
        slider, roll, lasso = (notebook.cells.nth(i).locator(".jp-Cell-outputArea") for i in range(3))

        picture = slider.locator("img.widget-image")
        before = picture.get_attribute("src")
        drag(page, slider.locator(".noUi-base"), (0.5, 0.5), (-0.05 if left else 1.05, 0.5))
        expect(slider).to_contain_text("gamma is 0.1 one" if left else "gamma is 100 one")
        expect(picture).not_to_have_attribute("src", before)
        screenshot(page, f"live-slider-{name}")

        canvas = roll.locator("canvas").first
        drag(page, roll.locator(".noUi-base"), (0.5, 0.5), (1.05 if left else -0.05, 0.5))
        expect(roll).to_contain_text("12 neighbours" if left else re.compile(r"(?<!1)2 neighbours"))
        before = pixels(canvas)
        drag(page, canvas, (0.5, 0.5), (0.7, 0.6))
        wait_until(lambda: pixels(canvas) != before)
        screenshot(page, f"live-roll-{name}")

        canvas = lasso.locator("canvas").first
        lasso.get_by_role("button", name="Lasso").click()
        edge, inner = (0.01, 0.3) if left else (0.99, 0.7)
        drag(page, canvas, (edge, 0.01), (inner, 0.01), (inner, 0.99), (edge, 0.99))
        expect(lasso).to_contain_text("Rows selected: 2")
        canvas.hover()
        tip = lasso.get_by_role("tooltip")
        expect(tip).to_have_text(f"{MARKUP} b <b>east</b>: 0")
        expect(tip.locator("*")).to_have_count(1)  # the row's image
        screenshot(page, f"live-lasso-{name}")
        self.rerun(notebook, 3)
        expect(notebook.cells.last).to_contain_text("[0 3]" if left else "[2 4]")

    def rerun(self, notebook, cell):
        notebook.evaluate("i => { jupyterapp.shell.currentWidget.content.activeCellIndex = i }", cell)
        notebook.command("notebook:run-cell")

    def count_widgets(self, notebook):
        return notebook.evaluate(
            """async () => {
                const reply = await jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestCommInfo({});
                return Object.keys(reply.content.comms).length;
            }"""
        )

    def test_live_figures(self):
        page, path = self.page, "live.ipynb"
        write_notebook("lessons/" + path, SLIDER.strip(), ROLL.strip(), LASSO.strip(), "figure.Selected()")
        notebook = Notebook(page, path)
        notebook.run_all()
        slider = notebook.cells.first.locator(".jp-Cell-outputArea")
        expect(slider).to_contain_text("gamma is 15 one")
        widgets = self.count_widgets(notebook)
        slider.get_by_role("checkbox").check()
        expect(slider).to_contain_text("panic: as asked")
        expect(slider.locator("img")).to_have_count(0)
        screenshot(page, "live-panic")
        slider.get_by_role("checkbox").uncheck()
        slider.get_by_role("combobox").select_option("two")
        expect(slider).to_contain_text("gamma is 15 two")
        self.rerun(notebook, 0)
        expect(slider).to_contain_text("gamma is 15 one")
        self.assertEqual(self.count_widgets(notebook), widgets)
        self.use_figures(notebook, "light", left=True)

        notebook = self.reopen(notebook, path)
        notebook.command("apputils:change-theme", theme="JupyterLab Dark")
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        expect(notebook.panel).to_contain_text("Rows selected: 2")
        self.use_figures(notebook, "reloaded-dark", left=False)
        notebook.command("apputils:change-theme", theme="JupyterLab Light")

        for name, disabled, sliders in [
            ("new-kernel", [], 0),
            ("no-anywidget", ["anywidget"], 2),
            ("no-extensions", ["anywidget", "@jupyter-widgets/jupyterlab-manager"], 0),
        ]:
            notebook.command("docmanager:save")
            notebook.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
            notebook = self.reopen(notebook, path, disabled)
            if disabled:
                notebook.run_all()
            expect(notebook.panel.locator(".jp-OutputArea img:visible")).to_have_count(3)
            expect(notebook.panel.locator(".noUi-base")).to_have_count(sliders)
            expect(notebook.panel).not_to_contain_text(re.compile("Error displaying|javascript error"))
            notebook.cells.nth(1).scroll_into_view_if_needed()
            screenshot(page, "live-" + name)
        notebook.command("docmanager:save")
        exported = notebook.evaluate("async url => (await fetch(url)).text()", f"/nbconvert/html/{path}?sanitize_html=true")
        self.assertEqual(exported.count('src="data:image/png;base64,'), 3)
        self.assertNotIn("Explorer", exported)
