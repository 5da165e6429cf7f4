package interp

import (
	"encoding/json"
	"os"
	"slices"
	"testing"
)

// Each scenario's output is that of the same code under the Go compiler.
func TestScenarios(t *testing.T) {
	data, err := os.ReadFile("testdata/scenarios.json")
	if err != nil {
		t.Fatal(err)
	}
	var scenarios []struct {
		Name, Stdout string
		Cells        []string
	}
	if err := json.Unmarshal(data, &scenarios); err != nil {
		t.Fatal(err)
	}
	for name, tiers := range map[string][]tier{
		"yaegi": {onlyYaegi}, "portable": {onlyPortable}, "unbuilt": {onlyPortable, onlyYaegi},
		"native": {always}, "mixed": {always, onlyYaegi, always, onlyPortable},
	} {
		t.Run(name, func(t *testing.T) {
			builds := slices.Contains(tiers, always)
			if builds {
				skipSlowBuilds(t)
			}
			for k, scenario := range scenarios {
				// Each build takes a quarter of a second, so the two compiled runs share the scenarios out.
				if builds && !*everyProgram && (k%2 == 0) == (name == "mixed") {
					continue
				}
				t.Run(scenario.Name, func(t *testing.T) {
					n, got := open(t), ""
					for i, cell := range scenario.Cells {
						n.tier = tiers[(i+k/2)%len(tiers)]
						got += n.run(cell)
					}
					if got != scenario.Stdout {
						t.Errorf("got %q, want %q", got, scenario.Stdout)
					}
				})
			}
		})
	}
}

func skipSlowBuilds(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("builds many plugins")
	}
	needCompiler(t)
}
