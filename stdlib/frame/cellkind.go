package frame

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"

	"github.com/eigenbook/eigenbook/internal/progress"
)

// cellKind says what a cell's stored value means.
type cellKind uint8

const (
	textCell cellKind = iota
	numberCell
	dateCell
	booleanCell
)

// cellKinds is what excelize's row stream leaves out. The stream gives a date,
// a number and text as the same digits, and ends silently at damaged XML;
// excelize's other calls know more, but hold the sheet at twenty times its size.
type cellKinds struct {
	rows         map[int][]cellKind // by line
	merged       []mergedRange
	uncalculated string // the first cell that has a formula but no value
}

// mergedRange is the first column of a range of merged cells.
type mergedRange struct{ column, top, bottom int }

func (k cellKinds) at(line, j int) cellKind {
	if row := k.rows[line]; j < len(row) {
		return row[j]
	}
	return textCell
}

// xmlCell is the cell that a scan is inside.
type xmlCell struct {
	line, column         int // from 1
	kind                 cellKind
	hasFormula, hasValue bool
}

func scanCellKinds(ctx context.Context, book *excelize.File, name string) (cellKinds, error) {
	kinds := cellKinds{rows: make(map[int][]cellKind)}
	source, err := sheetXML(book, name)
	if err != nil {
		return kinds, err
	}
	decoder := xml.NewDecoder(bytes.NewReader(source))
	styles := make(map[string]cellKind)
	var cell xmlCell
	stored, inValue := 0, false
	for tokens := 0; ; tokens++ {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return kinds, nil
		}
		if err != nil {
			return kinds, fmt.Errorf("sheet %q is damaged (%w); save the workbook again", name, err)
		}
		if tokens%(1<<14) == 0 {
			if err := cmp.Or(progress.Report(ctx, "reading", int(decoder.InputOffset()), len(source)), checkSize(stored, 1, 16)); err != nil {
				return kinds, err
			}
		}
		switch element := token.(type) {
		case xml.StartElement:
			switch inValue = element.Name.Local == "v" || element.Name.Local == "t"; element.Name.Local {
			case "row":
				cell.line, cell.column = cell.line+1, 0
				if line, err := strconv.Atoi(attribute(element, "r")); err == nil {
					cell.line = line
				}
			case "c":
				cell = xmlCell{line: cell.line, column: cell.column + 1, kind: kindOf(element, book, styles)}
				if column, _, err := excelize.CellNameToCoordinates(attribute(element, "r")); err == nil {
					cell.column = column
				}
			case "f":
				cell.hasFormula = true
			case "mergeCell":
				kinds.addMerged(attribute(element, "ref"))
			}
		case xml.CharData:
			cell.hasValue = cell.hasValue || inValue
		case xml.EndElement:
			if inValue = false; element.Name.Local == "c" {
				stored += kinds.add(cell)
			}
		}
	}
}

// add records a cell, and returns by how many cells its row grew.
func (k *cellKinds) add(cell xmlCell) int {
	if !cell.hasValue {
		if cell.hasFormula && cell.kind != textCell && k.uncalculated == "" {
			k.uncalculated, _ = excelize.CoordinatesToCellName(cell.column, cell.line)
		}
		return 0
	}
	growth := max(0, cell.column-len(k.rows[cell.line]))
	row := append(k.rows[cell.line], make([]cellKind, growth)...)
	row[cell.column-1], k.rows[cell.line] = cell.kind, row
	return growth
}

func (k *cellKinds) addMerged(ref string) {
	from, to, _ := strings.Cut(ref, ":")
	column, top, errFrom := excelize.CellNameToCoordinates(from)
	_, bottom, errTo := excelize.CellNameToCoordinates(to)
	if errFrom == nil && errTo == nil {
		k.merged = append(k.merged, mergedRange{column - 1, top, bottom})
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// kindOf reads a cell's kind from its type and style, remembering styles in known.
func kindOf(cell xml.StartElement, book *excelize.File, known map[string]cellKind) cellKind {
	switch attribute(cell, "t") {
	case "b":
		return booleanCell
	case "", "n":
	default:
		return textCell
	}
	id := attribute(cell, "s")
	if _, ok := known[id]; !ok {
		known[id] = numberCell
		index, _ := strconv.Atoi(id)
		if style, err := book.GetStyle(index); err == nil && showsDate(style) {
			known[id] = dateCell
		}
	}
	return known[id]
}

func showsDate(style *excelize.Style) bool {
	if style.CustomNumFmt == nil {
		// The built-in formats of ECMA-376, East Asian ones included. 46 is a duration.
		id := style.NumFmt
		return id >= 14 && id <= 22 || id >= 27 && id <= 36 || id == 45 || id == 47 || id >= 50 && id <= 58
	}
	parser := nfp.NumberFormatParser()
	has := func(kind string) bool {
		return slices.ContainsFunc(parser.Parse(*style.CustomNumFmt), func(section nfp.Section) bool {
			return slices.ContainsFunc(section.Items, func(t nfp.Token) bool { return t.TType == kind })
		})
	}
	return has(nfp.TokenTypeDateTimes) && !has(nfp.TokenTypeElapsedDateTimes)
}

// sheetXML returns the part of the workbook that holds a sheet.
func sheetXML(book *excelize.File, name string) ([]byte, error) {
	part := func(name string) []byte {
		contents, _ := book.Pkg.Load(name)
		data, _ := contents.([]byte)
		return data
	}
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		}
	}
	_ = xml.Unmarshal(part("xl/_rels/workbook.xml.rels"), &links) // without links, no sheet is found
	for _, s := range book.WorkBook.Sheets.Sheet {
		for _, link := range links.Relationship {
			if s.Name != name || s.ID != link.ID {
				continue
			}
			target, absolute := strings.CutPrefix(strings.ReplaceAll(link.Target, `\`, "/"), "/")
			if !absolute {
				target = path.Join("xl", target)
			}
			if data := part(target); data != nil {
				return data, nil
			}
		}
	}
	return nil, fmt.Errorf("sheet %q is missing from the workbook; save it again", name)
}
