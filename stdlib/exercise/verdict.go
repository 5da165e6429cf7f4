package exercise

import (
	"fmt"
	"html"
	"strings"
	"unicode"
)

// Verdict says whether an answer is right. It speaks Chinese if its hint does,
// and otherwise English. Its text starts with ✓ or ✗.
type Verdict struct {
	Right bool
	// Reason says how a wrong answer differs, where that is known.
	Reason string
	// Hint is shown if the answer is wrong.
	Hint string
}

// String returns the verdict as text.
func (v Verdict) String() string {
	say := v.phrases()
	if v.Right {
		return say.right.with()
	}
	text := strings.TrimSpace(say.wrong.with(v.Reason))
	if v.Hint != "" {
		text += "\n" + say.hint.with(v.Hint)
	}
	return text
}

// HTML returns the verdict as a green or an amber note.
func (v Verdict) HTML() string {
	color := "#e69f00"
	if v.Right {
		color = "#009e73"
	}
	return fmt.Sprintf(`<div style="border-left:4px solid %[1]s;background:%[1]s22;padding:6px 10px;white-space:pre-wrap">%[2]s</div>`,
		color, html.EscapeString(v.String()))
}

// phrase is a format for fmt.Sprintf.
type phrase string

func (p phrase) with(values ...any) string { return fmt.Sprintf(string(p), values...) }

type phrases struct {
	right, wrong, hint                            phrase
	foreign, empty, shape, number, element, entry phrase
}

var english = phrases{
	right:   "✓ Correct.",
	wrong:   "✗ Not yet. %s",
	hint:    "Hint: %s",
	foreign: "This %s is not a number, a list of numbers or a matrix with equal rows.",
	empty:   "The answer is empty.",
	shape:   "The answer is %d×%d, but should be %d×%d.",
	number:  "The answer is not %.6g.",
	element: "Element %d is %.6g, but should be %.6g.",
	entry:   "Row %d, column %d is %.6g, but should be %.6g.",
}

var chinese = phrases{
	right:   "✓ 正确。",
	wrong:   "✗ 还不对。%s",
	hint:    "提示：%s",
	foreign: "这个 %s 不是数、数的切片或各行等长的矩阵。",
	empty:   "答案还是空的。",
	shape:   "答案的形状是 %d×%d，应为 %d×%d。",
	number:  "答案不是 %.6g。",
	element: "下标 %d 处是 %.6g，应为 %.6g。",
	entry:   "第 %d 行第 %d 列是 %.6g，应为 %.6g。",
}

func (v Verdict) phrases() phrases {
	if strings.ContainsFunc(v.Hint, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		return chinese
	}
	return english
}
