package display

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"html"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

const markup = `</script><img src=x onerror="document.title='ran'"> $a$ & <!--`

type markupTable struct{}

func (markupTable) Tables() []labeled.Table {
	return []labeled.Table{{Title: markup, Notes: []string{markup}, Rows: 1, Cols: 1, RowNames: []string{markup}, ColumnNames: []string{markup},
		Cell: func(int, int) labeled.Cell { return labeled.Text(markup) }}}
}

// inBrowser opens a page of the values in headless Chromium, runs a script from
// testdata in it, and returns what the script reports.
func inBrowser(t *testing.T, script string, values ...any) map[string]any {
	t.Helper()
	browser, err := exec.LookPath("chromium")
	if err != nil || testing.Short() {
		t.Skip("needs Chromium and a few seconds")
	}
	source, err := os.ReadFile(filepath.Join("testdata", script))
	if err != nil {
		t.Fatal(err)
	}
	page := `<!DOCTYPE html><meta charset="utf-8"><body style="background:#111;color:rgb(238,238,238)">`
	for _, v := range values {
		if f, ok := v.(*Figure); ok {
			saved, err := f.webPage(t.Context())
			if err != nil || bytes.Contains(saved, []byte("://")) {
				t.Fatal("the page is not self-contained:", err)
			}
			page += string(saved)
		} else {
			page += form(render(t, v), mimeHTML)
		}
	}
	page += fmt.Sprintf(`<script>onload = async () => { document.body.dataset.report = JSON.stringify(await (async () => {%s})().catch(e => ({error: e.stack}))) }</script>`, source)
	dir := t.TempDir()
	path := filepath.Join(dir, "page.html")
	if err := os.WriteFile(path, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, browser, "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir="+dir, "--window-size=1200,900", "--virtual-time-budget=5000",
		"--dump-dom", "file://"+path).Output()
	match := regexp.MustCompile(`data-report="([^"]*)"`).FindSubmatch(dom)
	if err != nil || match == nil {
		t.Fatalf("%v: %.500s", err, dom)
	}
	var report map[string]any
	if err := json.Unmarshal([]byte(html.UnescapeString(string(match[1]))), &report); err != nil {
		t.Fatal(err)
	}
	return report
}

func TestExploreAndTablesInABrowser(t *testing.T) {
	points := xy(0, 0, 1, 0, 4, 3)
	report := inBrowser(t, "explore.js",
		Explore(points, []string{"a", markup, "a"}, []string{"first", markup, "third"}).Title(markup),
		Explore(points, []float64{1, 2.5, math.NaN()}, nil).Hover(Table(xy(1, 20240131, 1.0/3, 0.25, 5, 6), nil, []string{"p", "q"})).HoverImages(points, 2),
		Explore(mat.NewDense(3, 3, []float64{-1, 0, 0, 0, 0, 0, 1, 0, 0}), []string{"a", "b", "c"}, nil).View(-90, 0).NoAxes(),
		markupTable{})
	for key, want := range map[string]any{
		"error":        nil,
		"explorers":    3.0,
		"strayImages":  0.0,
		"markupRan":    false,
		"hover":        markup + "\n" + markup + "\n(1, 0)",
		"hoverNothing": "",
		"hiddenPixels": 0.0,
		"hiddenHover":  "",
		"shownAgain":   true,
		"zoomed":       true,
		"panned":       30.0,
		"reset":        true,
		"hoverValue":   "row 1\n2.5\np: 0.333333\nq: 0.25",
		"hoverImage":   "64,0",
		"resetShows":   true,
		"lasso":        "Rows selected: 1",
		"narrowPlot":   288.0,
		"turned":       true,
		"ticks":        "−2×10⁹ 0 2×10⁹ 4×10⁹|1000000.1 1000000.2",
		"tableColor":   "rgb(238, 238, 238)",
		"tableText":    markup[:59] + "…",
	} {
		if report[key] != want {
			t.Errorf("%s is %#v, want %#v", key, report[key], want)
		}
	}
}
