package widget

import (
	"fmt"
	"math"
	"testing"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

func TestValuesLoseTheSlidersRounding(t *testing.T) {
	linear := lang.Control{Kind: lang.Slider, Min: -0.3, Max: 1, Step: 0.1}
	log := lang.Control{Kind: lang.LogSlider, Min: 0.1234, Max: 300, Value: 1.2345}
	for _, c := range []struct {
		control    lang.Control
		sent, want float64
	}{
		{linear, 0.30000000000000004, 0.3}, {linear, 5.5e-17, 0}, {linear, 1.0000000000000002, 1},
		{log, 14.837261, 14.8}, {log, math.Pow(10, math.Log10(1.2345)), 1.2345}, {log, 0.12339999999999997, 0.1234}, {log, 300.0000000000001, 300},
	} {
		if got, ok := readValue(c.control, fmt.Append(nil, c.sent)); !ok || got != c.want {
			t.Errorf("%v became %v, %v", c.sent, got, ok)
		}
	}
}
