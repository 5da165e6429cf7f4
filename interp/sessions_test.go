package interp

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/eigenbook/eigenbook/interp/internal/randomgo"
)

var sessions = flag.Uint64("sessions", 24, "how many random sessions to compare with the compiler, from -seed on; a process has room for 100")

func TestTypesKeepTheirIdentity(t *testing.T) {
	for name, transcript := range readTranscripts(t, "testdata/identity.txt") {
		inLowerTiers(t, name, func(t *testing.T, n *notebook) { checkTranscript(t, n, transcript) })
	}
}

func TestClosuresFollowOrFail(t *testing.T) {
	for name, transcript := range readTranscripts(t, "testdata/closures.txt") {
		inLowerTiers(t, name, func(t *testing.T, n *notebook) { checkTranscript(t, n, transcript) })
	}
}

// The last cell of each prints what the compiler's build of the session's final code does.
func TestRealisticSessions(t *testing.T) {
	for name, transcript := range readTranscripts(t, "testdata/sessions.txt") {
		t.Run(name, func(t *testing.T) {
			n, cells := open(t), strings.Split(transcript, "\n---\n")
			n.run(cells[:len(cells)-1]...)
			checkTranscript(t, n, cells[len(cells)-1])
		})
	}
}

func TestRandomSessions(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the compiler")
	}
	var all []randomgo.Session
	declarations, calls := "", ""
	for seed := *firstSeed; seed < *firstSeed+*sessions; seed++ {
		s := randomgo.NewSession(seed)
		all, declarations, calls = append(all, s), declarations+s.Declarations, calls+s.Calls
	}
	output := goRun(t, "package main\n"+randomgo.SessionPrelude+declarations+"func main() {\n"+calls+"}\n")
	outputs := strings.Split(randomgo.WithoutSuffixes(output), randomgo.Separator)

	for i, s := range all {
		seed, wants := *firstSeed+uint64(i), make([]string, len(s.Cells))
		for k, cell := range s.Cells {
			if cell.Observes {
				wants[k], outputs = outputs[0], outputs[1:]
			}
		}
		check := func(name string, tiers ...tier) {
			t.Run(fmt.Sprint(seed, "/", name), func(t *testing.T) {
				if slices.Contains(tiers, always) {
					needCompiler(t)
				}
				checkSession(t, s, wants, tiers)
			})
		}
		check("yaegi", onlyYaegi)
		check("portable", onlyPortable)
		// A build takes a quarter of a second, and a session has some twenty cells.
		if *everyProgram || seed%60 == 1 {
			check("native", always)
		}
		if *everyProgram || seed%60 == 2 {
			check("mixed", onlyYaegi, always, onlyPortable)
		}
	}
}

func checkSession(t *testing.T, s randomgo.Session, wants []string, tiers []tier) {
	t.Helper()
	n, history := open(t), ""
	for i, cell := range s.Cells {
		n.tier, history = tiers[i%len(tiers)], history+cell.Code+"\n---\n"
		switch o := n.try(cell.Code); {
		case cell.MayRefuse && strings.Contains(o.traceback(), "has been redefined"):
			t.Log("refused:", cell.Code)
		case o.err != nil || o.stderr != "":
			t.Fatalf("%s%s\nafter\n%s", o.stderr, o.traceback(), history)
		case o.stdout != wants[i]:
			t.Fatalf("%s\nafter\n%s", firstDifference(o.stdout, wants[i]), history)
		}
	}
}
