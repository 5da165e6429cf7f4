package ipynb

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// assign gives each parameter to the first cell that declares it. If any cells
// are tagged "parameters", only those are considered.
func assign(cells []*cell, parameters map[string]string, declares func(code string) []string) (map[*cell]map[string]string, error) {
	if len(parameters) == 0 {
		return nil, nil
	}
	where := "no cell declares"
	tagged := slices.DeleteFunc(slices.Clone(cells), func(c *cell) bool { return !slices.Contains(c.tags, "parameters") })
	if len(tagged) > 0 {
		cells, where = tagged, `the cell tagged "parameters" does not declare`
	}
	owners := map[string]*cell{}
	for _, c := range slices.Backward(cells) {
		for _, name := range declares(c.source) {
			owners[name] = c
		}
	}
	assigned := map[*cell]map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		c := owners[name]
		if c == nil {
			return nil, fmt.Errorf("cannot set %s: %s it (%s)", name, where, listNames(owners))
		}
		if assigned[c] == nil {
			assigned[c] = map[string]string{}
		}
		assigned[c][name] = parameters[name]
	}
	return assigned, nil
}

func listNames(owners map[string]*cell) string {
	const most = 20
	names := slices.Sorted(maps.Keys(owners))
	if len(names) == 0 {
		return "there are no names to set"
	}
	if len(names) > most {
		names = append(names[:most], "…")
	}
	return "the names are " + strings.Join(names, ", ")
}

// recordParameters notes what a run replaced, which its source does not show.
func (nb *notebook) recordParameters(parameters map[string]string) {
	const field = "eigenbook_parameters"
	delete(nb.metadata, field)
	if len(parameters) > 0 {
		nb.metadata.set(field, parameters)
	}
}
