package tests

import (
	"io/fs"
	"strings"
	"testing"
)

func TestGradeGivesEverySolutionFullMarks(t *testing.T) {
	u := newUser(t)
	solutions := must(fs.Glob(tree, "notebooks/solutions/*.ipynb"))
	for _, name := range solutions {
		u.write("class/"+name, string(must(fs.ReadFile(tree, name))))
	}
	u.expect(2, "grade class", "-o marks.csv")
	u.expect(0, "grade class -o marks.csv --feedback back --timeout 1m", "to look at: 0")
	if sheet := u.read("marks.csv"); strings.Count(sheet, ",3,3") != len(solutions) {
		t.Errorf("the sheet is\n%s", sheet)
	}
	u.expect(0, "run back/notebooks/solutions/02-pca.ipynb", "✓ Correct.")
}

func TestAssignThenGrade(t *testing.T) {
	u := newUser(t)
	u.write("master.ipynb", notebookOf(
		"func half(x int) int {\n\t// BEGIN SOLUTION\n\treturn x / 2\n\t// END SOLUTION\n}",
		"// BEGIN HIDDEN TESTS\nhalf(9) == 4\n// END HIDDEN TESTS"))
	u.expect(0, "assign master.ipynb -o class/ann.ipynb")
	u.expect(0, "run class/ann.ipynb")
	u.write("class/bo.ipynb", strings.Replace(u.read("class/ann.ipynb"), "// YOUR CODE HERE", "return x >> 1", 1))
	u.expect(0, "grade class --key master.ipynb -o marks.csv", "0/1       ann.ipynb", "1/1       bo.ipynb")
}
