package chart

import (
	"math"

	"gonum.org/v1/plot"
)

// Range is an interval of values.
type Range struct{ Min, Max float64 }

// Empty is the range that holds nothing.
var Empty = Range{math.Inf(1), math.Inf(-1)}

// RangeOf returns the range of the finite values.
func RangeOf(values []float64) Range {
	r := Empty
	for _, v := range values {
		r.Include(v)
	}
	return r
}

func rangeOf(axis plot.Axis) Range { return Range{axis.Min, axis.Max} }

// Finite reports whether v is neither NaN nor infinite.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// Include widens r to hold v, if v is finite.
func (r *Range) Include(v float64) {
	if !Finite(v) {
		return
	}
	if v < r.Min {
		r.Min = v
	}
	if v > r.Max {
		r.Max = v
	}
}

// Span is the range's length.
func (r Range) Span() float64 { return r.Max - r.Min }

// Middle is the range's centre.
func (r Range) Middle() float64 { return r.Min/2 + r.Max/2 }

// WithSpan returns the range of the given length around r's centre.
func (r Range) WithSpan(span float64) Range { return Range{r.Middle() - span/2, r.Middle() + span/2} }

// Padded adds a share of r's length at each end. A range that is empty, or whose
// ends differ only by rounding, is given some length.
func (r Range) Padded(share float64) Range {
	size := max(-r.Min, r.Max)
	switch {
	case !(r.Min <= r.Max):
		return Range{0, 1}
	case size < 1e-290:
		return Range{-1, 1}
	case r.Span() <= 1e-14*size:
		return r.WithSpan(min(size, max(2, size/1e6)))
	}
	return Range{r.Min - share*r.Span(), r.Max + share*r.Span()}
}
