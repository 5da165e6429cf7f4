package reading

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/richardlehane/mscfb"
	"golang.org/x/text/transform"

	"github.com/eigenbook/eigenbook/internal/memory"
)

// The records of an .xls workbook that bear on its values, named as in
// Microsoft's [MS-XLS]. Excel 5 to 2003 write them.
const (
	xlsFormula     = 0x0006
	xlsEOF         = 0x000A
	xlsDate1904    = 0x0022
	xlsFilePass    = 0x002F
	xlsContinue    = 0x003C
	xlsBoundSheet  = 0x0085
	xlsMulRk       = 0x00BD
	xlsRString     = 0x00D6
	xlsXF          = 0x00E0
	xlsMergeCells  = 0x00E5
	xlsSST         = 0x00FC
	xlsLabelSst    = 0x00FD
	xlsNumber      = 0x0203
	xlsLabel       = 0x0204
	xlsBoolErr     = 0x0205
	xlsString      = 0x0207
	xlsRK          = 0x027E
	xlsFormat      = 0x041E
	xlsBOF         = 0x0809
	xlsVersion1997 = 0x0600
)

var errPassword = errors.New("it is a workbook with a password; save it without one")

// xls is an open workbook. Its readers index by what the file says, under guarded.
type xls struct {
	stream   []byte
	strings  []string
	formats  []numberFormat // by style
	from1904 bool

	// Before 1997, text was bytes in an encoding that the user must name.
	unicode  bool
	encoding string
}

func openXLS(file *io.SectionReader, encoding string) (tabs []tab, err error) {
	if file.Size() > maxWorkbookBytes {
		return nil, fmt.Errorf("it is over the limit of %s for a workbook; save it as CSV", memory.Format(maxWorkbookBytes))
	}
	if err := checkMemory(8 * float64(file.Size())); err != nil {
		return nil, err
	}
	err = guarded(damagedWorkbook, func() error {
		stream, err := workbookStream(file)
		if err == nil {
			tabs, err = (&xls{stream: stream, encoding: encoding}).tabs()
		}
		return err
	})
	return tabs, err
}

func workbookStream(file *io.SectionReader) ([]byte, error) {
	container, err := mscfb.New(file)
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	var found *mscfb.File
	for _, entry := range container.File {
		switch name := strings.ToLower(entry.Name); {
		case len(entry.Path) > 0:
		case name == "encryptedpackage":
			return nil, errPassword
		case name == "workbook" || name == "book" && found == nil:
			found = entry
		}
	}
	if found == nil {
		return nil, foreign("an Office document, but no workbook", notATable)
	}
	stream := make([]byte, min(found.Size, file.Size()))
	if _, err := io.ReadFull(found, stream); err != nil {
		return nil, damagedWorkbook(err)
	}
	return stream, nil
}

// xlsRecord reads through a record's data and its continuations.
type xlsRecord struct {
	data []byte
	more [][]byte
}

// records yields the kind and data of each record in the part that starts at an
// offset, passing over parts within it, such as charts.
func (x *xls) records(at int) iter.Seq2[int, *xlsRecord] {
	next := func() (kind int, data []byte) {
		kind, size := int(binary.LittleEndian.Uint16(x.stream[at:])), int(binary.LittleEndian.Uint16(x.stream[at+2:]))
		at += 4 + size
		return kind, x.stream[at-size : at : at]
	}
	return func(yield func(int, *xlsRecord) bool) {
		for depth := 0; ; {
			kind, data := next()
			r := xlsRecord{data: data}
			for at+4 <= len(x.stream) && binary.LittleEndian.Uint16(x.stream[at:]) == xlsContinue {
				_, data := next()
				r.more = append(r.more, data)
			}
			switch kind {
			case xlsBOF:
				depth++
			case xlsEOF:
				depth--
			}
			if depth <= 0 || depth == 1 && !yield(kind, &r) {
				return
			}
		}
	}
}

