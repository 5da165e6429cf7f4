package display

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

const markup = `</script><img src=x onerror="document.title='ran'"> $a$ & <!--`

func TestExploreIsSelfContainedAndHasAPicture(t *testing.T) {
	bundle := render(t, Explore(xy(0, 0, 1, math.NaN()), []float64{1, math.Inf(1)}, nil))
	page := form(bundle, mimeHTML)
	if form(bundle, mimePNG) == "" || !strings.Contains(page, `src="data:image/png;base64,`) || strings.Contains(page, "://") {
		t.Errorf("%.300s", page)
	}
}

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
		page += form(render(t, v), mimeHTML)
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
		Explore(points, []float64{1, 2.5, math.NaN()}, nil), markupTable{})
	for key, want := range map[string]any{
		"error":        nil,
		"explorers":    2.0,
		"strayImages":  0.0,
		"title":        "",
		"hover":        markup + "\n" + markup + "\n(1, 0)",
		"hoverNothing": "",
		"hiddenPixels": 0.0,
		"hiddenHover":  "",
		"shownAgain":   true,
		"zoomed":       true,
		"panned":       30.0,
		"reset":        true,
		"hoverValue":   "row 1\n2.5\n(1, 0)",
		"tableColor":   "rgb(238, 238, 238)",
		"tableText":    markup[:59] + "…",
	} {
		if report[key] != want {
			t.Errorf("%s is %#v, want %#v", key, report[key], want)
		}
	}
}
