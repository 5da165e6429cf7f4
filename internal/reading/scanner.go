package reading

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
)

// scanner splits delimited text into fields. encoding/csv does not serve: it
// knows neither a lone CR as a line end, nor runs of blanks as a separator, nor
// spaces after a closing quote, and it copies every field.
type scanner struct {
	dialect
	data []byte
	pos  int
	line int // of pos, from 1

	wasQuoted bool // the last field was in quotes
	loose     int  // fields that start with a quote, but do not end with it

	// unclosed is the line of a quote that was still open at the end of data.
	unclosed int
}

func (s *scanner) done() bool { return s.pos >= len(s.data) }

// record reads the rest of the line.
func (s *scanner) record() record {
	r := record{line: s.line}
	for last := false; !last; {
		var field []byte
		field, last = s.field()
		if s.wasQuoted && r.quoted == len(r.fields) {
			r.quoted++
		}
		if len(r.fields) <= maxColumns {
			r.fields = append(r.fields, string(field))
		}
	}
	for j := 0; j < len(r.fields) && !s.exact; j++ {
		r.fields[j] = trim(r.fields[j])
	}
	return r
}

// field reads a field, and reports whether it ended its record. The bytes are
// valid as long as data is.
func (s *scanner) field() (field []byte, last bool) {
	s.skipBlanks()
	if !s.done() && s.data[s.pos] == '"' {
		if field, s.wasQuoted = s.quoted(); s.wasQuoted {
			return field, s.passDelimiter()
		}
		s.loose++
	}
	s.wasQuoted = false
	start, data, first := s.pos, s.data, s.separator[0]
	for at := start; ; at++ {
		for at < len(data) && data[at] > '\r' && data[at] != first {
			at++
		}
		if s.pos = at; s.atDelimiter() {
			for at > start && s.isBlank(data[at-1]) {
				at--
			}
			return data[start:at], s.passDelimiter()
		}
	}
}

// bareCell returns the text before the next separator or control character, if that
// is under 16 bytes, and has no quote or blank that field would remove.
func bareCell(text []byte, separator byte) []byte {
	if len(text) < 16 || text[0] <= '"' {
		return nil
	}
	before := func(x uint64) int {
		y := x ^ ones*uint64(separator)
		return bits.TrailingZeros64(((x-' '*ones)&^x|(y-ones)&^y)&(0x80*ones)) / 8
	}
	n := before(binary.LittleEndian.Uint64(text))
	n += n / 8 * before(binary.LittleEndian.Uint64(text[8:]))
	if n == 0 || n == 16 || text[n-1] == ' ' {
		return nil
	}
	return text[:n]
}

// quoted reads a field in quotes. If more text follows the closing quote on the
// same line, as in `"big" cat`, the quotes are part of a plain field instead,
// and it reads nothing.
func (s *scanner) quoted() (field []byte, ok bool) {
	open, end := s.pos, s.pos+1
	for {
		next := bytes.IndexByte(s.data[end:], '"')
		if next < 0 {
			s.unclosed, s.pos = s.line, len(s.data)
			return nil, true
		}
		end += next + 1
		if s.backslash && s.data[end-2] == '\\' {
			continue
		}
		if end == len(s.data) || s.data[end] != '"' {
			break
		}
		end++
	}
	field, s.pos = s.data[open+1:end-1], end
	if !s.splitsAtBlanks() {
		s.skipBlanks()
	}
	if !s.atDelimiter() {
		s.pos = open
		return nil, false
	}
	if bytes.ContainsAny(field, "\"\r\n") {
		s.line += countLines(field)
		field = []byte(s.unescaper().Replace(string(field)))
	}
	return field, true
}

func (s *scanner) skipBlanks() {
	for !s.done() && s.isBlank(s.data[s.pos]) {
		s.pos++
	}
}

func (s *scanner) isBlank(c byte) bool { return c == ' ' || c == '\t' && s.separator != "\t" }

// atDelimiter reports whether a field ends at pos.
func (s *scanner) atDelimiter() bool {
	if s.done() {
		return true
	}
	switch c := s.data[s.pos]; c {
	case '\n', '\r':
		return true
	case s.separator[0]:
		return len(s.separator) == 1 || bytes.HasPrefix(s.data[s.pos:], []byte(s.separator))
	default:
		return c == '\t' && s.splitsAtBlanks()
	}
}

// passDelimiter steps over the end of a field, and reports whether it was also
// the end of the record.
func (s *scanner) passDelimiter() (last bool) {
	width := len(s.separator)
	if s.splitsAtBlanks() {
		s.skipBlanks()
		width = 0
	}
	switch {
	case s.done():
		return true
	case s.data[s.pos] == '\r' && s.pos+1 < len(s.data) && s.data[s.pos+1] == '\n':
		s.pos += 2
	case s.data[s.pos] == '\r' || s.data[s.pos] == '\n':
		s.pos++
	default:
		s.pos += width
		return false
	}
	s.line++
	return true
}

func (s *scanner) err() error {
	if s.unclosed > 0 {
		return fmt.Errorf(`line %d opens a quote that is never closed; close it, or write a quote inside a field as ""`, s.unclosed)
	}
	return nil
}

// wholeRecords returns the length of the records at the start of data that are
// certainly complete, given that more text follows.
func wholeRecords(data []byte, d dialect) int {
	// A final CR may be half of CRLF.
	data = bytes.TrimSuffix(data, []byte{'\r'})
	data = data[:bytes.LastIndexAny(data, "\r\n")+1]
	// Only a quoted field can hide a line end, so hop from quote to quote.
	s, end := scanner{dialect: d, data: data, line: 1}, 0
	for {
		gap := bytes.IndexByte(data[s.pos:], '"')
		if gap < 0 {
			return len(data)
		}
		if at := bytes.LastIndexAny(data[s.pos:s.pos+gap], "\r\n"); at >= 0 {
			end = s.pos + at + 1
		}
		if s.pos += gap; !s.atFieldStart() {
			s.pos++
		} else if _, ok := s.quoted(); !ok {
			s.pos++
		} else if s.unclosed > 0 {
			return end
		}
	}
}

// atFieldStart reports whether only blanks lie between a delimiter and pos.
func (s *scanner) atFieldStart() bool {
	at := s.pos
	for at > 0 && s.isBlank(s.data[at-1]) {
		at--
	}
	return at == 0 || s.data[at-1] == '\n' || s.data[at-1] == '\r' || bytes.HasSuffix(s.data[:at], []byte(s.separator)) ||
		s.splitsAtBlanks() && at < s.pos && (s.pos-at >= len(s.separator) || s.data[at] == '\t')
}

// countLines counts the line ends in data, of any kind.
func countLines(data []byte) int {
	lines := bytes.Count(data, []byte{'\n'})
	if returns := bytes.Count(data, []byte{'\r'}); returns > 0 {
		lines += returns - bytes.Count(data, []byte("\r\n"))
	}
	return lines
}