// take returns the next n bytes, which lie in one piece.
func (r *xlsRecord) take(n int) []byte {
	if len(r.data) == 0 && n > 0 {
		r.data, r.more = r.more[0], r.more[1:]
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *xlsRecord) skip(n int) {
	for n > len(r.data) {
		n, r.data, r.more = n-len(r.data), r.more[0], r.more[1:]
	}
	r.data = r.data[n:]
}

func (r *xlsRecord) uint8() int  { return int(r.take(1)[0]) }
func (r *xlsRecord) uint16() int { return int(binary.LittleEndian.Uint16(r.take(2))) }
func (r *xlsRecord) uint32() int { return int(binary.LittleEndian.Uint32(r.take(4))) }

// text reads a string of n characters.
func (x *xls) text(r *xlsRecord, n int) (string, error) {
	if !x.unicode {
		decoder, err := decoderOf(x.encoding)
		if err != nil {
			return "", err
		}
		text, _, err := transform.Bytes(decoder, r.take(n))
		if err != nil || checkText(text, 0, x.encoding) != nil {
			return "", errors.New(`it is an Excel 95 workbook, whose text needs the right Encoding option, such as "gbk" or "windows-1252"`)
		}
		return string(text), nil
	}
	const wide, phonetic, rich = 1, 4, 8
	if n == 0 && len(r.data) == 0 && len(r.more) == 0 {
		return "", nil
	}
	flags, trailing := r.uint8(), 0
	if flags&rich != 0 {
		trailing += 4 * r.uint16()
	}
	if flags&phonetic != 0 {
		trailing += r.uint32()
	}
	var units []uint16
	for len(units) < n {
		if len(r.data) == 0 { // each continuation says anew how wide its characters are
			flags = r.uint8()
		} else if flags&wide != 0 {
			units = append(units, uint16(r.uint16()))
		} else {
			units = append(units, uint16(r.uint8()))
		}
	}
	r.skip(trailing)
	return string(utf16.Decode(units)), nil
}

// tabs reads the workbook's first part, which describes the rest.
func (x *xls) tabs() (tabs []tab, err error) {
	codes := make(map[int]string)
	var styles []int
	for kind, r := range x.records(0) {
		var text string
		switch kind {
		case xlsBOF:
			x.unicode = r.uint16() >= xlsVersion1997
		case xlsFilePass:
			return nil, errPassword
		case xlsDate1904:
			x.from1904 = r.uint16() == 1
		case xlsXF:
			r.skip(2)
			styles = append(styles, r.uint16())
		case xlsFormat:
			if id := r.uint16(); x.unicode {
				codes[id], err = x.text(r, r.uint16())
			} else {
				codes[id] = string(r.take(r.uint8())) // only its ASCII signs matter
			}
		case xlsSST:
			r.skip(4)
			for n := r.uint32(); len(x.strings) < n && len(r.data)+len(r.more) > 0 && err == nil; {
				text, err = x.text(r, r.uint16())
				x.strings = append(x.strings, text)
			}
		case xlsBoundSheet:
			at, hidden, isWorksheet := r.uint32(), r.uint8()&3 != 0, r.uint8() == 0
			if text, err = x.text(r, r.uint8()); isWorksheet {
				tabs = append(tabs, tab{text, hidden, func(ctx context.Context, s *sheet) error {
					return guarded(damagedWorkbook, func() error { return x.readSheet(ctx, at, s) })
				}})
			}
		}
		if err != nil {
			return nil, err
		}
	}
	for _, id := range styles {
		x.formats = append(x.formats, formatOf(id, codes))
	}
	return tabs, nil
}

func (x *xls) readSheet(ctx context.Context, at int, s *sheet) (err error) {
	s.from1904 = x.from1904
	var line, j int // of the last cell, to which a formula's text belongs
	calculated := false
	for kind, r := range x.records(at) {
		var c cell
		switch kind {
		case xlsMergeCells:
			for range r.uint16() {
				top, bottom, left, _ := r.uint16(), r.uint16(), r.uint16(), r.uint16()
				s.merged = append(s.merged, mergedRange{left, top + 1, bottom + 1})
			}
		case xlsString:
			if c.text, err = x.text(r, r.uint16()); err == nil {
				err = s.add(line, j, c)
			}
		case xlsMulRk:
			for line, j = r.uint16()+1, r.uint16(); len(r.data) >= 6 && err == nil; j++ {
				c, _ = x.cell(s, xlsRK, r) // only text can fail
				err = s.add(line, j, c)
			}
		case xlsNumber, xlsRK, xlsLabelSst, xlsLabel, xlsRString, xlsBoolErr, xlsFormula:
			line, j = r.uint16()+1, r.uint16()
			if c, err = x.cell(s, kind, r); err == nil {
				err, calculated = s.add(line, j, c), calculated || kind == xlsFormula && c.text != uncalculated
			}
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	// xlwt gives every formula an empty result. Beside other results, one is real.
	if calculated {
		s.cells = slices.DeleteFunc(s.cells, func(c cell) bool { return c.text == uncalculated })
	}
	return nil
}

// cell reads a cell's style and value.
func (x *xls) cell(s *sheet, kind int, r *xlsRecord) (c cell, err error) {
	format := showsNumber
	if style := r.uint16(); style < len(x.formats) {
		format = x.formats[style]
	}
	switch kind {
	case xlsRK:
		return s.numberAt(rkNumber(uint32(r.uint32())), format), nil
	case xlsLabelSst:
		return cell{text: x.strings[r.uint32()]}, nil
	case xlsLabel, xlsRString:
		c.text, err = x.text(r, r.uint16())
		return c, err
	case xlsBoolErr:
		if value, isError := r.uint8(), r.uint8(); isError == 0 {
			return booleanCell(value != 0), nil
		}
		return cell{text: "#N/A"}, nil
	}
	// A formula's result is a number, or a NaN whose first byte says what else it is.
	const boolean, failure, blank = 1, 2, 3
	switch value := r.take(8); {
	case kind == xlsNumber || value[6] != 0xFF || value[7] != 0xFF:
		return s.numberAt(math.Float64frombits(binary.LittleEndian.Uint64(value)), format), nil
	case value[0] == boolean:
		return booleanCell(value[2] != 0), nil
	case value[0] == blank:
		return cell{text: uncalculated}, nil
	case value[0] == failure:
		return cell{text: "#N/A"}, nil
	}
	return cell{}, nil // text, which has a record of its own
}

// rkNumber unpacks 30 bits of a whole number or of a float, which may count hundredths.
func rkNumber(bits uint32) float64 {
	v := math.Float64frombits(uint64(bits&^3) << 32)
	if bits&2 != 0 {
		v = float64(int32(bits) >> 2)
	}
	if bits&1 != 0 {
		v /= 100
	}
	return v
}
