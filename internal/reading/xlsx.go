package reading

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenbook/eigenbook/internal/memory"
)

// xlsx is an open workbook. excelize does not serve for reading: its stream of
// rows drops the cells' types, its other calls hold a sheet at twenty times its
// size, and neither can be interrupted.
type xlsx struct {
	parts        map[string]*zip.File // by name in small letters
	strings      []string
	formats      []numberFormat // by style
	from1904     bool
	recalculates bool // it asks to be calculated on opening
	byExcelize   bool
}

func openXLSX(ctx context.Context, file *io.SectionReader) (tabs []tab, err error) {
	x, err := unzipWorkbook(file)
	if err != nil {
		return nil, err
	}
	main := cmp.Or(x.links("")["officeDocument"], "xl/workbook.xml")
	if x.parts[main] == nil || strings.HasSuffix(main, ".bin") || strings.HasPrefix(main, "word/") || strings.HasPrefix(main, "ppt/") {
		return nil, x.otherArchive()
	}
	var book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad bool `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			ID    string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	var maker struct{ Application string }
	links := x.links(main)
	if err = x.unmarshal(main, &book); err == nil {
		err = x.readFormats(links["styles"])
	}
	if err == nil {
		err = x.readStrings(ctx, links["sharedStrings"])
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), damagedWorkbook(err))
	}
	x.from1904, x.recalculates = book.Properties.From1904, book.Calculation.OnLoad
	x.byExcelize = x.unmarshal("docprops/app.xml", &maker) == nil && maker.Application == "Go Excelize"
	for _, s := range book.Sheets {
		tabs = append(tabs, tab{s.Name, s.State != "" && s.State != "visible", func(ctx context.Context, into *sheet) error {
			return x.readSheet(ctx, links[s.ID], into)
		}})
	}
	return tabs, nil
}

func unzipWorkbook(file *io.SectionReader) (*xlsx, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	x, size := &xlsx{parts: make(map[string]*zip.File)}, 0.0
	for _, part := range archive.File {
		x.parts[partName(part.Name)] = part
		size += float64(part.UncompressedSize64)
	}
	if size > maxWorkbookBytes && (x.parts["_rels/.rels"] != nil || x.parts["xl/workbook.xml"] != nil) {
		return nil, fmt.Errorf("unzipped, it is over the limit of %s; save it as CSV", memory.Format(maxWorkbookBytes))
	}
	return x, nil
}

func partName(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// otherArchive names a zip file that is no xlsx workbook.
func (x *xlsx) otherArchive() error {
	switch {
	case x.parts["xl/workbook.bin"] != nil:
		return foreign("an .xlsb workbook", resave)
	case x.parts["content.xml"] != nil:
		return foreign("an OpenDocument file, such as .ods", resave)
	case x.parts["index/document.iwa"] != nil:
		return foreign("an Apple Numbers file", export)
	case x.parts["word/document.xml"] != nil || x.parts["ppt/presentation.xml"] != nil:
		return foreign("a Word or PowerPoint document", notATable)
	}
	for name := range x.parts {
		if strings.HasSuffix(name, ".npy") {
			return foreign("a NumPy .npz file", readMatrix)
		}
	}
	return foreign("a zip archive, not an xlsx workbook", unpack)
}

// links returns the parts that a part refers to, both by ID and by the last word of their type.
func (x *xlsx) links(from string) map[string]string {
	var list struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		}
	}
	folder, name := path.Split(from)
	_ = x.unmarshal(folder+"_rels/"+name+".rels", &list) // what is not found then is reported as missing
	links := make(map[string]string)
	for _, link := range list.Relationship {
		target := partName(link.Target)
		if !strings.HasPrefix(link.Target, "/") {
			target = path.Join(folder, target)
		}
		links[link.ID], links[path.Base(link.Type)] = target, target
	}
	return links
}

func (x *xlsx) open(name string) (io.ReadCloser, error) {
	if x.parts[name] == nil {
		return nil, fmt.Errorf("its part %q is missing", name)
	}
	return x.parts[name].Open()
}

func (x *xlsx) unmarshal(name string, into any) error {
	part, err := x.open(name)
	if err != nil {
		return err
	}
	defer func() { _ = part.Close() }()
	if err := checkMemory(8 * float64(x.parts[name].UncompressedSize64)); err != nil {
		return err
	}
	return xml.NewDecoder(part).Decode(into)
}

func (x *xlsx) readFormats(name string) error {
	if x.parts[name] == nil {
		return nil
	}
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	err := x.unmarshal(name, &styles)
	codes := make(map[int]string)
	for _, f := range styles.Custom {
		codes[f.ID] = f.Code
	}
	for _, f := range styles.Cells {
		x.formats = append(x.formats, formatOf(f.ID, codes))
	}
	return err
}

func (x *xlsx) readStrings(ctx context.Context, name string) error {
	if x.parts[name] == nil {
		return nil
	}
	if err := checkMemory(8 * float64(x.parts[name].UncompressedSize64)); err != nil {
		return err
	}
	return x.walk(ctx, name, func(xml.StartElement) {}, func(element string, text *[]byte) error {
		if element == "si" {
			x.strings, *text = append(x.strings, unescapeCell(string(*text))), (*text)[:0]
		}
		return nil
	})
}

var cellEscape = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)

// unescapeCell undoes the _xHHHH_ of characters that XML forbids.
func unescapeCell(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return cellEscape.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(code))
	})
}

func attribute(element xml.StartElement, name string) string {
	if at := slices.IndexFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); at >= 0 {
		return element.Attr[at].Value
	}
	return ""
}
