package reading

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
)

// Excel reads a first line such as sep=; as naming the separator.
var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([,;|\t:])"?[,;\t]*(\r\n|\r|\n)`)

var webPage = regexp.MustCompile(`^\s*(?i:<!doctype html|<html|<table|<meta|<\?xml)`)

// readText reads JSON Lines or delimited text. Columns that start with plain
// numbers are parsed as they stream past. If such a column later holds anything
// else, its text is needed after all, and the file is read a second time.
func readText(ctx context.Context, file *io.SectionReader, o Options) (*draft, error) {
	s, err := openStream(file, o.Encoding)
	if err != nil {
		return nil, err
	}
	if err := s.skipLines(ctx, o.SkipRows); err != nil {
		return nil, err
	}
	if err := s.fill(1 << 15); err != nil {
		return nil, err
	}
	switch start := s.window[:min(len(s.window), 64)]; {
	case bytes.Count(start, []byte{0}) > len(start)/3:
		return nil, errors.New(`it is not text; if it is UTF-16 without a byte-order mark, set the Encoding option to "utf-16le" or "utf-16be"`)
	case webPage.Match(s.window):
		return nil, foreign("a web page or XML, whatever its name says", "download the raw file, or "+resave)
	case o.Separator == "" && startsJSON.Match(s.window):
		return readJSON(ctx, s, o)
	}
	head, err := s.head()
	if err != nil {
		return nil, err
	}
	if err := checkText(head, s.line, o.Encoding); err != nil {
		return nil, err
	}
	l, d, err := layOutText(head, s.line, s.ended, o)
	if err != nil {
		return nil, err
	}
	g := newGatherer(l, d, o)
	table, err := g.gather(ctx, s)
	if errors.Is(err, errNeedsText) {
		if s, err = openStream(file, o.Encoding); err != nil {
			return nil, err
		}
		return g.gather(ctx, s)
	}
	return table, err
}

// layOutText finds the dialect and the layout from the head of a text, which
// starts on the given line and may be the whole of it.
func layOutText(head []byte, line int, whole bool, o Options) (layout, dialect, error) {
	separator := o.Separator
	if match := separatorLine.FindSubmatch(head); match != nil && !isExact(head, dialect{separator: ",", exact: true}) {
		separator, head, line = cmp.Or(separator, string(match[1])), head[len(match[0]):], line+1
	}
	d := findDialect(head, separator)
	lines := scanner{dialect: d, data: head, line: line}
	var sample []record
	for cells := 0; !lines.done() && (len(sample) < 30 || len(sample) < sampleRows && cells < sampleCells); {
		r := lines.record()
		if lines.unclosed > 0 && (whole || len(sample) == 0) {
			return layout{}, d, lines.err()
		}
		if r.filled() > 0 && lines.unclosed == 0 && !r.isFence() && !o.skips(r.line) {
			sample, cells = append(sample, r), cells+len(r.fields)
		}
	}
	if d.exact && !o.NoHeader && len(sample) > 0 {
		return exactLayout(sample, true), d, nil
	}
	l, err := findLayout(sample, d.separator, o)
	return l, d, err
}
