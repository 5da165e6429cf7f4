package reading

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/eigenbook/eigenbook/internal/column"
)

// DateOrder says whether 01/02/2024 is in February or in January.
type DateOrder int

// The orders, numbered as in package frame.
const (
	DetectDates DateOrder = iota // judge by the column, and leave it as written if both fit
	DayFirst                     // 31/01/2024
	MonthFirst                   // 01/31/2024
)

// dateLayouts lists spellings of a date that mean one thing, then those that
// depend on the order.
var dateLayouts = [...][]string{
	DetectDates: withClocks("2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日", "2 Jan 2006", "2-Jan-2006", "2-Jan-06", "2 Jan 06", "2 January 2006", "Jan 2, 2006", "January 2, 2006", "2.1.2006"),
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
	return digits >= 3 && len(cell) >= 6 && len(cell) <= 40 && (cell[0]-'0' <= 9 || strings.Contains(cell, ", "))
}

func isISODate(cell string) bool {
	return len(cell) == len(time.DateOnly) && cell[4] == '-' && cell[7] == '-' && column.AllDigits(cell[:4])
}

func isDate(cell string) bool {
	fits := func(order DateOrder) bool { return readDates(context.Background(), []string{cell}, order) != nil }
	return isISODate(cell) || mayBeDate(cell) && (fits(DayFirst) || fits(MonthFirst))
}

// readDates returns the cells in ISO form, or nil unless every one is a date
// or empty. If one has a time of day, all get one.
func readDates(ctx context.Context, cells []string, order DateOrder) []string {
	layouts := slices.Concat(dateLayouts[DetectDates], dateLayouts[order])
	var times []time.Time
	format := time.DateOnly
	for i, cell := range cells {
		var t time.Time
		if cell != "" {
			if !mayBeDate(cell) || i%4096 == 4095 && ctx.Err() != nil {
				return nil
			}
			fits := slices.IndexFunc(layouts, func(layout string) bool {
				var err error
				t, err = time.Parse(layout, cell)
				return err == nil
			})
			if fits < 0 {
				return nil
			}
			// In Excel, two digits mean a year from 1930 to 2029.
			if t.Year() >= 2030 && !strings.Contains(layouts[fits], "2006") {
				t = t.AddDate(-100, 0, 0)
			}
			layouts[0], layouts[fits] = layouts[fits], layouts[0] // the next cell is likely the same
			if !t.Equal(t.Truncate(day)) {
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

const (
	day         = 24 * time.Hour
	timeOfDay   = "15:04:05.999999999"
	dateAndTime = time.DateOnly + " " + timeOfDay
)

// isoDates returns a column's values in ISO form, which sorts in order. It
// returns nil if they are not all dates, or are in that form already. If the
// order of day and month is in doubt, it says so instead.
func isoDates(ctx context.Context, c column.Column, order DateOrder) (dates []string, doubt string) {
	values := c.Text.Values
	if all(values, func(cell string) bool { return cell == "" || isISODate(cell) }) {
		return nil, ""
	}
	if dates = readDates(ctx, values, order); slices.Equal(dates, values) {
		return nil, ""
	} else if dates != nil || order != DetectDates {
		return dates, ""
	}
	dayFirst, monthFirst := readDates(ctx, values, DayFirst), readDates(ctx, values, MonthFirst)
	if dayFirst == nil {
		return monthFirst, ""
	}
	for i := range monthFirst {
		if dayFirst[i] != monthFirst[i] {
			return nil, fmt.Sprintf("the dates in column %q are left as written, since %s could be %s or %s; set the Dates option to frame.DayFirst or frame.MonthFirst", c.Name, values[i], dayFirst[i], monthFirst[i])
		}
	}
	return dayFirst, ""
}

var dateName = regexp.MustCompile(`(?i)(^|[ _.])(date|datum|fecha)$|^day$|日期$`)

// mayBeDayNumbers reports a column that is named as one of dates, and may have
// lost its format. That is no proof: votes_to_date is a count.
func mayBeDayNumbers(c column.Column) bool {
	const from1954, to2064 = 20_000, 60_000
	return c.Text == nil && dateName.MatchString(c.Name) && !c.IsEmpty() &&
		all(c.Numbers, func(v float64) bool { return math.IsNaN(v) || v > from1954 && v < to2064 })
}

// ExcelEpoch is a spreadsheet's day 0, for dates from March 1900 on.
var ExcelEpoch = time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)

// SerialDate spells a spreadsheet's count of days, to the millisecond. A count
// below 1 is a time alone. Midnight is spelled only if clock is set.
func SerialDate(days float64, from1904, clock bool) string {
	const afterYear9999 = 2_958_466
	whole, fraction := math.Modf(days)
	switch {
	case !(days >= 0 && days < afterYear9999):
		return column.Format(days)
	case from1904:
		whole += 1462
	case days < 60: // Excel counts a 29 February 1900
		whole++
	}
	t := ExcelEpoch.AddDate(0, 0, int(whole)).Add(time.Duration(fraction * float64(day)).Round(time.Millisecond))
	switch {
	case days < 1:
		return t.Format(timeOfDay)
	case !clock && t.Equal(t.Truncate(day)):
		return t.Format(time.DateOnly)
	}
	return t.Format(dateAndTime)
}
