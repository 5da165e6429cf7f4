package reading

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
)

// readFormat reads a file in the format that its content shows.
func readFormat(ctx context.Context, file *io.SectionReader, o Options) (*draft, error) {
	if isWorkbook(file) {
		return readWorkbook(ctx, file, o)
	}
	if err := refuseForeign(file); err != nil {
		return nil, err
	}
	if o.Sheet != "" {
		return nil, errors.New("the Sheet option is set, but this is not an xlsx or xls workbook")
	}
	if isParquet(file) {
		return readParquet(ctx, file, o)
	}
	return readText(ctx, file, o)
}

func startsWith(file io.ReaderAt, magic string) bool {
	start := make([]byte, len(magic))
	n, _ := file.ReadAt(start, 0)
	return string(start[:n]) == magic
}

// Ways out of a format that is not read.
const (
	export     = "export the table from there as CSV, .xlsx or Parquet"
	resave     = "open it in a spreadsheet and save it as .xlsx or CSV"
	unpack     = "unpack it first"
	readMatrix = "read it with datasets.ReadMatrix"
	notATable  = "copy the table into a spreadsheet and save that as .xlsx or CSV"
)

// foreignFormats are known by the bytes at an offset, once any gzip is undone.
var foreignFormats = []struct {
	offset              int
	magic, name, wayOut string
}{
	{0, "$FL2", "an SPSS .sav file", export},
	{0, "$FL3", "an SPSS .zsav file", export},
	{0, "<stata_dta>", "a Stata .dta file", export},
	{1, "\x02\x01\x00", "a Stata .dta file", export},
	{1, "\x01\x01\x00", "a Stata .dta file", export},
	{12, "\xc2\xea\x81\x60\xb3\x14\x11\xcf", "a SAS .sas7bdat file", export},
	{0, "HEADER RECORD*******LIB", "a SAS .xpt file", export},
	{0, "MATLAB 5.0 MAT-file", "a MATLAB .mat file", export},
	{0, "MATLAB 7.3 MAT-file", "a MATLAB .mat file", export},
	{0, "\x89HDF\r\n", "an HDF5 .h5 file", export},
	{0, "CDF\x01", "a NetCDF file", export},
	{0, "CDF\x02", "a NetCDF file", export},
	{0, "X\n\x00\x00\x00", "an R .rds file", export},
	{0, "RDX2\n", "an R .RData file", export},
	{0, "RDX3\n", "an R .RData file", export},
	{0, "ARROW1", "an Arrow or Feather file", export},
	{0, "FEA1\x00", "an Arrow or Feather file", export},
	{0, "Obj\x01", "an Avro file", export},
	{0, "PARE\x15", "an encrypted Parquet file", export},
	{0, "SQLite format 3", "an SQLite database", export},
	{4, "Standard Jet DB", "an Access database", export},
	{4, "Standard ACE DB", "an Access database", export},
	{0, "\x80\x02", "a Python pickle", export},
	{0, "\x80\x03", "a Python pickle", export},
	{0, "\x80\x04", "a Python pickle", export},
	{0, "\x80\x05", "a Python pickle", export},
	{0, "\x93NUMPY", "a NumPy .npy file", readMatrix},
	{0, "%%MatrixMarket", "a Matrix Market file", readMatrix},
	{0, "\x00\x00\x08", "an IDX file", "read it with datasets.ReadIDX"},
	{0, "\x09\x00\x04\x00", "an Excel 2 sheet", resave},
	{0, "\x09\x02\x06\x00", "an Excel 3 sheet", resave},
	{0, "\x09\x04\x06\x00", "an Excel 4 sheet", resave},
	{0, "ID;PW", "a SYLK sheet", resave},
	{4, "1AY&SY", "a bzip2 archive", unpack},
	{0, "\xfd7zXZ", "an xz archive", unpack},
	{0, "\x28\xb5\x2f\xfd", "a Zstandard archive", unpack},
	{0, "7z\xbc\xaf", "a 7-Zip archive", unpack},
	{0, "Rar!\x1a", "a RAR archive", unpack},
	{257, "ustar\x00", "a tar archive", unpack},
	{257, "ustar  \x00", "a tar archive", unpack},
	{0, zipMagic, "a gzipped workbook or archive", unpack},
	{0, "%PDF-", "a PDF document", notATable},
	{0, `{\rtf`, "an RTF document", notATable},
	{0, "\x89PNG", "a PNG picture", notATable},
	{0, "\xff\xd8\xff", "a JPEG picture", notATable},
	{0, "version https://git-lfs", "a Git LFS pointer", "fetch the file itself with git lfs pull"},
}

func refuseForeign(file *io.SectionReader) error {
	r, err := unzipped(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		return err
	}
	head, _ := io.ReadAll(io.LimitReader(r, 512)) // the file's reader will meet any error again
	return foreignFormat(head)
}

// foreignFormat returns an error if a file that starts so is in one of foreignFormats.
func foreignFormat(head []byte) error {
	for _, f := range foreignFormats {
		if bytes.HasPrefix(head[min(f.offset, len(head)):], []byte(f.magic)) {
			return foreign(f.name, f.wayOut)
		}
	}
	return nil
}

func foreign(name, wayOut string) error { return fmt.Errorf("it is %s; %s", name, wayOut) }

// guarded runs a decoder that indexes by what the file says, and turns its panic into an error.
func guarded(damaged func(cause any) error, decode func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(cause)
		}
	}()
	return decode()
}
