package reading

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/memory"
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
	dialect
	layout   layout
	options  Options
	evidence marks
	mark     byte   // the decimal mark of plain numbers; 0 admits only whole ones
	plain    []bool // which columns are parsed on the spot
	builders []column.Builder
}

// piece is some whole lines, and what they hold.
type piece struct {
	scanner
	columns  []part
	lines    []int32
	short    []int32 // lines with too few fields
	comments []int32
	err      error
}

// part is a piece's share of a column.
type part struct {
	numbers   []float64 // if the column is plain
	codes     []int32   // if not; unknown for a value that the builder lacked
	fresh     [][]byte  // those values
	needsText bool      // a cell is no plain number
	bare      bool      // a cell is not in quotes
}

const unknown = -1

func newGatherer(l layout, d dialect, o Options) *gatherer {
	g := &gatherer{dialect: d, layout: l, options: o, plain: make([]bool, len(l.names))}
	for j := range l.names {
		g.evidence.add(survey(column.Column{Text: column.NewText(columnOf(l.data, j))}).evidence(d.separator))
	}
	switch {
	case o.Decimal != "":
		g.mark = o.Decimal[0]
	case d.exact:
		g.mark = '.'
	default:
		g.mark = g.evidence.plainMark(d.separator)
	}
	if g.mark == d.separator[0] {
		g.mark = 0
	}
	for j, name := range l.names {
		g.plain[j] = !o.keepsText(name) && all(l.data, func(r record) bool {
			_, ok := g.plainNumber([]byte(r.at(j)))
			return ok
		})
	}
	return g
}

// plainNumber reads a cell that is a plain number or missing.
func (g *gatherer) plainNumber(cell []byte) (v float64, ok bool) {
	if v, n := scanNumber(cell, g.mark); n > 0 && n == len(cell) {
		return v, true
	}
	return math.NaN(), isMissingText(string(cell)) || slices.Contains(g.options.Missing, string(cell))
}

func (g *gatherer) gather(ctx context.Context, s *stream) (*draft, error) {
	if err := s.skipLines(ctx, g.layout.firstLine-1); err != nil {
		return nil, err
	}
	d := g.layout.draft()
	d.separator, d.evidence, d.records = g.separator, g.evidence, g.exact
	g.builders = make([]column.Builder, len(g.plain))
	var pieces []*piece
	for size := min(batchBytes, 2*int(s.file.Size())+1<<12); !s.ended || len(s.window) > 0; size = batchBytes {
		if err := s.fill(max(size, 2*len(s.window))); err != nil {
			return nil, err
		}
		firstLine, count := s.line, 0
		for ; len(s.window) > 0; count++ {
			text, err := s.records(pieceBytes, g.dialect)
			if err != nil {
				return nil, err
			}
			if len(text) == 0 {
				break
			}
			if count == len(pieces) {
				pieces = append(pieces, &piece{columns: make([]part, len(g.plain))})
			}
			pieces[count].scanner = scanner{dialect: g.dialect, data: text, line: s.line}
			s.pass(len(text))
		}
		batch, share := pieces[:count], s.share()
		if err := checkSize(len(d.Lines)+s.line-firstLine, len(g.plain)); err != nil {
			return nil, err
		}
		if err := parallel.For(ctx, count, 1, func(k, _ int) { batch[k].err = g.parse(batch[k]) }); err != nil {
			return nil, err
		}
		if err := g.store(ctx, d, batch, share); err != nil {
			return nil, err
		}
		if err := progress.Report(ctx, "reading", int(100*share), 100); err != nil {
			return nil, err
		}
	}
	return d, g.complete(d, pieces)
}

// complete gives the draft its columns, or finds that some must be read again.
func (g *gatherer) complete(d *draft, pieces []*piece) (err error) {
	if d.Rows = len(d.Lines); d.comments != nil {
		d.leaveOut(locale.Text("Skipped %s: comments."), lineList(d.comments, func(line int32) int { return int(line) }))
	}
	for j, name := range g.layout.names {
		if slices.ContainsFunc(pieces, func(p *piece) bool { return p.columns[j].needsText }) {
			g.plain[j], err = false, errNeedsText
		}
		d.Columns = append(d.Columns, g.builders[j].Column(name, d.Rows))
		d.literal = append(d.literal, g.exact && all(pieces, func(p *piece) bool { return !p.columns[j].bare }))
	}
	return err
}

// store adds the pieces to the builders, which with them hold the given share of the file.
func (g *gatherer) store(ctx context.Context, d *draft, pieces []*piece, share float64) error {
	rows := len(d.Lines)
	for _, p := range pieces {
		if p.err != nil {
			return p.err
		}
		rows += len(p.lines)
	}
	// Reserving room for the whole file spares the copies of growing.
	room := cap(d.Lines)
	if rows > room {
		room = rows + rows/4
		if expected := int(1.05 * float64(rows) / max(share, 1e-3)); checkSize(expected, len(g.builders)) == nil {
			room = max(expected, rows)
		}
	}
	d.Lines = reserve(d.Lines, room)
	for _, p := range pieces {
		d.Lines, d.short, d.comments = append(d.Lines, p.lines...), append(d.short, p.short...), append(d.comments, p.comments...)
	}
	return parallel.For(ctx, len(g.builders), 1+len(g.builders)/16, func(lo, hi int) {
		for j := lo; j < hi; j++ {
			b := &g.builders[j]
			for _, p := range pieces {
				if g.plain[j] {
					b.Numbers = append(reserve(b.Numbers, room), p.columns[j].numbers...)
					continue
				}
				codes, fresh := p.columns[j].codes, p.columns[j].fresh
				if b.Codes = reserve(b.Codes, room); len(fresh) == 0 {
					b.Codes = append(b.Codes, codes...)
					continue
				}
				for _, code := range codes {
					if code == unknown {
						code, fresh = b.CodeOfBytes(fresh[0]), fresh[1:]
					}
					b.Codes = append(b.Codes, code)
				}
			}
		}
	})
}

