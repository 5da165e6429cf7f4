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
@answer negate
func negate(x int) int { // «one¦一»
-return 0
+return -x
}
@check
t.require(t.number(1) == -1, "«no¦不对»")
@hint
«Use a minus.¦用负号。»
`

func TestCells(t *testing.T) {
	want := map[Edition][]Cell{
		{}: {
			{English, "# Title\n\n$$x$$", ""}, {English, "## Exercise", ""},
			{Answer, "// Exercise 7.1\n\nfunc negate(x int) int { // one\nreturn 0\n}", "7.1"}, {Check, "%check 7.1", "7.1"},
		},
		{Chinese: true, Solved: true}: {
			{Chinese, "# 标题\n\n$$x$$", ""}, {Chinese, "## 练习", ""},
			{Answer, "// 练习 7.1\n\nfunc negate(x int) int { // 一\nreturn -x\n}", "7.1"}, {Check, "%check 7.1", "7.1"},
		},
	}
	for _, source := range []string{sample, strings.ReplaceAll(sample, "\n", "\r\n")} {
		c, err := Parse(7, source)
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
		"text":                  "1: the source must start",
		"@go\n@code":            "2: @code is none",
		"@go\nx // «one»":       "2: a phrase is written",
		"@go\nx // «one¦一":      "2: a phrase is written",
		"@go\n@en\ntext\n@go":   "2: @en and @zh",
		"@go\n@zh":              "2: @en and @zh",
		"@answer\nx":            "1: @answer, and no other",
		"@answer f\n@check":     "2: @check and @hint",
		"@go\n\n@answer f\nx\n": "3: @answer and @check",
		"@go\n@check\ncheck()":  "2: @answer and @check",
	} {
		if _, err := Parse(7, source); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", source, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, source string) {
		c, err := Parse(7, source)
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
