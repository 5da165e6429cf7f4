package reading

import (
	"slices"
	"strings"
)

// role is what a row near the top of a table is.
type role int

const (
	unclear role = iota // the user is asked
	sample
	heading // it names the columns, alone or with other rows
	units   // it describes them, and is left out
)

// rule gives a row its role, if it holds and no earlier rule does.
type rule struct {
	name  string
	role  role
	holds func(r row) bool
}

func judge(rules []rule, r row) rule {
	return rules[slices.IndexFunc(rules, func(rule rule) bool { return rule.holds(r) })]
}

func always(row) bool { return true }

// firstRowRules judge the first row of a table that has columns of values.
var firstRowRules = []rule{
	{"stand-ins that its columns hold again", unclear, func(r row) bool {
		return r.isWordy() && all(r.words, r.recurs) && r.wordsAre(isStandIn) > 0
	}},
	{"words above numbers", heading, row.isWordy},
	{"text cells in order above stored numbers", heading, func(r row) bool { return r.isTyped() && r.series(r.record).isOrdered() }},
	{"a class that later rows have", sample, func(r row) bool {
		return len(r.words) == 0 && slices.ContainsFunc(r.text, r.recurs)
	}},
	{"nothing but missing values", sample, func(r row) bool { return len(r.values) == 0 && !r.hasLabel() }},
	{"names for the text alone", heading, func(r row) bool { return len(r.values) == 0 && r.at(0) == "" }},
	{"a label and no values", unclear, func(r row) bool { return len(r.values) == 0 }},
	{"dates above numbers", heading, func(r row) bool {
		return len(r.below) > 0 && all(r.values, isDate) && !slices.ContainsFunc(r.below[0].fields, isDate)
	}},
	{"years above other numbers", heading, func(r row) bool {
		return r.standsOut(series.isYears) && (r.series(r.record).isOrdered() || len(r.values) == 1 && r.filled() > 1)
	}},
	{"more words than numbers", heading, func(r row) bool { return len(r.words) > len(r.values) }},
	{"a name, then numbers in order", heading, func(r row) bool {
		s, n := r.series(r.record), len(r.words)
		return n > 0 && r.wordsAre(isStandIn) == 0 && (r.words[n-1] == r.valued[n-1] && s.isOrdered() || len(s) > 3 && s.isSteady())
	}},
	{"both words and numbers", unclear, func(r row) bool { return len(r.words) > 0 }},
	{"column numbers", heading, func(r row) bool {
		s := r.series(r.record)
		if !s.isSteady() || s[1]-s[0] != 1 {
			return false
		}
		lacksIndex := r.at(0) == "" && len(r.below) > 0 && all(columnOf(r.below, 0), isFilled)
		return s[0] == 0 && (lacksIndex || r.isOverFractions()) || s[0] == 1 && len(s) > 2 && (lacksIndex || r.hasLabel() && r.isOverFractions())
	}},
	{"a scale, such as wavelengths", heading, func(r row) bool {
		return r.standsOut(series.isOrdered) && len(r.values) >= 10 ||
			r.series(r.record).isOrdered() && len(r.values) >= 4 && r.isOutlying() && (r.isOverFractions() || r.standsOut(series.isSteady))
	}},
	{"text cells above stored numbers", unclear, row.isTyped},
	{"numbers unlike those below", unclear, func(r row) bool {
		return len(r.values) > 1 && r.isOutlying() && (len(r.below) > 2 || r.hasLabel())
	}},
	{"numbers that could be a scale", unclear, func(r row) bool {
		enough := len(r.values) > 4 || len(r.values) > 2 && r.hasLabel()
		return enough && (r.standsOut(series.isSteady) || r.standsOut(series.isOrdered) && r.isOverFractions()) ||
			r.hasLabel() && r.series(r.record).isYears() && r.series(r.record).isSteady() || r.lacksLabel() && r.series(r.record).isOrdered()
	}},
	{"a label unlike those below", unclear, row.hasOddLabel},
	{"numbers like those below", sample, always},
}

// textRowRules judge the first row of a table that is all text.
var textRowRules = []rule{
	{"numbers, as the next row has", unclear, func(r row) bool {
		return len(r.below) > 0 && 2*count(r.fields, isValue) > r.filled() && 2*count(r.below[0].fields, isValue) > r.below[0].filled()
	}},
	{"text that no later row has", heading, func(r row) bool { return !slices.ContainsFunc(r.text, r.recurs) }},
	{"text above other classes", heading, func(r row) bool { return count(r.text, r.isNewClass) > count(r.text, r.recurs) }},
	{"classes that later rows have", sample, func(r row) bool {
		return 2*count(r.text, r.recurs) > len(r.text) || len(r.below) >= manyRows && !slices.ContainsFunc(r.text, r.isNewClass)
	}},
	{"some text that later rows have", unclear, always},
}

// nextRowRules judge a row under headings. Incomplete ones lack or repeat a name.
func nextRowRules(incomplete bool) []rule {
	return []rule{
		{"a line of dashes", units, func(r row) bool {
			return all(r.fields, func(cell string) bool { return strings.Trim(cell, "-–—:=") == "" }) && (len(r.fields) > 1 || len(r.at(0)) > 2)
		}},
		{"a class that later rows have", sample, func(r row) bool { return slices.ContainsFunc(r.text, r.recurs) }},
		{"years under names", heading, func(r row) bool {
			return r.standsOut(series.isYears) && (r.lacksLabel() || incomplete && len(r.values) > 1)
		}},
		{"years under names, with a label", unclear, func(r row) bool {
			return len(r.values) > 1 && len(r.below) > 1 && r.standsOut(series.isYears) && r.isOutlying()
		}},
		{"numbers under groups", unclear, func(r row) bool { return incomplete && r.isValued() && r.lacksLabel() }},
		{"numbers", sample, func(r row) bool { return len(r.values) >= len(r.words) }},
		{"words in place of measurements", sample, func(r row) bool {
			standIns := count(r.words, func(j int) bool { return isStandIn(r.at(j)) || isMissingNumber(r.at(j)) || r.recurs(j) })
			return standIns == len(r.words) || 2*standIns >= len(r.words) && !incomplete && r.hasLabel()
		}},
		{"units, types or questions", units, func(r row) bool {
			return r.isWordy() && (r.wordsAre(isDescription) == len(r.words) || 2*r.wordsAre(unit.MatchString) >= len(r.words) && (!incomplete || r.lacksLabel()))
		}},
		{"a label like the next row's", sample, row.isLabelledAsBelow},
		{"names under groups", heading, func(r row) bool { return incomplete || r.isWordy() && r.lacksLabel() }},
		{"words among numbers", sample, func(r row) bool { return len(r.values) > 0 }},
		{"one word throughout, which names nothing", sample, func(r row) bool {
			return len(r.words) > 1 && all(r.words, func(j int) bool { return r.at(j) == r.at(r.words[0]) })
		}},
		{"words where numbers should be", unclear, always},
	}
}