// reserve makes room without touching it, as slices.Grow would.
func reserve[T float64 | int32](values []T, room int) []T {
	if cap(values) >= room {
		return values
	}
	return append(memory.Make[T](room)[:0], values...)
}

// parse fills a piece from its text.
func (g *gatherer) parse(p *piece) error {
	if err := checkText(p.data, p.line, g.options.Encoding); err != nil {
		return err
	}
	p.truncate(0)
	p.short, p.comments = p.short[:0], p.comments[:0]
	for !p.done() {
		line, start := p.line, p.pos
		if len(g.options.SkipLines) > 0 && g.options.skips(line) {
			p.record()
			continue
		}
		fields, filled, extra := g.parseRow(p)
		if err := p.scanner.err(); err != nil {
			return err
		}
		if filled && (fields < g.layout.fields || extra != "") {
			again := scanner{dialect: g.dialect, data: p.data, pos: start}
			switch r := again.record(); {
			case r.isFence():
				filled = false
			case r.isComment() && (r.filled() == 1 || strings.HasPrefix(r.fields[0], "# ")):
				filled, p.comments = false, append(p.comments, int32(line))
			case extra == "":
				p.short = append(p.short, int32(line))
			case startsNote.MatchString(r.fields[0]): // prose, whose commas separate nothing
				p.truncate(len(p.lines))
				g.addCell(p, 0, []byte(strings.Join(r.fields, g.separator+" ")))
				fields = 1
			default:
				return fmt.Errorf("line %d has more than the table's %d fields, starting with %s; put quotes around a value that contains %q, or check the Separator, SkipRows and SkipLines options", line, len(p.columns), column.Quote(extra), g.separator)
			}
		}
		if !filled {
			p.truncate(len(p.lines))
			continue
		}
		for j := fields; j < len(p.columns); j++ {
			g.addCell(p, j, nil)
		}
		p.lines = append(p.lines, int32(line))
	}
	return nil
}

// parseRow adds the fields of one record to their columns. It returns how many
// there were, whether any held something, and the first that had no column.
func (g *gatherer) parseRow(p *piece) (fields int, filled bool, extra string) {
	for last := false; !last; fields++ {
		before := fields
		fields, last = g.takeUsual(p, fields)
		if filled = filled || fields > before; last {
			break
		}
		var cell []byte
		cell, last = p.field()
		filled = filled || g.exact && p.wasQuoted || len(cell) > 0 && isFilledBytes(cell)
		if fields < len(p.columns) {
			g.addCell(p, fields, cell)
		} else if extra == "" {
			extra = trim(string(cell))
		}
	}
	return fields, filled, extra
}

// takeUsual takes plain numbers, and short known values that stand bare, for column
// j and those after it, for as long as there are any. It returns the next column,
// and whether the record has ended.
func (g *gatherer) takeUsual(p *piece, j int) (next int, last bool) {
	data, pos, plain, mark := p.data, p.pos, g.plain, g.mark
	columns, separator, simple := p.columns[:len(plain)], g.separator[0], len(g.separator) == 1 && g.separator != " "
	for ; j < len(plain) && !last; j++ {
		var v float64
		var code int32
		var n int
		if plain[j] {
			v, n = scanNumber(data[pos:], mark)
		} else if cell := bareCell(data[pos:], separator); len(cell) > 0 && simple && isFilledBytes(cell) {
			if code = g.builders[j].Known(cell); code != 0 {
				n = len(cell)
			}
		}
		if n == 0 {
			break
		}
		if end := pos + n; simple && end < len(data) && data[end] == separator {
			pos = end + 1
		} else if p.pos = end; p.atDelimiter() {
			last = p.passDelimiter()
			pos = p.pos
		} else {
			break
		}
		if c := &columns[j]; plain[j] {
			c.numbers = append(c.numbers, v)
		} else {
			c.codes, c.bare = append(c.codes, code), true
		}
	}
	p.pos = pos
	return j, last
}

// isFilledBytes is isFilled for an untrimmed cell that has bytes. No blank starts
// with a printable ASCII byte, or with the first byte of most Chinese characters.
func isFilledBytes(cell []byte) bool {
	return cell[0]-'!' < 0x5e || cell[0]-0xe4 < 6 || trim(string(cell)) != ""
}

func (g *gatherer) addCell(p *piece, j int, cell []byte) {
	c := &p.columns[j]
	if !g.plain[j] {
		code := g.builders[j].Known(cell)
		if code == 0 && len(cell) > 0 {
			code, c.fresh = unknown, append(c.fresh, cell)
		}
		c.codes, c.bare = append(c.codes, code), c.bare || !p.wasQuoted
		return
	}
	v, ok := g.plainNumber(cell)
	c.numbers, c.needsText = append(c.numbers, v), c.needsText || !ok || g.exact && p.wasQuoted
}

// truncate cuts each column that is longer to the given number of rows.
func (p *piece) truncate(rows int) {
	for j := range p.columns {
		c := &p.columns[j]
		kept := min(rows, len(c.codes))
		c.fresh = c.fresh[:len(c.fresh)-count(c.codes[kept:], func(code int32) bool { return code == unknown })]
		c.numbers, c.codes = c.numbers[:min(rows, len(c.numbers))], c.codes[:kept]
	}
	p.lines = p.lines[:rows]
}
