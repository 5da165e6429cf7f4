package reading

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// startsJSON matches an object, an array of objects or arrays, or a line that is an
// array of numbers, after any comments and code fence.
var startsJSON = regexp.MustCompile(`^(\s*(` + "```" + `|#|//).*[\r\n])*\s*((\[\s*)?\{\s*(\}|["']([^"'\r\n]|\\.|'\w)*["']\s*:|"([^"\\]|\\.)*"\s*:)|\[\s*\[[-+\d\s]|\[[-+\d.eE, ]+(\] *([\r\n]|$)|$))`)

// betweenRecords matches what may stand before a record: punctuation of an
// enclosing array, comments and fences.
var betweenRecords = regexp.MustCompile(`^((` + "```" + `|#|//)[^\r\n]*[\r\n]?|\[\s*[{[])`)

var escapedCode = regexp.MustCompile(`^"\\u00(3\d|2[bd])\d+"`)

const deepestJSON = 100

// jsonNode is a place in the records. Each that holds values becomes a column.
type jsonNode struct {
	name, key string // the key is empty for an element
	values    column.Builder
	children  []*jsonNode // fields and elements, in order of appearance
	fields    map[string]*jsonNode
	items     []*jsonNode
	nextRow   int  // after the last that set it
	spelled   bool // its strings are numbers that keep their spelling
}

// jsonReader spreads valid JSON over the nodes.
type jsonReader struct {
	root  jsonNode
	nodes int
	row   int
	text  []byte // the rest of the record
}

// readJSON reads JSON Lines, or one array of objects.
func readJSON(ctx context.Context, s *stream, o Options) (*draft, error) {
	d, r := &draft{records: true, Table: Table{Lines: []int32{}}}, &jsonReader{}
	for {
		record, err := nextJSON(s)
		if err != nil {
			return nil, err
		}
		if record == nil {
			break
		}
		if !o.skips(s.line) {
			if err := checkText(record, s.line, o.Encoding); err != nil {
				return nil, err
			}
			if err := r.add(record); err != nil {
				return nil, fmt.Errorf("line %d: %w", s.line, err)
			}
			d.Lines = append(d.Lines, int32(s.line))
		}
		if s.pass(len(record)); r.row%256 == 0 {
			if err := checkSize(r.row, r.nodes); err != nil {
				return nil, err
			}
			if err := progress.Report(ctx, "reading", int(100*s.share()), 100); err != nil {
				return nil, err
			}
		}
	}
	if err := checkSize(r.row, r.nodes); err != nil {
		return nil, err
	}
	d.Rows = r.row
	if r.root.addColumns(d); len(d.Columns) == 0 {
		return nil, errEmpty
	}
	return d, nil
}

// nextJSON moves the stream's window to the next record and returns it, or nil at the end.
func nextJSON(s *stream) ([]byte, error) {
	for {
		s.pass(len(s.window) - len(bytes.TrimLeft(s.window, " \t\r\n,]\x00\x1a\uFEFF")))
		if len(s.window) > 0 && s.window[0] != '{' {
			if match := betweenRecords.Find(s.window); match != nil && (len(match) < len(s.window) || s.ended) {
				if match[0] == '[' {
					match = match[:1]
				}
				s.pass(len(match))
				continue
			}
		}
		switch size := recordSize(s.window); {
		case size >= 0:
			return s.window[:size], nil
		case s.ended && len(s.window) == 0:
			return nil, nil
		case s.ended:
			return s.window, nil
		case len(s.window) > maxRecordBytes:
			return nil, fmt.Errorf("the record on line %d is over the limit of %s; write one object on each line, and look for a bracket that is never closed", s.line, memory.Format(maxRecordBytes))
		}
		if err := s.fill(max(1<<20, min(2*len(s.window), maxRecordBytes+1))); err != nil {
			return nil, err
		}
	}
}

// recordSize returns the length of the object, array or line that text starts
// with, or -1 if it does not end.
func recordSize(text []byte) int {
	if len(text) == 0 || text[0] != '{' && text[0] != '[' {
		return bytes.IndexAny(text, "\r\n")
	}
	depth := 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			at += stringSize(text[at:]) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return -1
}

// stringSize returns the length, with its quotes, of the string that text starts with.
func stringSize(text []byte) int {
	at := 1
	for ; at < len(text) && text[at] != '"' && text[at] != '\n'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return at + 1
}

// pythonNumber matches what Python's json module writes for numbers that JSON lacks.
var pythonNumber = regexp.MustCompile(`"([^"\\]|\\.)*"|NaN|Infinity`)

