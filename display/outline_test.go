package display

import (
	"image/color"
	"testing"
)

// Without axes, nothing else shows where one panel ends and the next begins.
func TestPanelsWithoutAxesAreOutlined(t *testing.T) {
	cloud := func() *Figure { return Scatter(xy(0, 0, 1, 1), nil).NoAxes() }
	linesCrossed := func(f *Figure) (lines int) {
		img := picture(t, f)
		inked := func(x int) bool { return img.RGBAAt(x, img.Rect.Dy()/2) != color.RGBA{255, 255, 255, 255} }
		for x := 1; x < img.Rect.Dx()-1; x++ {
			if inked(x) && !inked(x-1) {
				lines++
			}
		}
		return lines
	}
	if alone, two := linesCrossed(cloud()), linesCrossed(Panels(cloud(), cloud())); alone != 0 || two != 4 {
		t.Errorf("a line across one figure meets %d edges, and across two panels %d; want 0 and 4", alone, two)
	}
}
