package reading

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/locale"
)

const (
	zipMagic      = "PK\x03\x04"
	compoundMagic = "\xD0\xCF\x11\xE0"
)

func isWorkbook(file io.ReaderAt) bool {
	return startsWith(file, zipMagic) || startsWith(file, compoundMagic)
}

// tab is a sheet that has not been read yet.
type tab struct {
	name   string
	hidden bool
	read   func(context.Context, *sheet) error
}

func openWorkbook(ctx context.Context, file *io.SectionReader, o Options) (tabs []tab, err error) {
	if startsWith(file, compoundMagic) {
		tabs, err = openXLS(file, o.Encoding)
	} else {
		tabs, err = openXLSX(ctx, file)
	}
	if err == nil && len(tabs) == 0 {
		err = damagedWorkbook("it has no sheets")
	}
	return tabs, err
}

func damagedWorkbook(cause any) error {
	return fmt.Errorf("it is not an xlsx or xls workbook, or is damaged (%v); save it again as .xlsx or CSV", cause)
}

// Sheets returns the names of a workbook's sheets.
func Sheets(ctx context.Context, file *io.SectionReader) ([]string, error) {
	tabs, err := openWorkbook(ctx, file, Options{})
	return tabNames(tabs), err
}

func tabNames(tabs []tab) (names []string) {
	for _, t := range tabs {
		names = append(names, t.name)
	}
	return names
}

func readWorkbook(ctx context.Context, file *io.SectionReader, o Options) (*draft, error) {
	tabs, err := openWorkbook(ctx, file, o)
	if err != nil {
		return nil, err
	}
	chosen, err := chooseSheet(ctx, tabs, o)
	if err != nil {
		return nil, err
	}
	d, err := chosen.draft(o)
	if err != nil {
		return nil, fmt.Errorf("sheet %q: %w", chosen.name, err)
	}
	if o.Sheet == "" && chosen.name != tabs[0].name {
		d.leaveOut(locale.Text("Read sheet %q; the Sheet option chooses among %s."), chosen.name, column.QuoteList(tabNames(tabs)))
	}
	return d, nil
}

// chooseSheet reads the sheet that was asked for, or else the first visible
// one with a table of numbers, or else the fullest.
func chooseSheet(ctx context.Context, tabs []tab, o Options) (*sheet, error) {
	names := column.QuoteList(tabNames(tabs))
	if o.Sheet != "" {
		at := slices.IndexFunc(tabs, func(t tab) bool { return strings.EqualFold(trim(t.name), trim(o.Sheet)) })
		if at < 0 {
			return nil, fmt.Errorf("there is no sheet %q; the sheets are %s", o.Sheet, names)
		}
		return readSheet(ctx, tabs[at], o)
	}
	var fullest *sheet
	for _, t := range tabs {
		if t.hidden {
			continue
		}
		s, err := readSheet(ctx, t, o)
		if err != nil || s.hasTableOfNumbers() {
			return s, err
		}
		if fullest == nil || len(s.cells) > len(fullest.cells) {
			fullest = s
		}
	}
	if fullest == nil {
		return nil, errors.New("every sheet is hidden; choose one with the Sheet option: " + names)
	}
	return fullest, nil
}

// numberFormat is what a cell's format makes of its number.
type numberFormat uint8

const (
	showsNumber numberFormat = iota
	showsDate
	showsClock // perhaps with a date
)

var (
	formatLiteral = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general|standard)|[sS]\.0+`)
	formatElapsed = regexp.MustCompile(`(?i)\[(h+|m+|s+)\]`)
)

// formatOf judges a format by its code or, if it has none, by its number among
// those built in (ECMA-376, with the East Asian ones). A duration is a number.
func formatOf(id int, codes map[int]string) numberFormat {
	code, custom := codes[id]
	switch signs := strings.ToLower(formatLiteral.ReplaceAllString(code, "")); {
	case !custom && (id >= 18 && id <= 22 || id >= 32 && id <= 35 || id == 45 || id == 47):
		return showsClock
	case !custom && (id >= 14 && id <= 17 || id >= 27 && id <= 36 || id >= 50 && id <= 58):
		return showsDate
	case strings.ContainsAny(signs, "0#?") || formatElapsed.MatchString(code):
		return showsNumber
	case strings.ContainsAny(signs, "hs"):
		return showsClock
	case strings.ContainsAny(signs, "ymd"):
		return showsDate
	}
	return showsNumber
}
