package datasets

import (
	"bytes"
	_ "embed"
	"image/png"

	"gonum.org/v1/gonum/mat"
)

//go:embed data/portrait.png
var portraitPNG []byte

// Portrait returns a photograph of Grace Hopper as a 300×256 matrix of grey
// levels, from 0 (black) to 1 (white). It was taken for the United States Navy,
// and is in the public domain.
func Portrait() *mat.Dense {
	picture, err := png.Decode(bytes.NewReader(portraitPNG))
	if err != nil {
		panic("datasets: the embedded portrait is damaged: " + err.Error())
	}
	size := picture.Bounds().Size()
	levels := mat.NewDense(size.Y, size.X, nil)
	levels.Apply(func(y, x int, _ float64) float64 {
		grey, _, _, white := picture.At(x, y).RGBA()
		return float64(grey) / float64(white)
	}, levels)
	return levels
}
