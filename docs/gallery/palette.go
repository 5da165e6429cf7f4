package main

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"

	"slices"
)

// withPalette reduces a picture to 128 of its own colours, which makes the file
// a third of the size. Each next colour is the one worst served by those before.
func withPalette(img image.Image) *image.Paletted {
	const size = 128
	type candidate struct {
		color.RGBA
		pixels, distance float64
	}
	var candidates []candidate
	index, bounds := map[color.RGBA]int{}, img.Bounds()
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			c := color.RGBAModel.Convert(img.At(x, y)).(color.RGBA)
			if _, seen := index[c]; !seen {
				index[c], candidates = len(candidates), append(candidates, candidate{RGBA: c, distance: 1e6})
			}
			candidates[index[c]].pixels++
		}
	}
	var palette color.Palette
	for range min(size, len(candidates)) {
		next := slices.MaxFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.pixels*a.distance, b.pixels*b.distance) })
		palette = append(palette, next.RGBA)
		for i, c := range candidates {
			r, g, b := float64(c.R)-float64(next.R), float64(c.G)-float64(next.G), float64(c.B)-float64(next.B)
			candidates[i].distance = min(c.distance, r*r+g*g+b*b)
		}
	}
	reduced := image.NewPaletted(bounds, palette)
	draw.Draw(reduced, bounds, img, bounds.Min, draw.Src)
	return reduced
}
