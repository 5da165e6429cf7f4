package frame

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// isMissingText reports the spellings that programs write for a missing value.
func isMissingText(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NaN", "nan", "NaT", "NULL", "null", `\N`:
		return true
	}
	return false
}

// isMissingNumber adds spellings that mean missing among numbers, but might be
// real values among text: "None" is an answer, and "Na" an element.
func isMissingNumber(cell string) bool {
	if isMissingText(cell) {
		return true
	}
	if len(cell) > 10 {
		return false
	}
	switch strings.ToLower(cell) {
	case "na", "n/a", "n.a.", "n.a", "nan", "-nan", "null", "none", "nil", "missing", "?", ".", "..", "...", "…", "-", "--", "–", "—", "/", "缺失",
		"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!":
		return true
	}
	return false
}

// blankMissing empties the missing cells of a text column.
func blankMissing(cells []string) {
	// Among codes such as EU and ZA, NA is North America or Namibia.
	isTwoCapitals := func(cell string) bool {
		return len(cell) == 2 && cell != "NA" && unicode.IsUpper(rune(cell[0])) && unicode.IsUpper(rune(cell[1]))
	}
	amongCodes := slices.ContainsFunc(cells, isTwoCapitals) && !slices.ContainsFunc(cells, func(cell string) bool {
		return cell != "" && cell != "NA" && strings.ToUpper(cell) != cell
	})
	for i, cell := range cells {
		if isMissingText(cell) && (cell != "NA" || !amongCodes) {
			cells[i] = ""
		}
	}
}

// trim removes blanks, and their invisible kin, from both ends of a cell.
func trim(cell string) string {
	if n := len(cell); n == 0 || cell[0]-'!' < 0x5e && cell[n-1]-'!' < 0x5e {
		return cell
	}
	return strings.TrimFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == '\uFEFF' || r == '\u200B' || r == 0x1A
	})
}

// fold reduces text to what a reader would call the same: it ignores letter
// case and width, spacing, underscores and a final full stop.
func fold(text string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(text)), func(r rune) bool { return r == '_' || unicode.IsSpace(r) })
	return strings.TrimRight(strings.Join(words, " "), ".。")
}

// tidy gives text that looks the same the same bytes, so that it forms one class.
func tidy(cell string) string {
	if !hasNonASCII(cell) {
		return cell
	}
	return norm.NFC.String(strings.ReplaceAll(cell, "\u00a0", " "))
}
