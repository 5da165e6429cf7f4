package frame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

const (
	pieceBytes = 1 << 18 // text that one worker parses at a time
	batchBytes = 1 << 22 // text that is held at once
)

// errNeedsText says that a column taken for plain numbers held something else.
// The gatherer has noted which, so a second attempt succeeds.
var errNeedsText = errors.New("the file changed while it was being read")

// gatherer collects the data rows of delimited text by column, on all cores.
type gatherer struct {
	layout    layout
	separator string
	options   Options
	evidence  marks
	mark      byte   // the decimal mark of plain numbers; 0 admits only whole ones
	plain     []bool // which columns are parsed on the spot
}

// piece is some whole lines, and what they hold.
type piece struct {
	scanner
	columns   []column
	lines     []int32
	short     []int32 // lines with too few fields
	needsText []bool
	err       error
}

func newGatherer(ctx context.Context, l layout, separator string, o Options) *gatherer {
	g := &gatherer{layout: l, separator: separator, options: o, plain: make([]bool, len(l.names))}
	cells := make([][]string, len(l.names))
	for j := range cells {
		cells[j] = columnOf(l.data, j)
		g.evidence.add(survey(ctx, cells[j]).evidence())
	}
	if o.Decimal != "" {
		g.mark = o.Decimal[0]
	} else {
		g.mark = g.evidence.plainMark(separator)
	}
	if g.mark == separator[0] {
		g.mark = 0
	}
	for j, name := range l.names {
		g.plain[j] = !o.keepsText(name) && !slices.ContainsFunc(cells[j], func(cell string) bool {
			_, ok := g.plainNumber(cell)
			return !ok
		})
	}
	return g
}

// plainNumber reads a trimmed cell that is a plain number or missing.
func (g *gatherer) plainNumber(cell string) (v float64, ok bool) {
	if v, n := scanNumber([]byte(cell), g.mark); n > 0 && n == len(cell) {
		return v, true
	}
	return math.NaN(), isMissingText(cell) || slices.Contains(g.options.Missing, cell)
}

func (g *gatherer) gather(ctx context.Context, s *stream) (*table, error) {
	if err := s.skipLines(ctx, g.layout.firstLine-1); err != nil {
		return nil, err
	}
	t := &table{unnamed: g.layout.unnamed, separator: g.separator, evidence: g.evidence, notes: slices.Clone(g.layout.notes), columns: g.emptyColumns(), lines: []int32{}}
	plain := slices.Clone(g.plain)
	var pieces []*piece
	for size := min(batchBytes, 2*int(s.file.Size())+1<<12); !s.ended || len(s.window) > 0; size = batchBytes {
		if err := s.fill(max(size, 2*len(s.window))); err != nil {
			return nil, err
		}
		firstLine, count := s.line, 0
		for ; len(s.window) > 0; count++ {
			text, err := s.records(pieceBytes, g.separator)
			if err != nil {
				return nil, err
			}
			if len(text) == 0 {
				break
			}
			if count == len(pieces) {
				pieces = append(pieces, &piece{columns: g.emptyColumns(), needsText: make([]bool, len(plain))})
			}
			pieces[count].scanner = scanner{separator: g.separator, data: text, line: s.line}
			s.pass(len(text))
		}
		batch := pieces[:count]
		if err := checkSize(len(t.lines)+s.line-firstLine, len(plain), g.bytesPerRow()); err != nil {
			return nil, err
		}
		if err := parallel.For(ctx, count, 1, func(k, _ int) { batch[k].err = g.parse(batch[k]) }); err != nil {
			return nil, err
		}
		for _, p := range batch {
			if p.err != nil {
				return nil, p.err
			}
			for j, needsText := range p.needsText {
				plain[j] = plain[j] && !needsText
			}
		}
		share := s.share()
		if err := cmp.Or(g.store(ctx, t, batch, share), progress.Report(ctx, "reading", int(100*share), 100)); err != nil {
			return nil, err
		}
	}
	if !slices.Equal(plain, g.plain) {
		g.plain = plain
		return nil, errNeedsText
	}
	return t, nil
}

func (g *gatherer) emptyColumns() []column {
	columns := make([]column, len(g.plain))
	for j, name := range g.layout.names {
		if columns[j].name = name; g.plain[j] {
			columns[j].numbers = []float64{}
		} else {
			columns[j].text = []string{}
		}
	}
	return columns
}

func (g *gatherer) bytesPerRow() int {
	bytes := 4
	for _, plain := range g.plain {
		if bytes += 8; !plain {
			bytes += 24
		}
	}
	return bytes
}

