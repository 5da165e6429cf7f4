package canvas

import (
	"image"
	"image/color"
	imagedraw "image/draw"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func TestBlendAgreesWithImageDraw(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	channel := func() uint8 { return []uint8{0, 255, uint8(random.Uint32())}[random.IntN(3)] }
	for range 20_000 {
		clr, cover := color.NRGBA{channel(), channel(), channel(), channel()}, channel()
		want := image.NewRGBA(image.Rect(0, 0, 1, 1))
		want.Set(0, 0, color.NRGBA{channel(), channel(), channel(), channel()})
		got, wasOpaque := [4]byte(want.Pix), want.Opaque()
		newInk(clr).blend(got[:], cover)
		imagedraw.DrawMask(want, want.Rect, image.NewUniform(clr), image.Point{}, image.NewUniform(color.Alpha{cover}), image.Point{}, imagedraw.Over)
		for i := range got {
			if math.Abs(float64(got[i])-float64(want.Pix[i])) > 2 || wasOpaque && got[3] != 255 {
				t.Fatalf("%v × %d: got %v, want %v", clr, cover, got, want.Pix)
			}
		}
	}
}

// painted returns the area and the centre of what paint draws in black on a canvas of
// 40 × 40 pixels, of which it may use the left half.
func painted(t *testing.T, paint func(*Pixels)) (area, x, y float64) {
	t.Helper()
	img, err := Drawing{vg.Point{X: 40, Y: 40}, func(c draw.Canvas) error {
		Paint(draw.Crop(c, 0, -20, 0, 0), paint)
		return nil
	}}.Image(t.Context(), 72)
	if err != nil {
		t.Fatal(err)
	}
	for i := range 40 * 40 {
		cover := 1 - float64(img.Pix[4*i])/255
		area, x, y = area+cover, x+cover*(float64(i%40)+0.5), y+cover*(39.5-float64(i/40))
	}
	return area, x / area, y / area
}

func TestMarksHaveTheirAreaAndPlace(t *testing.T) {
	black := color.NRGBA{A: 255}
	diamond := []vg.Point{{X: 3}, {Y: 3}, {X: -3}, {Y: -3}}
	for name, c := range map[string]struct {
		paint      func(*Pixels)
		area, x, y float64
	}{
		"stamp":         {func(p *Pixels) { p.NewStamp(diamond).Put(vg.Point{X: 10.4, Y: 30.7}, black) }, 18, 10.4, 30.7},
		"clipped stamp": {func(p *Pixels) { p.NewStamp(diamond).Put(vg.Point{X: 19.9, Y: 9}, black) }, 9.7, 18.9, 9},
		"flat line":     {func(p *Pixels) { p.Hairline(vg.Point{X: 2, Y: 5}, vg.Point{X: 38, Y: 23}, black) }, 18, 11, 9.5},
		"steep line":    {func(p *Pixels) { p.Hairline(vg.Point{X: 9, Y: 35}, vg.Point{X: 3, Y: 5}, black) }, 30, 6, 20},
	} {
		if area, x, y := painted(t, c.paint); math.Abs(area-c.area) > 0.3 || math.Hypot(x-c.x, y-c.y) > 0.18 {
			t.Errorf("%s: area %.2f at (%.2f, %.2f)", name, area, x, y)
		}
	}
}
