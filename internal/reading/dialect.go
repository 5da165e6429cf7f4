package reading

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// dialect is how delimited text is punctuated.
type dialect struct {
	separator string // " " means any run of spaces and tabs; see also wideGap
	backslash bool   // a quote within quotes is written \", as R does
	exact     bool   // see isExact
}

// wideGap is the separator of aligned columns whose text has spaces in it: any
// run of blanks but a lone space.
const wideGap = "  "

func (d dialect) splitsAtBlanks() bool { return d.separator[0] == ' ' }

var (
	unescapeQuotes    = strings.NewReplacer(`""`, `"`)
	unescapeLines     = strings.NewReplacer(`""`, `"`, "\r\n", "\n", "\r", "\n")
	unescapeBackslash = strings.NewReplacer(`\"`, `"`, "\r\n", "\n", "\r", "\n")
)

func (d dialect) unescaper() *strings.Replacer {
	switch {
	case d.exact:
		return unescapeQuotes
	case d.backslash:
		return unescapeBackslash
	}
	return unescapeLines
}

// findDialect returns the dialect that splits the first lines most regularly.
// separator may be empty.
func findDialect(head []byte, separator string) dialect {
	for _, own := range []string{",", "\t"} {
		if d := (dialect{separator: own, exact: true}); (separator == "" || separator == own) && isExact(head, d) {
			return d
		}
	}
	if separator != "" {
		return try(head, separator).dialect
	}
	// A comma loses ties, as it also appears inside numbers and text.
	best := try(head, ",")
	for _, separator := range []string{"|", ";", "\t"} {
		if t := try(head, separator); t.regularity >= best.regularity && t.regularity > 0 {
			best = t
		}
	}
	if t := try(head, "，"); t.regularity > best.regularity {
		best = t
	}
	if best.separator == "," && best.regularity > 0 && isColumnOfDecimalCommas(try(head, ";").records) {
		return dialect{separator: ";"}
	}
	// Numbers with blanks between them show tabs and spaces mixed, or rows of uneven length.
	if runs := count(best.records, hasRunOfNumbers); runs > 0 && (best.separator == "\t" || best.regularity == 0) {
		if t := try(head, " "); t.regularity > best.regularity || t.regularity == best.regularity && 2*runs > len(best.records) {
			return t.dialect
		}
	}
	if best.regularity > 0.5 {
		return best.dialect
	}
	// Blanks also separate words, so they count only between numbers or quotes.
	best.regularity = 0.5
	for _, separator := range []string{" ", wideGap} {
		if t := try(head, separator); t.regularity > best.regularity && 2*count(t.records, hasNumberOrQuotes) >= len(t.records) {
			best = t
		}
	}
	return best.dialect
}

func hasNumberOrQuotes(r record) bool { return r.quoted > 1 || slices.ContainsFunc(r.fields, isNumber) }

// hasRunOfNumbers reports a field that is several numbers with blanks between them.
func hasRunOfNumbers(r record) bool {
	return slices.ContainsFunc(r.fields, func(cell string) bool {
		words := strings.Fields(cell)
		return len(words) > 1 && !isNumber(cell) && all(words, isNumber)
	})
}

// trial is the first lines, less blanks and comments, as one dialect splits them.
type trial struct {
	dialect
	records    []record
	regularity float64 // the share of them that have the commonest number of fields above one
	misquoted  int
}

// try splits at a separator, with whichever way of escaping quotes fits better.
func try(head []byte, separator string) trial {
	doubled := split(head, dialect{separator: separator})
	if bytes.Contains(head, []byte(`\"`)) {
		escaped := split(head, dialect{separator: separator, backslash: true})
		if escaped.misquoted < doubled.misquoted || escaped.misquoted == doubled.misquoted && escaped.regularity > doubled.regularity {
			return escaped
		}
	}
	return doubled
}

func split(head []byte, d dialect) trial {
	t, s := trial{dialect: d}, scanner{dialect: d, data: head, line: 1}
	counts, commonest := make(map[int]int), 0
	for !s.done() && len(t.records) < 100 && (len(t.records) < 5 || s.pos < 1<<16) {
		if r := s.record(); r.filled() > 0 && !r.isComment() {
			t.records = append(t.records, r)
			if n := len(r.fields); n > 1 {
				if counts[n]++; counts[n] >= counts[commonest] {
					commonest = n
				}
			}
		}
	}
	regular := counts[commonest]
	if regular > 0 && t.records[0].quoted == commonest-1 && len(t.records[0].fields) == commonest-1 {
		regular++ // R's header, which has no field above the row names
	}
	t.regularity, t.misquoted = float64(regular)/float64(max(len(t.records), 1)), s.loose+min(s.unclosed, 1)
	return t
}

// isExact recognises the form in which package writing saves a table that the
// rules would not give back as it was: the names are quoted and end in LF, and
// every row ends in CRLF. Quotes then mark text. Other programs see nothing
// special in it, and an edit that evens out the line ends makes it ordinary.
func isExact(head []byte, d dialect) bool {
	s := scanner{dialect: d, data: head, line: 1}
	endsInCRLF := func() bool { return bytes.HasSuffix(head[:s.pos], []byte("\r\n")) }
	if names := s.record(); names.quoted < len(names.fields) || endsInCRLF() || s.done() {
		return false
	}
	for rows := 0; rows < 20 && !s.done(); rows++ {
		if s.record(); s.unclosed == 0 && !endsInCRLF() {
			return false
		}
	}
	return true
}

var loneNumber = regexp.MustCompile(`^[-+]?[\d.]+(,\d+)?$`)

// isColumnOfDecimalCommas recognises one name above lines such as 1,5, which
// as CSV would have more fields than names.
func isColumnOfDecimalCommas(lines []record) bool {
	if len(lines) < 2 || strings.Contains(lines[0].fields[0], ",") || isNumber(lines[0].fields[0]) {
		return false
	}
	return all(lines[1:], func(r record) bool {
		return len(r.fields) == 1 && (loneNumber.MatchString(r.fields[0]) || isMissingNumber(r.fields[0]))
	})
}
