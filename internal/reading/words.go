package reading

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/eigenbook/eigenbook/internal/column"
)

// isMissingText reports the spellings that programs write for a missing value.
func isMissingText(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NaN", "nan", "NaT", "NULL", "null", `\N`:
		return true
	}
	return false
}

// spreadsheetError matches #DIV/0!, #SPILL! and their kin, in any language.
var spreadsheetError = regexp.MustCompile(`^#([¡¿]?\p{Lu}[\p{Lu}/0_.]+[!?]|NV|N/[DB]|Н/Д|GETTING_DATA)$`)

// isMissingNumber adds spellings that mean missing among numbers, but might be
// real values among text: "None" is an answer, and "Na" an element.
func isMissingNumber(cell string) bool {
	if isMissingText(cell) || cell[0] == '#' && spreadsheetError.MatchString(cell) {
		return true
	}
	if len(cell) > len("missing") {
		return false
	}
	switch strings.ToLower(cell) {
	case "na", "n/a", "n.a.", "n.a", "nan", "-nan", "null", "none", "nil", "missing", "?", ".", "..", "...", "…", "-", "--", "–", "—", "/", "缺失":
		return true
	}
	return false
}

var (
	bound     = regexp.MustCompile(`(?i)^([<>≤≥~≈＜＞]=?|about|approx\.?|ca\.|约) ?([-+$]?[.,]?\d|lo[dq]|dl)`)
	noReading = setOf("nd", "n.d.", "bdl", "lod", "loq", "trace", "tr", "absent", "sick", "excused", "refused", "withheld", "unknown", "pending", "dnf", "dns",
		"未检出", "未测", "缺考", "缓考", "免修", "请假", "缺勤")
)

// isStandIn reports what is written where there is no measurement, such as <0.01 or "absent".
func isStandIn(cell string) bool {
	if cell == "" || len(cell) > 20 {
		return false
	}
	return noReading[strings.ToLower(cell)] || strings.IndexByte("<>~aAcC\xe2\xe7\xef", cell[0]) >= 0 && bound.MatchString(cell)
}

// unit matches the commonest units of measurement.
var unit = regexp.MustCompile(`(?i)^([kcdmµμun]?(m|g|l|s|mol|pa|hz|v|w|j|wh|cal)[²³23]?|min|h|hr|days?|years?|yr|lbs?|ft|pp[mb]|°[cf]?|℃|[%‰$€£¥]|usd|eur|cny|rmb|[厘毫千]?[米克升秒]|公[斤里顷]|[万亿]?[元人吨个]|岁|分钟?|小时|天)(/\pL{1,3}[²³23]?)?$`)

var typeNames = setOf("int", "integer", "float", "double", "number", "numeric", "real", "continuous", "date", "datetime")

// isDescription reports a cell that says more of a column: a unit in brackets,
// a type, or a survey's question.
func isDescription(cell string) bool {
	return strings.ContainsAny(cell[:1], "([{") || strings.HasPrefix(cell, "（") || strings.HasSuffix(cell, "?") || strings.HasSuffix(cell, "？") || typeNames[cell]
}

// startsNote matches the opening of a footnote.
var startsNote = regexp.MustCompile(`(?i)^((data )?sources?|notes?|n\.b\.|remarks?|quelle|fuente|fonte|注[释意]?\d?|备注|说明|(数据|资料)?来源|制表人?|填表人|单位)\s*[:：]`)

var noteSign = regexp.MustCompile(`^(\*+|†|©|# )\s*\S`)

func setOf(words ...string) map[string]bool {
	set := make(map[string]bool, len(words))
	for _, word := range words {
		set[word] = true
	}
	return set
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

// tidy gives text that looks the same the same bytes, so that it forms one class.
func tidy(cell string) string {
	if !column.HasNonASCII(cell) {
		return cell
	}
	return norm.NFC.String(strings.ReplaceAll(cell, "\u00a0", " "))
}
