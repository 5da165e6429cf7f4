package display

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

func sceneOf(t *testing.T, f *Figure) (*lang.Scene, chart.Description) {
	t.Helper()
	bundle := render(t, f)
	if len(bundle) != 2 || bundle[1].MIME != mimePNG {
		t.Fatalf("want text and a picture, which every export shows; got %d forms", len(bundle))
	}
	var d chart.Description
	if err := json.Unmarshal(bundle[1].Scene.Description, &d); err != nil {
		t.Fatal(err)
	}
	return bundle[1].Scene, d
}

func TestExploreDescribesItsPicture(t *testing.T) {
	points := xy(0, 0, 1, math.NaN(), 2, 3)
	_, d := sceneOf(t, Explore(points, []float64{1, math.Inf(1), 2}, nil))
	if d.Notes != "Not drawn: 1 row with NaN or Inf" || d.Bare || d.Radius != 0 || d.Aspect != "ranges" {
		t.Errorf("%+v", d)
	}
	_, d = sceneOf(t, Explore(points, nil, nil).XRange(-1, 9).YRange(2, 4).NoAxes().PointSize(12).Footnote("mine").HLine(3).Highlight(2).Note(1, 3, "here"))
	if d.Axes[0].Range != (chart.Range{Min: -1, Max: 9}) || d.Axes[1].Range != (chart.Range{Min: 2, Max: 4}) || d.Aspect != "frame" ||
		!d.Bare || d.Radius != 6 || d.Notes != "mine" || len(d.Guides) != 1 || len(d.Rings) != 1 || d.Labels[0].At != 3 {
		t.Errorf("%+v", d)
	}
	scene, d := sceneOf(t, Explore(mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6}), nil, nil).View(10, 20).Edges([][]int{{1}, {0}}))
	if z := math.Float64frombits(binary.LittleEndian.Uint64(scene.Arrays["z"][8:])); z != 6 || d.Azimuth != 10 || len(scene.Arrays["edges"]) != 8 {
		t.Errorf("%v, %+v", z, d)
	}
	if _, d = sceneOf(t, Explore(mat.NewDense(1, 5, nil), nil, nil)); len(d.Axes) != 2 || !strings.Contains(d.Notes, "first 2 of 5 columns") {
		t.Errorf("%+v", d)
	}
}

func TestSelectedReadsTheLasso(t *testing.T) {
	f := Explore(mat.NewDense(10, 2, nil), nil, nil)
	scene, _ := sceneOf(t, f)
	if f.Selected() != nil || Scatter(xy(0, 0), nil).Selected() != nil || Explore(nil, nil, nil).Selected() != nil {
		t.Error("rows are selected from the start")
	}
	scene.Select([]byte{0b1000_0001, 0b1111_1110})
	if got := f.Selected(); !slices.Equal(got, []int{0, 7, 9}) {
		t.Error(got)
	}
}

func TestHoverMistakes(t *testing.T) {
	points := xy(0, 0, 1, 1)
	for want, f := range map[string]*Figure{
		"only Explore":         Scatter(points, nil).Hover(points),
		"1 row for 2 points":   Explore(points, nil, nil).Hover(xy(0, 0)),
		`no column "z"`:        Explore(points, nil, nil).Hover(Table(points, nil, []string{"x", "y"}), "z"),
		"want a frame":         Explore(points, nil, nil).Hover("x"),
		"21 columns":           Explore(points, nil, nil).Hover(mat.NewDense(2, 21, nil)),
		"make no square image": Explore(points, nil, nil).HoverImages(points, 0),
	} {
		if err := f.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
