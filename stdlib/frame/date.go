package frame

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// DateOrder says whether 01/02/2024 is in February or in January.
type DateOrder int

// The choices of [Options.Dates].
const (
	DetectDates DateOrder = iota // judge by the column, and leave it as written if both fit
	DayFirst                     // 31/01/2024
	MonthFirst                   // 01/31/2024
)

// dateLayouts lists spellings of a date that mean one thing, then those that
// depend on the order.
var dateLayouts = [...][]string{
	DetectDates: withClocks("2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日", "2 Jan 2006", "2-Jan-2006", "2-Jan-06", "2 January 2006", "Jan 2, 2006", "January 2, 2006", "2.1.2006"),
	DayFirst:    withClocks("2/1/2006", "2-1-2006", "2/1/06"),
	MonthFirst:  withClocks("1/2/2006", "1-2-2006", "1/2/06"),
}

func withClocks(dates ...string) (layouts []string) {
	for _, clock := range []string{"", " 15:04:05", " 15:04", "T15:04:05", " 3:04:05 PM", " 3:04 PM"} {
		for _, date := range dates {
			layouts = append(layouts, date+clock)
		}
	}
	return layouts
}

// mayBeDate is a quick test that spares most text the trial of every layout.
func mayBeDate(cell string) bool {
	digits := 0
	for i := range min(len(cell), 40) {
		if cell[i]-'0' <= 9 {
			digits++
		}
	}
	return digits >= 3 && len(cell) >= 6 && len(cell) <= 40
}

func isISODate(cell string) bool {
	return len(cell) == len(time.DateOnly) && cell[4] == '-' && cell[7] == '-' && allDigits(cell[:4])
}

func isDate(cell string) bool {
	fits := func(order DateOrder) bool { return readDates(context.Background(), []string{cell}, order) != nil }
	return mayBeDate(cell) && (fits(DayFirst) || fits(MonthFirst))
}

// readDates returns the cells in ISO form, or nil unless every one is a date
// or empty. If one has a time of day, all get one.
func readDates(ctx context.Context, cells []string, order DateOrder) []string {
	var layouts []string
	var times []time.Time
	format := time.DateOnly
	for _, cell := range untilDone(ctx, cells) {
		var t time.Time
		if cell != "" {
			if !mayBeDate(cell) {
				return nil
			}
			if layouts == nil {
				layouts = slices.Concat(dateLayouts[DetectDates], dateLayouts[order])
			}
			fits := slices.IndexFunc(layouts, func(layout string) bool {
				var err error
				t, err = time.Parse(layout, cell)
				return err == nil
			})
			if fits < 0 {
				return nil
			}
			layouts[0], layouts[fits] = layouts[fits], layouts[0] // the next cell is likely the same
			if !t.Equal(t.Truncate(24 * time.Hour)) {
				format = dateAndTime
			}
		}
		times = append(times, t)
	}
	dates := make([]string, len(cells))
	for i, t := range times {
		if cells[i] != "" {
			dates[i] = t.Format(format)
		}
	}
	return dates
}

const dateAndTime = "2006-01-02 15:04:05.999999999"

// normalizeDates rewrites a column of dates in ISO form, which sorts in order.
func (c *column) normalizeDates(ctx context.Context, order DateOrder) {
	if all(c.text, func(cell string) bool { return cell == "" || isISODate(cell) }) {
		return
	}
	if order != DetectDates {
		if dates := readDates(ctx, c.text, order); dates != nil {
			c.text = dates
		}
		return
	}
	dayFirst := readDates(ctx, c.text, DayFirst)
	if dayFirst != nil && slices.Equal(dayFirst, c.text) {
		return
	}
	switch monthFirst := readDates(ctx, c.text, MonthFirst); {
	case dayFirst == nil && monthFirst == nil:
	case dayFirst == nil:
		c.text = monthFirst
	case monthFirst == nil || slices.Equal(dayFirst, monthFirst):
		c.text = dayFirst
	default:
		row := 0
		for dayFirst[row] == monthFirst[row] {
			row++
		}
		c.unordered = fmt.Sprintf("the dates in column %q are left as written, since %s could be %s or %s; set the Dates option to frame.DayFirst or frame.MonthFirst", c.name, c.text[row], dayFirst[row], monthFirst[row])
	}
}

var dateName = regexp.MustCompile(`(?i)(^|[ _.])(date|datum|fecha)$|日期$`)

// serialDates returns the dates in a column that is named as one of dates but
// has lost its format, leaving days counted from 1900. Otherwise it returns nil.
func (c column) serialDates() []string {
	const from1954, to2064 = 20_000, 60_000
	if c.text != nil || !dateName.MatchString(c.name) || len(presentNumbers(c)) == 0 {
		return nil
	}
	dates := make([]string, len(c.numbers))
	for i, v := range c.numbers {
		if v < from1954 || v > to2064 {
			return nil
		}
		if !math.IsNaN(v) {
			dates[i] = serialDate(v, false)
		}
	}
	return dates
}

// serialDate spells a spreadsheet's count of days as a date, a time, or both.
func serialDate(days float64, from1904 bool) string {
	if days >= 0 && days < 1 {
		return time.Time{}.Add(time.Duration(days * float64(24*time.Hour)).Round(time.Millisecond)).Format("15:04:05.999")
	}
	t, err := excelize.ExcelDateToTime(days, from1904)
	if err != nil {
		return formatNumber(days)
	}
	return strings.TrimSuffix(t.Format(dateAndTime), " 00:00:00")
}