func (r *jsonReader) add(record []byte) error {
	if !json.Valid(record) {
		record = pythonNumber.ReplaceAllFunc(record, func(match []byte) []byte {
			return []byte(cmp.Or(map[string]string{"NaN": "null", "Infinity": "1e999"}[string(match)], string(match)))
		})
		if err := json.Unmarshal(record, new(json.RawMessage)); err != nil {
			return fmt.Errorf("it is not valid JSON (%w); correct the line, or leave it out with the SkipLines option", err)
		}
	}
	if record[0] != '{' && record[0] != '[' {
		return fmt.Errorf("%s is not an object such as {\"x\": 1}; correct the line, or leave it out with the SkipLines option", column.Quote(string(record)))
	}
	r.text = record
	err := r.value(&r.root, 0)
	r.row++
	return err
}

// peek passes blanks and punctuation, and returns the next byte.
func (r *jsonReader) peek() byte {
	for r.text[0] <= ' ' || r.text[0] == ',' || r.text[0] == ':' {
		r.text = r.text[1:]
	}
	return r.text[0]
}

func (r *jsonReader) value(n *jsonNode, depth int) error {
	if n.nextRow > r.row {
		return fmt.Errorf("it has the key %q twice; keep one", n.name)
	}
	n.nextRow = r.row + 1
	switch first := r.peek(); first {
	case '{', '[':
		if depth == deepestJSON {
			return fmt.Errorf("it is nested more than the limit of %d deep", deepestJSON)
		}
		r.text = r.text[1:]
		for i := 0; r.peek() != '}' && r.peek() != ']'; i++ {
			child := r.child(n, first == '{', i)
			if r.nodes > maxColumns {
				return fmt.Errorf("%w; each element of an array is a column", checkSize(0, r.nodes))
			}
			if err := r.value(child, depth+1); err != nil {
				return err
			}
		}
		r.text = r.text[1:]
	case '"':
		// Package writing escapes the first character of a code such as 007.
		n.spelled = n.spelled || r.text[1] == '\\' && escapedCode.Match(r.text)
		n.values.SetCode(r.row, n.values.CodeOfBytes(r.string()))
	default:
		r.word(n)
	}
	return nil
}

func (r *jsonReader) child(n *jsonNode, isField bool, i int) *jsonNode {
	add := func(name string) *jsonNode {
		child := &jsonNode{name: name}
		n.children, r.nodes = append(n.children, child), r.nodes+1
		return child
	}
	if !isField {
		if i == len(n.items) {
			n.items = append(n.items, add(elementName(n.name, i)))
		}
		return n.items[i]
	}
	key := r.string()
	if i < len(n.children) && n.children[i].key == string(key) && len(key) > 0 { // most records have the same order
		return n.children[i]
	}
	child := n.fields[string(key)]
	if child == nil {
		if n.fields == nil {
			n.fields = make(map[string]*jsonNode)
		}
		child = add(fieldName(n.name, string(key)))
		child.key = string(key)
		n.fields[child.key] = child
	}
	return child
}

// elementName names the column of an array's element.
func elementName(array string, i int) string {
	if array == "" {
		return column.DefaultName(i)
	}
	return shortened(array) + "_" + strconv.Itoa(i)
}

// fieldName names the column of an object's field.
func fieldName(object, field string) string {
	if object == "" {
		return field
	}
	return shortened(object) + "." + field
}

// shortened bounds a name that may be repeated in thousands of columns.
func shortened(name string) string { return strings.ToValidUTF8(name[:min(len(name), 200)], "") }

func (r *jsonReader) string() []byte {
	quoted := r.text[:stringSize(r.text)]
	if r.text = r.text[len(quoted):]; bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	_ = json.Unmarshal(quoted, &text) // the record is valid
	return []byte(text)
}

// word reads a number, true, false or null.
func (r *jsonReader) word(n *jsonNode) {
	if v, size := scanNumber(r.text, '.'); size > 0 && r.text[size]-'0' > 9 {
		n.values.SetNumber(r.row, v)
		r.text = r.text[size:]
		return
	}
	word := string(r.text[:bytes.IndexAny(r.text, ",]} \t\r\n")])
	switch r.text = r.text[len(word):]; {
	case word == "true" || word == "false":
		n.values.SetText(r.row, word)
	case column.IsCode(word):
		n.values.SetText(r.row, word)
		n.spelled = true
	case word != "null":
		v, _ := strconv.ParseFloat(word, 64) // out of range, it is infinite
		n.values.SetNumber(r.row, v)
	}
}

func (n *jsonNode) addColumns(d *draft) {
	for _, child := range n.children {
		if b := &child.values; b.Numbers != nil || b.Codes != nil || len(child.children) == 0 {
			d.Columns, d.literal = append(d.Columns, b.Column(child.name, d.Rows)), append(d.literal, !child.spelled)
		}
		child.addColumns(d)
	}
}
