package frame

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// checkText returns an error unless text, which starts on the given line, was
// decoded properly. A decoder leaves U+FFFD for what it cannot read.
func checkText(text string, line int, encoding string) error {
	if utf8.ValidString(text) && (encoding == "" || !strings.ContainsRune(text, utf8.RuneError)) {
		return nil
	}
	line += countLines([]byte(text[:strings.IndexRune(text, utf8.RuneError)]))
	return fmt.Errorf(`line %d is not %s text; name the file's encoding with the Encoding option, such as &frame.Options{Encoding: "gbk"} or "windows-1252"`, line, cmp.Or(encoding, "UTF-8"))
}

// Excel reads a first line such as sep=; as naming the separator.
var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([,;|\t:])"?[,;\t]*(\r\n|\r|\n)`)

var webPage = regexp.MustCompile(`^\s*(?i:<!doctype html|<html|<table|<\?xml)`)

// readText reads delimited text. Columns that start with plain numbers are
// parsed as they stream past. If such a column later holds anything else, its
// text is needed after all, and the file is read a second time.
func readText(ctx context.Context, file *io.SectionReader, o Options) (*table, error) {
	if o.Sheet != "" {
		return nil, errors.New("the Sheet option is set, but this is not an xlsx workbook")
	}
	s, err := openStream(file, o.Encoding)
	if err != nil {
		return nil, err
	}
	sample, separator, err := sampleText(ctx, s, o)
	if err != nil {
		return nil, err
	}
	layout, err := findLayout(sample, separator, o)
	if err != nil {
		return nil, err
	}
	g := newGatherer(ctx, layout, separator, o)
	t, err := g.gather(ctx, s)
	if errors.Is(err, errNeedsText) {
		if s, err = openStream(file, o.Encoding); err != nil {
			return nil, err
		}
		return g.gather(ctx, s)
	}
	return t, err
}

// sampleText finds the separator and returns the first records that are not empty.
func sampleText(ctx context.Context, s *stream, o Options) (sample []record, separator string, err error) {
	if err := s.skipLines(ctx, o.SkipRows); err != nil {
		return nil, "", err
	}
	head, err := s.head()
	if err != nil {
		return nil, "", err
	}
	if start := head[:min(len(head), 64)]; bytes.Count(start, []byte{0}) > len(start)/3 {
		return nil, "", errors.New(`it is not text; if it is UTF-16 without a byte-order mark, set the Encoding option to "utf-16le" or "utf-16be"`)
	}
	if webPage.Match(head) {
		return nil, "", errors.New("it is a web page or XML, whatever its name says; download the raw file, or open it in a spreadsheet and save it as .xlsx or CSV")
	}
	if err := checkText(string(head), s.line, o.Encoding); err != nil {
		return nil, "", err
	}
	separator = o.Separator
	lines := scanner{data: head, line: s.line}
	if match := separatorLine.FindSubmatch(head); match != nil {
		separator = cmp.Or(separator, string(match[1]))
		lines.pos, lines.line = len(match[0]), lines.line+1
	}
	if separator == "" {
		separator = findSeparator(head)
	}
	lines.separator = separator
	for cells := 0; !lines.done() && (len(sample) < 30 || len(sample) < sampleRows && cells < sampleCells); {
		r := lines.record()
		if lines.unclosed > 0 && (s.ended || len(sample) == 0) {
			return nil, "", lines.err()
		}
		if r.filled() > 0 && lines.unclosed == 0 {
			sample, cells = append(sample, r), cells+len(r.fields)
		}
	}
	return slices.DeleteFunc(sample, record.isFence), separator, nil
}
