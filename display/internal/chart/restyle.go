package chart

import (
	"cmp"
	"slices"
)

// styled is a layer whose marks have styles.
type styled interface {
	// eachStyle visits each of them once.
	eachStyle(visit func(*Style))
}

// Restyle replaces styles, in the marks and in the legend.
func (c *Chart) Restyle(replacements map[Style]Style) {
	replace := func(style *Style) {
		if next, ok := replacements[*style]; ok {
			*style = next
		}
	}
	for _, layer := range c.Layers {
		if layer, ok := layer.(styled); ok {
			layer.eachStyle(replace)
		}
	}
	for i := range c.Legend.Entries {
		replace(&c.Legend.Entries[i].Style)
	}
}

func (s *Points) eachStyle(visit func(*Style)) {
	visit(&s.Style)
	for i := range s.Styles {
		visit(&s.Styles[i])
	}
}

func (b *Bars) eachStyle(visit func(*Style))  { visit(&b.Style) }
func (r *Route) eachStyle(visit func(*Style)) { visit(&r.Style) }

// MatchStyles gives a name one style in all the charts. Charts that share no
// name, even through others, keep their own.
func (g *Grid) MatchStyles() {
	charts := slices.Clone(g.Charts)
	slices.SortStableFunc(charts, func(a, b *Chart) int { return cmp.Compare(len(b.Legend.Entries), len(a.Legend.Entries)) })
	for len(charts) > 0 {
		agreed := agreement{map[string]Style{}, map[Style]bool{}}
		for next := 0; next >= 0; next = slices.IndexFunc(charts, agreed.concerns) {
			agreed.impose(charts[next])
			charts = slices.Delete(charts, next, next+1)
		}
	}
}

// agreement is the styles of a group of charts.
type agreement struct {
	byName map[string]Style
	taken  map[Style]bool
}

func (a agreement) concerns(c *Chart) bool {
	return slices.ContainsFunc(c.Legend.Entries, func(e Entry) bool {
		_, known := a.byName[e.Name]
		return known
	})
}

// impose gives a chart the agreed styles, and adds its other names to them.
func (a agreement) impose(c *Chart) {
	replacements, seen := map[Style]Style{}, map[string]bool{"": true}
	for _, entry := range c.Legend.Entries {
		// A second entry of one name is another series, and a chosen colour stays.
		style, known := a.byName[entry.Name]
		if !known || seen[entry.Name] || entry.Style&chosen != 0 {
			for style = entry.Style; a.taken[style] && style&chosen == 0; {
				style++
			}
		}
		if !known && !seen[entry.Name] {
			a.byName[entry.Name] = style
		}
		replacements[entry.Style], a.taken[style], seen[entry.Name] = style, true, true
	}
	c.Restyle(replacements)
}
