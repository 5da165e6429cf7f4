package writing

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/eigenbook/eigenbook/internal/atomicfile"
	"github.com/eigenbook/eigenbook/internal/column"
)

// A Sheet is one or more columns under a name, which may be any text.
type Sheet struct {
	Name    string
	Columns []column.Column
}

// WriteSheets replaces the file at path, all at once, by a workbook of one or more sheets.
func WriteSheets(ctx context.Context, path string, sheets []Sheet) error {
	return atomicfile.Write(path, func(w io.Writer) error { return writeSheets(ctx, w, sheets) })
}

// addSheets gives a new workbook blank sheets, under the nearest names that Excel allows.
func addSheets(book *excelize.File, sheets []Sheet) (err error) {
	taken := map[string]bool{"history": true} // which Excel keeps for itself
	for i, sheet := range sheets {
		base := sheetName(sheet.Name, i)
		name := base
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprint(base, " ", n)
		}
		if taken[strings.ToLower(name)] = true; i == 0 {
			err = book.SetSheetName(book.GetSheetName(0), name)
		} else {
			_, err = book.NewSheet(name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var notInSheetNames = regexp.MustCompile(`[\s\pC:\\/?*\[\]]+`)

func sheetName(title string, index int) string {
	const most = excelize.MaxSheetNameLength - 4 // leaves room for a number
	name := []rune(notInSheetNames.ReplaceAllString(title, " "))
	for name = name[:min(len(name), most)]; len(utf16.Encode(name)) > most; {
		name = name[:len(name)-1]
	}
	if trimmed := strings.Trim(string(name), " '"); trimmed != "" {
		return trimmed
	}
	return fmt.Sprint("Sheet", index+1)
}