// store adds the pieces to t, which with them holds the given share of the file.
func (g *gatherer) store(ctx context.Context, t *table, pieces []*piece, share float64) error {
	rows := len(t.lines)
	for _, p := range pieces {
		rows += len(p.lines)
	}
	// Reserving room for the whole file spares the copies of growing.
	room := cap(t.lines)
	if rows > room {
		room = rows + rows/4
		if expected := int(1.05 * float64(rows) / max(share, 1e-3)); checkSize(expected, len(t.columns), g.bytesPerRow()) == nil {
			room = max(expected, rows)
		}
	}
	t.lines = reserve(t.lines, room)
	for _, p := range pieces {
		t.lines, t.short = append(t.lines, p.lines...), append(t.short, p.short...)
	}
	return parallel.For(ctx, len(t.columns), 1+len(t.columns)/16, func(lo, hi int) {
		for j := lo; j < hi; j++ {
			c := &t.columns[j]
			c.numbers, c.text = reserve(c.numbers, room), reserve(c.text, room)
			for _, p := range pieces {
				c.numbers, c.text = append(c.numbers, p.columns[j].numbers...), append(c.text, p.columns[j].text...)
			}
		}
	})
}

// reserve makes room without touching it, as slices.Grow would. Nil stays nil.
func reserve[T any](values []T, room int) []T {
	if values == nil || cap(values) >= room {
		return values
	}
	return append(make([]T, 0, room), values...)
}

// parse fills a piece from its text.
func (g *gatherer) parse(p *piece) error {
	p.truncate(0)
	p.short = p.short[:0]
	for !p.done() {
		line, start := p.line, p.pos
		fields, filled, err := g.parseRow(p)
		if err = cmp.Or(p.scanner.err(), err); err != nil {
			return err
		}
		if !filled {
			p.truncate(len(p.lines))
			continue
		}
		if fields < g.layout.fields {
			again := scanner{separator: g.separator, data: p.data, pos: start}
			if r := again.record(); r.isFence() || r.isComment() && r.filled() == 1 {
				p.truncate(len(p.lines))
				continue
			}
			p.short = append(p.short, int32(line))
		}
		for j := fields; j < len(p.columns); j++ {
			g.addCell(p, j, "")
		}
		p.lines = append(p.lines, int32(line))
	}
	return nil
}

// parseRow adds the fields of one record to their columns, and returns how many
// there were and whether any held something.
func (g *gatherer) parseRow(p *piece) (fields int, filled bool, err error) {
	line := p.line
	simpleSeparator := len(g.separator) == 1 && g.separator != " "
	for last := false; !last; fields++ {
		if fields < len(p.columns) && g.plain[fields] {
			start := p.pos
			if v, n := scanNumber(p.data[start:], g.mark); n > 0 {
				p.pos += n
				if simpleSeparator && !p.done() && p.data[p.pos] == g.separator[0] {
					p.pos++
				} else if p.atDelimiter() {
					last = p.passDelimiter()
				} else {
					p.pos = start
				}
				if p.pos != start {
					c := &p.columns[fields]
					c.numbers, filled = append(c.numbers, v), true
					continue
				}
			}
		}
		var field []byte
		field, last = p.field()
		cell := trim(string(field))
		if err := checkText(cell, line, g.options.Encoding); err != nil {
			return 0, false, err
		}
		filled = filled || cell != ""
		if fields < len(p.columns) {
			g.addCell(p, fields, cell)
		} else if cell != "" {
			return 0, false, fmt.Errorf("line %d has more than the table's %d fields, starting with %s; put quotes around a value that contains %q, or check the Separator and SkipRows options", line, len(p.columns), quote(cell), g.separator)
		}
	}
	return fields, filled, nil
}

func (g *gatherer) addCell(p *piece, j int, cell string) {
	c := &p.columns[j]
	if !g.plain[j] {
		c.text = append(c.text, cell)
		return
	}
	v, ok := g.plainNumber(cell)
	c.numbers, p.needsText[j] = append(c.numbers, v), p.needsText[j] || !ok
}

func (p *piece) truncate(rows int) {
	truncate(p.columns, rows)
	p.lines = p.lines[:rows]
}

// truncate cuts each column that is longer to the given number of rows.
func truncate(columns []column, rows int) {
	for j := range columns {
		c := &columns[j]
		c.numbers, c.text = c.numbers[:min(rows, len(c.numbers))], c.text[:min(rows, len(c.text))]
	}
}
