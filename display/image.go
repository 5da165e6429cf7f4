package display

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/gif"  // for Image
	_ "image/jpeg" // for Image
	"image/png"
	"math"
	"os"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// maxImagePixels is above what cameras make.
const maxImagePixels = 200e6

func checkImageSize(width, height int) error {
	if width <= 0 || height <= 0 || float64(width)*float64(height) > maxImagePixels {
		return fmt.Errorf("the image is %d × %d; want from 1 to %.0f million pixels", width, height, maxImagePixels/1e6)
	}
	return nil
}

// imageForms shows an image pixel for pixel.
func imageForms(img image.Image) (lang.Bundle, error) {
	size := img.Bounds().Size()
	var file bytes.Buffer
	err := checkImageSize(size.X, size.Y)
	if err == nil {
		err = png.Encode(&file, img)
	}
	if err != nil {
		return nil, fmt.Errorf("display: %w", err)
	}
	return lang.Bundle{
		textForm(mimeText, fmt.Sprintf("Image: %d × %d pixels", size.X, size.Y)),
		{MIME: mimePNG, Data: file.Bytes(), Width: size.X, Height: size.Y},
	}, nil
}

// Image draws one picture: an image.Image, a PNG, JPEG or GIF file given by its
// name or its bytes, or a matrix as shades from black (least) to white.
func Image(picture any) *Figure {
	return newFigure("Image", func(f *Figure) error {
		layer := &chart.Picture{}
		var size image.Point
		if m, ok := picture.(mat.Matrix); ok {
			var err error
			if size.Y, size.X, err = dims(m); err != nil {
				return err
			}
			field, err := f.readField(m, chart.Gray)
			if err != nil {
				return err
			}
			layer.Image = field.Image
		} else {
			img, err := readImage(picture)
			if err != nil {
				return err
			}
			layer.Image, size = func() image.Image { return img }, img.Bounds().Size()
			f.summary += fmt.Sprintf(": %d × %d pixels", size.X, size.Y)
		}
		width, height := float64(size.X), float64(size.Y)
		layer.X.Max, layer.Y.Max = width, height
		zoom := max(240, min(max(width, height), 640)) / max(width, height)
		f.chart.Size = chart.Pixels(max(zoom*width, 60)+16, max(zoom*height, 60)+22)
		f.chart.Aspect, f.chart.Margin, f.chart.Legend.Hidden = chart.EqualFrame, 0, true
		f.chart.Add(layer)
		f.hideAxes()
		return nil
	})
}

// readImage returns the figure's own copy of an image.
func readImage(source any) (image.Image, error) {
	switch source := source.(type) {
	case string:
		file, err := os.ReadFile(source)
		if err != nil {
			return nil, err
		}
		return readImage(file)
	case []byte:
		config, _, err := image.DecodeConfig(bytes.NewReader(source))
		if err != nil {
			return nil, fmt.Errorf("not a PNG, JPEG or GIF file: %w", err)
		}
		if err := checkImageSize(config.Width, config.Height); err != nil {
			return nil, err
		}
		img, _, err := image.Decode(bytes.NewReader(source))
		return img, err
	case image.Image:
		if !isNil(source) {
			bounds := source.Bounds()
			if err := checkImageSize(bounds.Dx(), bounds.Dy()); err != nil {
				return nil, err
			}
			own := image.NewRGBA(bounds)
			draw.Draw(own, bounds, source, bounds.Min, draw.Src)
			return own, nil
		}
	}
	return nil, fmt.Errorf("got %s; want an image.Image, a matrix, or a file's name or bytes", describe(source))
}

// maxTiles is how many images a grid shows.
const maxTiles = 200

// Images draws each row of X as a small grey image, read line by line, that is
// width pixels wide; 0 means square. All share one scale from black to white.
// Only the first 200 rows are drawn. [Figure.Labels] adds captions, and
// [Figure.Columns] sets how many stand in a line.
func Images(X mat.Matrix, width int) *Figure {
	return newFigure("Images", func(f *Figure) error {
		rows, cols, err := dims(X)
		if err != nil {
			return err
		}
		if width, err = imageWidth(cols, width); err != nil {
			return err
		}
		shown := min(rows, maxTiles)
		if shown < rows {
			f.chart.Notes = []string{locale.Sprintf("The first %d of %d images", shown, rows)}
		}
		values := make([]float64, shown*cols)
		for i := range shown {
			mat.Row(values[i*cols:][:cols], i, X)
		}
		scale, err := f.addScale(values, chart.Gray)
		f.tiles = &chart.Tiles{Total: rows, Columns: min(shown, 10)}
		if shown > 100 {
			f.tiles.Columns = 20
		}
		for pixels := range slices.Chunk(values, cols) {
			f.tiles.Fields = append(f.tiles.Fields, chart.Field{Values: pixels, Width: width, Scale: scale})
		}
		f.chart.Size, f.chart.Legend.Hidden = f.tiles.NaturalSize(), true
		f.chart.Add(f.tiles)
		f.hideAxes()
		f.summary += fmt.Sprintf(": %d of %d × %d pixels", rows, width, cols/width)
		return err
	})
}

// imageWidth checks the width of images of cols pixels, or finds it if it is 0.
func imageWidth(cols, width int) (int, error) {
	if width == 0 {
		if width = int(math.Sqrt(float64(cols))); width*width != cols {
			return 0, fmt.Errorf("%d columns make no square image: give its width", cols)
		}
	}
	if width < 0 || cols%width != 0 {
		return 0, fmt.Errorf("%d columns do not divide into lines of %d pixels", cols, width)
	}
	return width, nil
}

func (f *Figure) captionTiles(names []string) error {
	if len(names) != f.tiles.Total {
		return errors.New(count(len(names), "name") + " for " + count(f.tiles.Total, "image"))
	}
	f.tiles.Captions = slices.Clone(names[:len(f.tiles.Fields)])
	f.chart.Size = f.tiles.NaturalSize()
	return nil
}
