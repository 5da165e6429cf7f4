package chart

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

const (
	// nameWidth is the room for a name from the user's data, in a figure of the usual size.
	nameWidth  vg.Length = 150
	lineHeight vg.Length = 10.5 // of small text
	mostLines            = 3
)

// nameRoom grows with the figure's width, so that a larger Size shows more of each name.
func nameRoom(figureWidth vg.Length) vg.Length { return max(nameWidth, 0.3*figureWidth) }

// nameBox is the room that each name of a list may take.
type nameBox struct {
	style text.Style
	width vg.Length
	lines int
}

// linesIn returns how many lines a name may have within a height, with a gap to the next.
func linesIn(height vg.Length) int { return max(1, min(int((height-3)/lineHeight), mostLines)) }

// fit returns a label for each name, such that different names get different
// labels. It wraps them; if two lines are not enough, it drops what all of them share,
// and then cuts each around the place where it differs from its like.
func (b nameBox) fit(names []string) []string {
	names = slices.Clone(names)
	for i, name := range names {
		names[i] = strings.ReplaceAll(name, "\n", " ")
	}
	labels, whole := nameBox{b.style, b.width, min(b.lines, 2)}.wrapAll(names)
	if whole {
		return labels
	}
	short := withoutShared(names)
	labels, _ = b.wrapAll(short)
	for range 4 {
		for _, group := range confused(short, labels) {
			b.showDifference(short, group)
		}
		labels, _ = b.wrapAll(short)
	}
	for _, group := range confused(names, labels) { // the box holds too few letters
		for _, i := range group {
			labels[i] = strconv.Itoa(i+1) + "…"
		}
	}
	return labels
}

func (b nameBox) wrapAll(names []string) (labels []string, whole bool) {
	labels, whole = make([]string, len(names)), true
	for i, name := range names {
		var fits bool
		labels[i], fits = wrap(b.style, name, b.width, b.lines)
		whole = whole && fits
	}
	return labels, whole
}

// confused returns the groups of positions that have one label for several names.
func confused(names, labels []string) (groups [][]int) {
	byLabel := map[string][]int{}
	for i, label := range labels {
		byLabel[label] = append(byLabel[label], i)
	}
	for _, group := range byLabel {
		if slices.ContainsFunc(group, func(i int) bool { return names[i] != names[group[0]] }) {
			groups = append(groups, group)
		}
	}
	return groups
}

// showDifference replaces the middle of what a group's names start with by an ellipsis.
func (b nameBox) showDifference(names []string, group []int) {
	var members [][]rune
	for _, i := range group {
		members = append(members, []rune(names[i]))
	}
	shared := string(members[0][:sharedStart(members)])
	// Each round leaves less of the head, to make room for the next difference.
	head := shared[:fitting(b.style, shared, b.width*vg.Length(b.lines)/3)]
	for _, i := range group {
		names[i] = strings.TrimRight(head, " …") + "…" + names[i][len(shared):]
	}
}

// withoutShared replaces by an ellipsis the start and the end that all the names have.
func withoutShared(names []string) []string {
	const worthDropping = 4
	var rests [][]rune
	for _, name := range names {
		if name != "" {
			rests = append(rests, []rune(name))
		}
	}
	for range 2 { // from each end
		n := sharedStart(rests)
		for i, rest := range rests {
			if n >= worthDropping {
				rests[i] = append([]rune{'…'}, rest[n:]...)
			}
			slices.Reverse(rests[i])
		}
	}
	short := make([]string, len(names))
	for i, name := range names {
		if name != "" {
			short[i], rests = string(rests[0]), rests[1:]
		}
	}
	return short
}

// sharedStart counts the characters with which all the names start, but not
// those of a short word that only begins alike. It is zero if they are all one name.
func sharedStart(names [][]rune) int {
	const longestWord = 10
	n, differ := len(names[0]), false
	for _, name := range names {
		differ = differ || !slices.Equal(name, names[0])
		for n = min(n, len(name)); !slices.Equal(name[:n], names[0][:n]); {
			n--
		}
	}
	if !differ {
		return 0
	}
	for start := n; start > max(0, n-longestWord); start-- {
		if endsWord(names[0][start-1]) {
			return start
		}
	}
	return n
}

// endsWord reports whether a line may break after a character.
func endsWord(char rune) bool {
	return unicode.Is(unicode.Han, char) || !unicode.IsLetter(char) && !unicode.IsDigit(char)
}
