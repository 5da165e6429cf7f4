package display

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Predictor is a classifier: it gives a class to each row of X.
type Predictor interface {
	Predict(X mat.Matrix) ([]int, error)
}

// Regions shades the plane by the class that a classifier predicts there, and
// draws the points on top by their true classes y. The points must have two
// columns, like those that the classifier was trained on.
func Regions(classifier Predictor, points mat.Matrix, y labeled.Labels) *Figure {
	return RegionsContext(context.Background(), classifier, points, y)
}

// RegionsContext is [Regions], given up if the context is cancelled.
func RegionsContext(ctx context.Context, classifier Predictor, points mat.Matrix, y labeled.Labels) *Figure {
	return newFigure("Regions", func(f *Figure) error {
		if isNil(classifier) {
			return errors.New("the classifier is nil: check the error of the call that made it")
		}
		if _, cols, err := dims(points); err == nil && cols != 2 {
			return fmt.Errorf("the points have %s: reduce them to 2, and train the classifier on those", count(cols, "column"))
		}
		if err := f.scatter(points, y); err != nil {
			return err
		}
		if labeled.None(y) || f.points.Values != nil {
			return errors.New("the true classes are nil or not classes; want a []int or a []string")
		}
		plane := classPlane{classifier: classifier, entries: f.entriesBeside(y), x: chart.RangeOf(f.points.X).Padded(0.1), y: chart.RangeOf(f.points.Y).Padded(0.1)}
		if f.chart.Aspect == chart.EqualRanges {
			f.chart.Aspect = chart.EqualFrame
			plane.x, plane.y = plane.x.WithSpan(max(plane.x.Span(), plane.y.Span())), plane.y.WithSpan(max(plane.y.Span(), 0.6*plane.x.Span()))
		}
		classes, err := plane.classify(ctx)
		if err != nil {
			return err
		}
		shading := func() image.Image { return f.shade(classes) } // when drawn, as Colors may come first
		f.chart.Margin, f.points.Outlined = 0, true
		f.putUnderPoints(&chart.Picture{X: plane.x, Y: plane.y, Image: shading})
		if f.chart.Aspect == chart.EqualFrame {
			f.suitSizeToRanges()
		}
		return nil
	})
}

// entriesBeside returns a function that gives each prediction's entry in the
// legend of the true classes y. A class that no point has joins the legend.
func (f *Figure) entriesBeside(y labeled.Labels) func(predicted []int) ([]int, error) {
	entryOfRow, _, _ := labeled.Encode(y) // Align reports the error
	joined := map[string]int{}
	return func(predicted []int) ([]int, error) {
		ofY, entries, classes, err := labeled.Align(y, predicted)
		if err != nil {
			return nil, err
		}
		entryOf := slices.Repeat([]int{-1}, classes.Len())
		for row, class := range ofY {
			entryOf[class] = entryOfRow[row]
		}
		for i, class := range entries {
			if entryOf[class] < 0 {
				name := classes.Name(class)
				if joined[name] == 0 {
					if joined[name] = len(f.chart.Legend.Entries); joined[name] == maxClasses {
						return nil, fmt.Errorf("the classifier predicts more than %d classes", maxClasses)
					}
					if f.addEntry(name, chart.MarkerKey); f.classes != nil {
						f.classes = append(f.classes, predicted[i])
					}
				}
				entryOf[class] = joined[name]
			}
			entries[i] = entryOf[class]
		}
		return entries, nil
	}
}

// shade tints each pixel by its entry in the legend.
func (f *Figure) shade(entries []int) image.Image {
	img := image.NewRGBA(image.Rect(0, 0, planePixels, planePixels))
	var tint color.RGBA
	for i, entry := range entries {
		if i == 0 || entry != entries[i-1] {
			tint = color.RGBA(f.chart.Legend.Entries[entry].Style.Tint())
		}
		img.SetRGBA(i%planePixels, i/planePixels, tint)
	}
	return img
}

// The plane is first sampled at the corners of blocks, and then pixel by pixel
// only in the blocks that a boundary crosses.
const (
	planeBlocks = 150
	blockPixels = 6
	planePixels = planeBlocks * blockPixels
)

type classPlane struct {
	classifier Predictor
	entries    func(predicted []int) ([]int, error)
	x, y       chart.Range
}

// classify returns the legend's entry for each pixel, row by row from the top.
func (p classPlane) classify(ctx context.Context) ([]int, error) {
	const side = planeBlocks + 1
	corners := make([]image.Point, side*side)
	for i := range corners {
		corners[i] = image.Pt(i%side, i/side).Mul(blockPixels)
	}
	coarse, err := p.predict(ctx, corners)
	if err != nil {
		return nil, err
	}
	classes := make([]int, planePixels*planePixels)
	var unsure []image.Point
	for i := range classes {
		pixel := image.Pt(i%planePixels, i/planePixels)
		at := coarse[pixel.Y/blockPixels*side+pixel.X/blockPixels:]
		if classes[i] = at[0]; at[1] != at[0] || at[side] != at[0] || at[side+1] != at[0] {
			unsure = append(unsure, pixel)
		}
	}
	fine, err := p.predict(ctx, unsure)
	for i, class := range fine {
		classes[unsure[i].Y*planePixels+unsure[i].X] = class
	}
	return classes, err
}

func (p classPlane) predict(ctx context.Context, pixels []image.Point) (classes []int, err error) {
	const batch = 8192
	for part := range slices.Chunk(pixels, batch) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		X := mat.NewDense(len(part), 2, nil)
		for i, pixel := range part {
			X.Set(i, 0, p.x.Min+p.x.Span()*(float64(pixel.X)+0.5)/planePixels)
			X.Set(i, 1, p.y.Max-p.y.Span()*(float64(pixel.Y)+0.5)/planePixels)
		}
		var predicted []int
		if twin, ok := p.classifier.(interface {
			PredictContext(context.Context, mat.Matrix) ([]int, error)
		}); ok {
			predicted, err = twin.PredictContext(ctx, X)
		} else {
			predicted, err = p.classifier.Predict(X)
		}
		if err != nil {
			return nil, err
		}
		if len(predicted) != len(part) {
			return nil, fmt.Errorf("the classifier gave %s for %s", count(len(predicted), "class"), count(len(part), "row"))
		}
		if predicted, err = p.entries(predicted); err != nil {
			return nil, err
		}
		classes = append(classes, predicted...)
	}
	return classes, nil
}
