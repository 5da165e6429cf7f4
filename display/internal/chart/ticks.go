package chart

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// tickSpacing is the least distance between an axis's numbers.
const tickSpacing vg.Length = 32

// fitLabels gives axis as much of the original's name, and as many of its ticks,
// as fit its length. room is for a name across the axis. It returns the step from
// one name that is shown to the next.
func fitLabels(axis *plot.Axis, original plot.Axis, length, room vg.Length, horizontal bool) (step int) {
	axis.Label.Text = shorten(original.Label.TextStyle, original.Label.Text, length)
	axis.Tick.Label = original.Tick.Label
	switch marker := original.Tick.Marker.(type) {
	case Numbers:
		marker.log = isLog(*axis)
		marker.most = float64(length / tickSpacing)
		if horizontal {
			fit := float64(length / (widest(axis.Tick.Label, marker.Ticks(axis.Min, axis.Max)) + 9))
			if span := axis.Max - axis.Min; marker.Whole && span <= fit {
				marker.most = span // a short count shows every number
			}
			marker.most = min(marker.most, fit)
		}
		axis.Tick.Marker = plot.ConstantTicks(marker.Ticks(axis.Min, axis.Max))
	case Names:
		axis.Tick.Marker, step = marker.fit(axis, length, room, horizontal)
	}
	return step
}

func widest(style draw.TextStyle, ticks []plot.Tick) (width vg.Length) {
	for _, tick := range ticks {
		width = max(width, style.Width(tick.Label))
	}
	return width
}

// Numbers puts ticks at round numbers.
type Numbers struct {
	Whole   bool // none between the integers
	Percent bool // 0.5 reads 50%
	log     bool
	most    float64 // intervals; zero means a usual number
}

// Ticks implements plot.Ticker.
func (n Numbers) Ticks(lo, hi float64) []plot.Tick {
	if n.most == 0 {
		n.most = 7
	}
	if n.log && hi/lo > 10 {
		return n.logTicks(lo, hi)
	}
	step := RoundStep((hi - lo) / min(max(n.most, 3), 25))
	if math.Floor(hi/step) <= math.Ceil(lo/step) { // one number gives no scale
		step = RoundStep(step / 2.6)
	}
	if n.Whole {
		step = max(step, 1)
	}
	var ticks []plot.Tick
	first := math.Ceil(lo/step - 1e-9)
	for i := 0.0; i < 30 && (first+i)*step <= hi+step*1e-9; i++ {
		value := (first + i) * step
		ticks = append(ticks, plot.Tick{Value: max(lo, min(value, hi)), Label: n.label(value, step, max(-lo, hi))})
	}
	return ticks
}

// RoundStep returns the least of 1, 2 or 5 times a power of ten that reaches step.
func RoundStep(step float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(step)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= step*(1-1e-9) {
			return factor * power
		}
	}
	return 10 * power
}

func (n Numbers) label(value, step, largest float64) string {
	suffix := ""
	if n.Percent {
		value, step, largest, suffix = 100*value, 100*step, 100*largest, "%"
	}
	exponent := func(x float64) int { return int(math.Floor(math.Log10(x) + 1e-9)) }
	if step < 1e6 && largest >= 1e-3 {
		return withMinus(strconv.FormatFloat(value, 'f', max(0, -exponent(step)), 64)) + suffix
	}
	if value == 0 {
		return "0" + suffix
	}
	digits, power, _ := strings.Cut(strconv.FormatFloat(value, 'e', max(0, exponent(math.Abs(value))-exponent(step)), 64), "e")
	e, _ := strconv.Atoi(power)
	return withMinus(digits) + "×" + powerOfTen(e) + suffix
}

func withMinus(number string) string { return strings.Replace(number, "-", "−", 1) }

func powerOfTen(exponent int) string {
	return "10" + strings.Map(func(r rune) rune {
		if r == '-' {
			return '⁻'
		}
		return []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[r-'0']
	}, strconv.Itoa(exponent))
}

// logTicks labels 1, 2 and 5 in each decade where there is room, and otherwise
// powers of ten.
func (n Numbers) logTicks(lo, hi float64) (ticks []plot.Tick) {
	from, to := math.Log10(lo), math.Log10(hi)
	if to-from > max(2, n.most/2.5) {
		for _, tick := range (Numbers{Whole: true, most: n.most}).Ticks(from, to) {
			exponent := int(math.Round(tick.Value))
			ticks = append(ticks, plot.Tick{Value: math.Pow10(exponent), Label: powerOfTen(exponent)})
		}
		return ticks
	}
	for exponent := int(math.Floor(from)); exponent <= int(to); exponent++ {
		for _, factor := range []float64{1, 2, 5} {
			if value := factor * math.Pow10(exponent); lo <= value && value <= hi {
				ticks = append(ticks, plot.Tick{Value: value, Label: n.label(value, value, value)})
			}
		}
	}
	return ticks
}

// LogScale is gonum's, except that a value that is not positive lies far off
// the axis instead of causing a panic.
type LogScale struct{}

// Normalize implements plot.Normalizer.
func (LogScale) Normalize(lo, hi, x float64) float64 {
	if x <= 0 {
		return -1e3
	}
	return plot.LogScale{}.Normalize(lo, hi, x)
}

func isLog(axis plot.Axis) bool {
	switch axis.Scale.(type) {
	case LogScale, plot.LogScale:
		return true
	}
	return false
}
