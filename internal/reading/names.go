package reading

import (
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/column"
)

// names returns the columns' names, and adds the headings that gave none to leftOut.
func (t *top) names(separator string) []string {
	b := describeBody(slices.Concat(t.headings, t.data))
	t.adoptGroups(b)
	// One complete row is enough, and other rows only say more.
	if at := slices.IndexFunc(t.headings, func(r record) bool { return b.isComplete(r.fields) }); at >= 0 && t.headings[at].at(0) != "" || at == 0 && t.headings[len(t.headings)-1].at(0) == "" {
		t.leftOut = slices.Concat(t.leftOut, t.headings[:at], t.headings[at+1:])
		t.headings = t.headings[at : at+1]
	}
	names := joinNames(t.headings)
	for j, name := range names {
		if names[j] = tidy(name); separator != "" {
			names[j] = column.Unguard(names[j])
		}
	}
	if t.hasRowNames(len(names), separator) {
		return slices.Insert(names, 0, "")
	}
	// NumPy writes its header as a comment.
	if rest, ok := strings.CutPrefix(names[0], "# "); ok && !strings.HasPrefix(rest, "of ") && t.headings[0].quoted == 0 && separator != "" {
		names[0] = rest
	} else if separator == " " && len(names) > 1 && names[0] == "#" && len(t.data) > 0 && len(t.data[0].fields) == len(names)-1 {
		return names[1:]
	}
	return names
}

// adoptGroups makes headings of the sparse rows just above incomplete ones.
func (t *top) adoptGroups(b body) {
	for {
		first := t.headings[0]
		at := slices.IndexFunc(t.leftOut, func(r record) bool { return r.line == first.line-1 })
		if names := joinNames(t.headings); at < 0 || b.isComplete(names) && names[0] != "" {
			return
		}
		above := t.leftOut[at]
		if above.filled() < 2 || above.isComment() || len(above.fields) != len(first.fields) {
			return
		}
		t.headings, t.leftOut = slices.Concat([]record{above}, t.headings), slices.Delete(t.leftOut, at, at+1)
	}
}

// isComplete reports names that tell apart all the columns in use. The first of
// those may have none, as above row names.
func (b body) isComplete(names []string) bool {
	used := slices.Sorted(slices.Values(slices.Concat(b.valued, b.text)))
	seen := make(map[string]bool, len(used))
	for k, j := range used {
		name := record{fields: names}.at(j)
		if seen[name] || name == "" && k > 0 && j < len(names) {
			return false
		}
		seen[name] = true
	}
	return true
}

// joinNames names each column by the lowest heading that has a cell for it. A
// name that repeats gets its group before it: the nearest cell above and to the left.
func joinNames(headings []record) []string {
	var names []string
	for _, r := range slices.Backward(headings) {
		names = append(names, make([]string, max(0, len(r.fields)-len(names)))...)
		uses := make(map[string]int, len(names))
		for _, name := range names {
			uses[name]++
		}
		group := ""
		for j, name := range names {
			if r.at(j) != "" {
				group = r.at(j)
			}
			if name == "" {
				names[j] = r.at(j)
			} else if uses[name] > 1 && group != "" {
				names[j] = group + " " + name
			}
		}
	}
	return names
}

// hasRowNames recognises R's tables, which have no heading above the row names.
// With commas, a decimal comma gives the same shape, so there R's quotes must show.
func (t *top) hasRowNames(names int, separator string) bool {
	byR := func(r record) bool { return len(r.fields) == names+1 && (separator != "," || r.quoted > 0) }
	return separator != "" && all(t.data, byR) && (separator != "," || t.headings[0].quoted == names) &&
		slices.ContainsFunc(t.data, func(r record) bool { return r.extent() > names })
}
