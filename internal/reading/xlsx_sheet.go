package reading

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/eigenbook/eigenbook/internal/progress"
)

// walk calls start and end for each element of a part. It collects the text of
// values and strings, less their phonetic guides, for end to take and clear.
func (x *xlsx) walk(ctx context.Context, name string, start func(xml.StartElement), end func(element string, text *[]byte) error) error {
	part, err := x.open(name)
	if err != nil {
		return err
	}
	defer func() { _ = part.Close() }()
	const deepest = 100
	var text []byte
	decoder, depth, inText, inGuide := xml.NewDecoder(part), 0, false, false
	for tokens := 1; err == nil; tokens++ {
		var token xml.Token
		switch token, err = decoder.RawToken(); element := token.(type) {
		case xml.StartElement:
			local := element.Name.Local
			inText, inGuide = local == "v" || local == "t", inGuide || local == "rPh"
			if start(element); depth == deepest {
				return errors.New("its XML is nested too deeply")
			}
			depth++
		case xml.CharData:
			if inText && !inGuide {
				text = append(text, element...)
			}
		case xml.EndElement:
			depth, inText, inGuide = depth-1, false, inGuide && element.Name.Local != "rPh"
			if err = end(element.Name.Local, &text); depth == 0 {
				_, damage := io.Copy(io.Discard, part) // the checksum is tested at the end
				return cmp.Or(err, damage)
			}
		}
		if tokens%(1<<14) == 0 && err == nil {
			err = progress.Report(ctx, "reading", int(decoder.InputOffset()), int(x.parts[name].UncompressedSize64))
		}
	}
	return err
}

// xmlCell is the cell that a walk is inside.
type xmlCell struct {
	line, column         int // from 1
	kind                 string
	style                int
	hasFormula, hasValue bool
}

func (x *xlsx) readSheet(ctx context.Context, name string, s *sheet) error {
	s.from1904, s.exact = x.from1904, x.isExact(name)
	var c xmlCell
	var formulas []int // cells that hold a formula's result
	var refusal error
	err := x.walk(ctx, name, func(element xml.StartElement) {
		switch element.Name.Local {
		case "row":
			line, _ := strconv.Atoi(attribute(element, "r"))
			c = xmlCell{line: cmp.Or(line, c.line+1)}
		case "c":
			c = xmlCell{line: c.line, column: cmp.Or(columnNumber(attribute(element, "r")), c.column+1), kind: attribute(element, "t")}
			c.style, _ = strconv.Atoi(cmp.Or(attribute(element, "s"), "0"))
		case "f":
			c.hasFormula = true
		case "v", "is":
			c.hasValue = true
		case "mergeCell":
			from, to, _ := strings.Cut(attribute(element, "ref"), ":")
			j, top, _ := excelize.CellNameToCoordinates(from)
			_, bottom, _ := excelize.CellNameToCoordinates(to)
			s.merged = append(s.merged, mergedRange{j - 1, top, bottom})
		}
	}, func(element string, text *[]byte) error {
		if element != "c" || !c.hasValue && !c.hasFormula {
			return nil
		}
		value, err := x.cell(s, c, string(*text))
		if *text = (*text)[:0]; err != nil {
			return err
		}
		before := len(s.cells)
		if refusal = s.add(c.line, c.column-1, value); c.hasFormula && len(s.cells) > before {
			formulas = append(formulas, before)
		}
		return refusal
	})
	if err != nil {
		return cmp.Or(refusal, damagedWorkbook(err))
	}
	// XlsxWriter stores 0 for every formula, and leaves the rest to the spreadsheet.
	if x.recalculates && all(formulas, func(at int) bool { return s.cells[at].String() == "0" || s.cells[at].text == "00:00:00" }) {
		for _, at := range formulas {
			s.cells[at].kind, s.cells[at].text = textCell, uncalculated
		}
	}
	return nil
}

// columnNumber returns 2 for B7, or 0 if there are no letters.
func columnNumber(reference string) (n int) {
	for i := 0; i < min(len(reference), 4) && reference[i]|0x20-'a' < 26; i++ {
		n = 26*n + int(reference[i]|0x20-'a') + 1
	}
	return n
}

func (x *xlsx) cell(s *sheet, c xmlCell, text string) (cell, error) {
	switch {
	case c.hasFormula && text == "" && (c.kind != "str" || !c.hasValue):
		return cell{text: uncalculated}, nil
	case s.exact && c.kind == "inlineStr":
		// Sheets from before there were styles mark a blank row as later ones do.
		if c.style == SpelledStyle || c.style == 0 && c.column == 1 && c.line > 1 && text == BlankRowMark {
			return cell{kind: spelledCell, text: unescapeCell(text)}, nil
		}
	}
	switch c.kind {
	case "s":
		at, err := strconv.Atoi(strings.TrimSpace(text))
		if text == "" {
			return cell{}, nil
		} else if err != nil || at < 0 || at >= len(x.strings) {
			return cell{}, errors.New("a cell's text is missing")
		}
		return cell{text: x.strings[at]}, nil
	case "b":
		return booleanCell(text == "1" || text == "true"), nil
	case "e":
		return cell{text: "#N/A"}, nil
	case "d":
		return cell{kind: dateCell, text: strings.TrimSuffix(text, "Z")}, nil
	case "", "n":
		if v, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
			format := showsNumber
			if c.style >= 0 && c.style < len(x.formats) {
				format = x.formats[c.style]
			}
			return s.numberAt(v, format), nil
		}
	}
	return cell{text: unescapeCell(text)}, nil
}

var exactSheet = regexp.MustCompile(`^` + regexp.QuoteMeta(SheetStart) + `\w+"/>(<cols><col min="\d+" max="\d+" width="20" |<sheetData><row r="1"><c r="A1" (s="1" )?t="inlineStr"><is><t xml:space="preserve">)`)

// isExact recognises a sheet as package writing left it.
func (x *xlsx) isExact(name string) bool {
	part, err := x.open(name)
	if err != nil {
		return false
	}
	defer func() { _ = part.Close() }()
	start, _ := io.ReadAll(io.LimitReader(part, 512)) // the walk will meet any error again
	return x.byExcelize && exactSheet.Match(start)
}
