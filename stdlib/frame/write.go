package frame

import (
	"context"

	"github.com/eigenbook/eigenbook/internal/writing"
)

// Write saves the frame in the format that path's extension names: .csv, .tsv or
// .jsonl, any of them followed by .gz; .xlsx; or .parquet. [Read] gives back the
// same names, rows and values. An existing file is replaced all at once, and is
// untouched if writing fails.
//
// Text stays text in a spreadsheet. In CSV and TSV that takes an apostrophe
// before text that starts like a formula, which Read removes again.
func (f *Frame) Write(path string) error {
	return f.WriteContext(context.Background(), path)
}

// WriteContext is [Frame.Write] under a context.
func (f *Frame) WriteContext(ctx context.Context, path string) error {
	if f == nil {
		return errNil
	}
	return inFile(path, writing.Write(ctx, path, f.columns))
}
