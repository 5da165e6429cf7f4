package chapter

import (
	"slices"
	"strings"
	"testing"
)

const sample = `@en
# Title
@zh
# 标题
@both
$$x$$
@en
## Exercise
@zh
## 练习
@answer
x := 1 // «one¦一»
-y := 0
+y := -x
@check
check(y, "«negate¦取负»")
`

func TestCells(t *testing.T) {
	want := map[Edition][]Cell{
		{}: {
			{English, "# Title\n\n$$x$$"}, {English, "## Exercise"},
			{Answer, "x := 1 // one\ny := 0"}, {Check, `check(y, "negate")`},
		},
		{Chinese: true, Solved: true}: {
			{Chinese, "# 标题\n\n$$x$$"}, {Chinese, "## 练习"},
			{Answer, "x := 1 // 一\ny := -x"}, {Check, `check(y, "取负")`},
		},
	}
	for _, source := range []string{sample, strings.ReplaceAll(sample, "\n", "\r\n")} {
		c, err := Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		for e, cells := range want {
			if got := c.Cells(e); !slices.Equal(got, cells) {
				t.Errorf("%+v: got %q, want %q", e, got, cells)
			}
		}
	}
}

func TestParseNamesTheLine(t *testing.T) {
	for source, want := range map[string]string{
		"text":                 "1: the source must start",
		"@go\n@code":           "2: @code is none",
		"@go\nx // «one»":      "2: a phrase is written",
		"@go\nx // «one¦一":     "2: a phrase is written",
		"@go\n@en\ntext\n@go":  "2: @en and @zh",
		"@go\n@zh":             "2: @en and @zh",
		"@go\n\n@answer\nx\n":  "3: @answer and @check",
		"@go\n@check\ncheck()": "2: @answer and @check",
	} {
		if _, err := Parse(source); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", source, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, source string) {
		c, err := Parse(source)
		if err != nil {
			return
		}
		for _, e := range Editions {
			if _, err := encode(c.Cells(e), "source/fuzz.txt"); err != nil {
				t.Error(err)
			}
		}
	})
}
