package frame

import (
	"regexp"
	"slices"
	"strings"
)

// findSeparator picks the separator that splits the most of the first lines
// into one same number of fields.
func findSeparator(head []byte) string {
	// A comma loses ties, as it also appears inside numbers and text.
	best, bestShare := ",", 0.0
	for _, separator := range []string{"\t", ";", "|", ",", "，"} {
		if share := regularity(firstRecords(head, separator)); share > bestShare {
			best, bestShare = separator, share
		}
	}
	if best == "," && bestShare > 0 && isColumnOfDecimalCommas(firstRecords(head, ";")) {
		return ";"
	}
	// Blanks also separate words, so they count only between numbers.
	if bestShare > 0.5 {
		return best
	}
	bestShare = 0.5
	for _, separator := range []string{" ", wideGap} {
		records := firstRecords(head, separator)
		if share := regularity(records); share > bestShare && slices.ContainsFunc(records[len(records)-1].fields, isNumber) {
			best, bestShare = separator, share
		}
	}
	return best
}

// firstRecords returns the first lines that are neither blank nor comments.
func firstRecords(head []byte, separator string) []record {
	var records []record
	s := scanner{separator: separator, data: head, line: 1}
	for !s.done() && len(records) < 100 && (len(records) < 5 || s.pos < 1<<16) {
		if r := s.record(); r.filled() > 0 && !r.isComment() {
			records = append(records, r)
		}
	}
	return records
}

// regularity is the share of the records that have the commonest number of
// fields above one.
func regularity(records []record) float64 {
	counts, most := make(map[int]int), 0
	for _, r := range records {
		if n := len(r.fields); n > 1 {
			counts[n]++
			most = max(most, counts[n])
		}
	}
	return float64(most) / float64(max(len(records), 1))
}

var loneNumber = regexp.MustCompile(`^[-+]?[\d.]+(,\d+)?$`)

// isColumnOfDecimalCommas recognises one name above lines such as 1,5, which
// as CSV would have more fields than names.
func isColumnOfDecimalCommas(lines []record) bool {
	if len(lines) < 2 || strings.Contains(lines[0].fields[0], ",") || isNumber(lines[0].fields[0]) {
		return false
	}
	return !slices.ContainsFunc(lines[1:], func(r record) bool {
		return len(r.fields) > 1 || !loneNumber.MatchString(r.fields[0]) && !isMissingNumber(r.fields[0])
	})
}
