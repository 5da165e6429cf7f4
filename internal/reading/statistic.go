package reading

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// statistic is what a summary row can claim of the rows that it sums up.
type statistic struct {
	labels string
	// of returns each value that goes by the name. Totals and means have none, as running sums give them.
	of func(values []float64) []float64
}

var (
	total = &statistic{labels: "total,totals,grand total,subtotal,sub-total,sum,overall,all,summe,gesamt,insgesamt,gesamtergebnis,totale,totaal,suma,итого,всего," +
		"合计,合計,总计,總計,共计,小计,小計,总和,总分,总数,汇总,全国,全國,全省,全市,全区,全县,합계"}
	mean       = &statistic{labels: "mean,means,average,averages,avg,grand average,mittelwert,moyenne,media,promedio,среднее,平均,平均值,平均数,平均分,均值,全国平均"}
	statistics = []*statistic{total, mean,
		{"sd,s.d,std,stdev,std dev,std. dev,st. dev,std. deviation,standard deviation,标准差", func(v []float64) []float64 {
			return []float64{stat.StdDev(v, nil), stat.PopStdDev(v, nil)}
		}},
		{"se,sem,std. error,standard error,标准误", func(v []float64) []float64 { return []float64{stat.StdErr(stat.StdDev(v, nil), float64(len(v)))} }},
		{"var,variance,方差", func(v []float64) []float64 { return []float64{stat.Variance(v, nil), stat.PopVariance(v, nil)} }},
		{"median,中位数", func(v []float64) []float64 {
			slices.Sort(v)
			return []float64{(v[(len(v)-1)/2] + v[len(v)/2]) / 2}
		}},
		{"max,maximum,highest,最大,最大值,最高,最高分", func(v []float64) []float64 { return []float64{floats.Max(v)} }},
		{"min,minimum,lowest,最小,最小值,最低,最低分", func(v []float64) []float64 { return []float64{floats.Min(v)} }},
		{"range,极差", func(v []float64) []float64 { return []float64{floats.Max(v) - floats.Min(v)} }},
		{"n,count,计数,人数,样本数", func(v []float64) []float64 { return []float64{float64(len(v))} }},
	}
)

var statisticByLabel = func() map[string]*statistic {
	byLabel := make(map[string]*statistic)
	for _, s := range statistics {
		for label := range strings.SplitSeq(strings.ReplaceAll(s.labels, " ", ""), ",") {
			byLabel[label] = s
		}
	}
	return byLabel
}()

// label is what a cell suggests that its row is. It proves nothing.
type label struct {
	statistic *statistic
	loose     bool // the word is only a part of it, as in "North Total" and "Total Recall"
}

const certainLabel = 2

// likelihood orders labels by how rarely a sample has them, up to certainLabel.
func (l label) likelihood() int {
	switch {
	case l.statistic == total && !l.loose:
		return certainLabel
	case l.statistic == total || l.statistic == mean && !l.loose:
		return 1
	}
	return 0
}

// labelStarts marks the first two bytes of each label.
var labelStarts = func() (starts [1 << 16]bool) {
	for label := range statisticByLabel {
		starts[startOf(label+" ")], starts[startOf(strings.ToUpper(label)+" ")] = true, true
	}
	return starts
}()

func startOf(word string) uint16 { return uint16(word[0]|0x20)<<8 | uint16(word[1]|0x20) }

// mayBeLabel is a quick test that spares most names the work of labelOf.
func mayBeLabel(cell string) bool {
	if len(cell) < 4 || len(cell) > 60 {
		return cell != "" && len(cell) < 4
	}
	startsAt := func(at int) bool { return labelStarts[startOf(cell[max(0, min(at, len(cell)-2)):])] }
	return startsAt(0) || startsAt(strings.LastIndexByte(cell, ' ')+1) || cell[len(cell)-1] >= utf8.RuneSelf && startsAt(len(cell)-chineseWord)
}

// chineseWord is the size in bytes of a word of two characters.
const chineseWord = 6

func labelOf(cell string) label {
	if !mayBeLabel(cell) {
		return label{}
	}
	cell = strings.ToLower(cell)
	if at := strings.IndexAny(cell, "(（"); at > 0 {
		cell = cell[:at]
	}
	words := strings.FieldsFunc(strings.TrimRight(cell, ":：.* "), unicode.IsSpace)
	joined := strings.Join(words, "")
	if s := statisticByLabel[joined]; s != nil || joined == "" {
		return label{statistic: s}
	}
	for _, word := range []string{words[0], words[len(words)-1], joined[max(0, len(joined)-chineseWord):]} {
		if s := statisticByLabel[word]; (s == total || s == mean) && word != "all" {
			return label{s, true}
		}
	}
	return label{}
}

// digitsOf returns how many significant digits v has, and the size of its last
// decimal place, which is 1 for a whole number.
func digitsOf(v float64) (digits int, place float64) {
	if v == 0 || math.IsInf(v, 0) {
		return 0, 1
	}
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'e', 12, 64), "e")
	exponent, _ := strconv.Atoi(power)
	digits = len(strings.TrimRight(mantissa, "0")) - len(".")
	return digits, math.Pow10(min(0, exponent+1-digits))
}

// roundsTo reports whether a figure is the value, as far as its own digits go.
// Nobody would round 2.4 to 2 in a summary.
func roundsTo(value, figure float64) bool {
	if math.Abs(value-figure) > 0.51+1e-9*math.Abs(figure) {
		return false
	}
	_, place := digitsOf(figure)
	if place == 1 {
		place = min(1, max(math.Abs(figure)/20, 1e-9))
	}
	return math.Abs(value-figure) <= 0.5001*place+1e-9*math.Abs(figure)
}

// addsUp reports whether a figure is the sum of n values, which may each have been rounded.
func addsUp(sum, figure float64, n int) bool {
	gap, size := math.Abs(sum-figure), math.Abs(figure)
	if !(gap <= 0.002*size) {
		return false
	}
	_, place := digitsOf(figure)
	return gap <= 0.5001*place*float64(n)+1e-9*size
}
