package canvas

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"testing"
)

func TestPackagePNGReadsBackEveryPixel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		img := image.NewRGBA(image.Rect(0, 0, 1+random.IntN(70), 1+random.IntN(450)))
		for i := range img.Pix {
			if img.Pix[i] = byte(random.Uint32()); i%4 == 3 {
				img.Pix[i] = 0xff
			}
		}
		file, err := encodePNG(t.Context(), img, 96)
		if err != nil {
			t.Fatal(err)
		}
		read, err := png.Decode(bytes.NewReader(file))
		if err != nil || read.Bounds() != img.Rect || !bytes.Equal(read.(*image.RGBA).Pix, img.Pix) {
			t.Fatal(img.Rect, err)
		}
	}
}
