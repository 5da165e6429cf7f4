package grade

import (
	"fmt"
	"regexp"
	"strings"
)

// region is the kind of the lines between two of nbgrader's markers.
type region string

const (
	public      region = ""
	solution    region = "SOLUTION"
	hiddenTests region = "HIDDEN TESTS"
	markScheme  region = "MARK SCHEME"
)

// A marker is matched loosely, since one that was missed would hand out a solution.
var (
	marker      = regexp.MustCompile(`(?i)^\W*(BEGIN|END)[\s_-]+(SOLUTION|HIDDEN[\s_-]+TEST|MARK[\s_-]+SCHEME)S?\W*$`)
	strayMarker = regexp.MustCompile(`\b(BEGIN|END) +(SOLUTION|HIDDEN +TEST|MARK +SCHEME)`)
	regions     = map[byte]region{'S': solution, 'H': hiddenTests, 'M': markScheme}
)

// part is a run of a cell's lines, without its markers.
type part struct {
	region region
	indent string // of its marker
	text   string
}

// parts is a master's cell, cut at its markers.
type parts []part

func cutAtMarkers(source string, isCode bool) (parts, error) {
	cut := parts{{}}
	for line := range strings.Lines(source) {
		open := &cut[len(cut)-1]
		match := marker.FindStringSubmatch(strings.ToUpper(line))
		switch {
		case match == nil && isCode && strayMarker.MatchString(line):
			return nil, fmt.Errorf("a marker needs a line of its own: %s", strings.TrimSpace(line))
		case match == nil:
			open.text += line
		case match[1] == "BEGIN" && open.region == public:
			cut = append(cut, part{region: regions[match[2][0]], indent: line[:len(line)-len(strings.TrimLeft(line, " \t"))]})
		case match[1] == "END" && open.region == regions[match[2][0]]:
			cut = append(cut, part{})
		case open.region == public:
			return nil, fmt.Errorf("END %[1]s has no BEGIN %[1]s", regions[match[2][0]])
		default:
			return nil, unclosed(open.region)
		}
	}
	if open := cut[len(cut)-1].region; open != public {
		return nil, unclosed(open)
	}
	return cut, nil
}

func unclosed(r region) error { return fmt.Errorf("BEGIN %[1]s has no END %[1]s", r) }

func (p parts) has(r region) bool {
	for _, part := range p {
		if part.region == r {
			return true
		}
	}
	return false
}

// only joins the parts of some kinds.
func (p parts) only(kinds ...region) (text string) {
	for _, part := range p {
		for _, kind := range kinds {
			if part.region == kind {
				text += part.text
			}
		}
	}
	return text
}

var returns = regexp.MustCompile(`\breturn\b`)

// forStudents returns the public parts, with a stub in place of each solution.
func (p parts) forStudents(isCode bool) (text string) {
	for _, part := range p {
		switch {
		case part.region == public:
			text += part.text
		case part.region != solution:
		case !isCode:
			text += "YOUR ANSWER HERE\n"
		default:
			inFunction := strings.Count(text, "{") > strings.Count(text, "}")
			text += part.indent + "// YOUR CODE HERE\n"
			if inFunction && returns.MatchString(part.text) {
				text += part.indent + "panic(\"not written yet\")\n" // so that the cell compiles
			}
		}
	}
	return strings.TrimRight(text, "\r\n")
}
