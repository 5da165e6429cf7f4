package frame

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/eigenbook/eigenbook/internal/memory"
)

// Sheets returns the names of the sheets in an xlsx workbook, for [Options.Sheet].
func Sheets(path string) ([]string, error) { return SheetsContext(context.Background(), path) }

// SheetsContext is [Sheets] under a context.
func SheetsContext(ctx context.Context, path string) (names []string, err error) {
	err = withFile(path, func(file *io.SectionReader) (err error) {
		names, err = fromWorkbook(ctx, file, func(book *excelize.File) ([]string, error) { return book.GetSheetList(), nil })
		return err
	})
	return names, err
}

// fromWorkbook returns what take finds in a workbook. excelize cannot be stopped
// while it unzips one or parses its strings, so it works on a goroutine of its
// own, which a cancelled call leaves to end at its next look at the context.
func fromWorkbook[T any](ctx context.Context, file *io.SectionReader, take func(*excelize.File) (T, error)) (none T, _ error) {
	var found T
	done := make(chan error, 1)
	go func() {
		done <- withWorkbook(file, func(book *excelize.File) (err error) {
			if err = ctx.Err(); err == nil {
				found, err = take(book)
			}
			return err
		})
	}()
	select {
	case err := <-done:
		return found, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func withWorkbook(file *io.SectionReader, use func(*excelize.File) error) (err error) {
	damaged := func(cause any) error {
		return fmt.Errorf("it is not an xlsx workbook, or is damaged (%v); save it again as .xlsx or CSV, or unpack it if it is an archive", cause)
	}
	defer func() {
		if cause := recover(); cause != nil { // excelize indexes by what the file says
			err = damaged(cause)
		}
	}()
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return damaged(err)
	}
	size := 0.0
	for _, part := range archive.File {
		size += float64(part.UncompressedSize64)
	}
	if size > maxWorkbookBytes {
		return fmt.Errorf("unzipped, it is over the limit of %s; save it as CSV", memory.Format(maxWorkbookBytes))
	}
	if err := memory.Check(6*size, "reading it"); err != nil {
		return fmt.Errorf("%w; save it as CSV", err)
	}
	// With both limits equal, excelize leaves no temporary files.
	book, err := excelize.OpenReader(file, excelize.Options{RawCellValue: true, UnzipSizeLimit: maxWorkbookBytes, UnzipXMLSizeLimit: maxWorkbookBytes})
	if err != nil {
		return damaged(err)
	}
	defer func() { _ = book.Close() }()
	if len(book.GetSheetList()) == 0 {
		return damaged("it has no sheets")
	}
	return use(book)
}

func readWorkbook(ctx context.Context, file *io.SectionReader, o Options) (*table, error) {
	return fromWorkbook(ctx, file, func(book *excelize.File) (*table, error) {
		chosen, err := chooseSheet(ctx, book, o)
		if err != nil {
			return nil, err
		}
		t, err := chosen.table(ctx, o)
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", chosen.name, err)
		}
		if names := book.GetSheetList(); o.Sheet == "" && chosen.name != names[0] {
			t.note("Read sheet %q; the Sheet option chooses among %s.", chosen.name, quoteList(names))
		}
		return t, nil
	})
}

// chooseSheet reads the sheet that was asked for, or else the first visible
// one with a table of numbers, or else the fullest.
func chooseSheet(ctx context.Context, book *excelize.File, o Options) (*sheet, error) {
	names := book.GetSheetList()
	if o.Sheet != "" {
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(trim(name), trim(o.Sheet)) })
		if at < 0 {
			return nil, fmt.Errorf("there is no sheet %q; the sheets are %s", o.Sheet, quoteList(names))
		}
		return readSheet(ctx, book, names[at], o)
	}
	var fullest *sheet
	for _, name := range names {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		s, err := readSheet(ctx, book, name, o)
		if err != nil || s.hasTableOfNumbers() {
			return s, err
		}
		if fullest == nil || s.cells > fullest.cells {
			fullest = s
		}
	}
	if fullest == nil {
		return nil, errors.New("every sheet is hidden; choose one with the Sheet option: " + quoteList(names))
	}
	return fullest, nil
}
