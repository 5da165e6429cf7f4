package frame

import "slices"

// noteDoubts points out what the user should look at.
func (t *table) noteDoubts(f *Frame) {
	if f.rows == 0 {
		t.note("The file has no rows of data.")
	} else if short := slices.DeleteFunc(t.short, func(line int32) bool { return line > t.lines[f.rows-1] }); len(short) > 0 {
		t.note("Rows with too few fields: %d, the first on line %d. Their last values count as missing.", len(short), short[0])
	}
	const mostColumns = 5
	noted := 0
	for _, c := range f.columns {
		if noted == mostColumns {
			return
		}
		if c.unordered != "" {
			t.note("T%s.", c.unordered[1:])
			noted++
		}
		if first, row := c.respelled(); row > 0 {
			t.note("Column %q has both %s and, on line %d, %s, which count as different classes.", c.name, quote(c.text[first]), t.lines[row], quote(c.text[row]))
			noted++
		}
		for i := range c.text {
			if c.isStray(i) {
				t.note("Column %q is mostly numbers, but line %d holds %s.", c.name, t.lines[i], quote(c.text[i]))
				noted++
				break
			}
		}
	}
}

// respelled finds two rows of a column of classes whose text differs only as
// fold allows, or returns zeros. Merging them would be a guess: Aa is not AA.
func (c column) respelled() (first, second int) {
	const mostClasses = 100
	seen, folded := make(map[string]bool), make(map[string]int)
	for i := 0; i < len(c.text) && len(seen) <= mostClasses && !c.isNumeric(); i++ {
		if cell := c.text[i]; cell != "" && !seen[cell] {
			if earlier, ok := folded[fold(cell)]; ok {
				return earlier, i
			}
			seen[cell], folded[fold(cell)] = true, i
		}
	}
	return 0, 0
}
