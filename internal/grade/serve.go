package grade

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/eigenbook/eigenbook/internal/verdicts"
	"github.com/eigenbook/eigenbook/kernel/lang"
	"github.com/eigenbook/eigenbook/notebooks/checks"
)

// request and reply are the lines of JSON between grade and the process that runs an exercise.
type (
	request struct {
		Token string // tells the reply from whatever else reaches the pipe
		Code  string
		Count int
	}
	reply struct {
		Token   string
		Failure string // the cell's error, without its source, which may be hidden
		Shown   string // its last expression
		Wrong   string // its first verdict on a wrong answer
	}
)

// mostText bounds each text of a reply.
const mostText = 4000

// Serve is the child's side. It runs the cells that arrive, until their stream ends.
func Serve(session lang.Interpreter, requests io.Reader, replies io.Writer) error {
	checks.StartMarking()
	for decoder := json.NewDecoder(requests); decoder.More(); {
		var next request
		if err := decoder.Decode(&next); err != nil {
			return err
		}
		verdicts.TakeWrong()
		result, err := session.Execute(context.Background(), lang.Cell{Code: next.Code, Count: next.Count}, deaf{})
		answer := reply{Token: next.Token, Wrong: clip(verdicts.TakeWrong())}
		if err != nil {
			answer.Failure = clip(err.Error())
		}
		for _, content := range result {
			if content.MIME == "text/plain" {
				answer.Shown = clip(string(content.Data))
			}
		}
		line, _ := json.Marshal(answer) // strings always can be
		if _, err := fmt.Fprintf(replies, "\n%s\n", line); err != nil {
			return err
		}
	}
	return nil
}

func clip(text string) string {
	if len(text) > mostText {
		return strings.ToValidUTF8(text[:mostText], "") + "…"
	}
	return text
}

// deaf is a frontend that drops all output, so that printing proves nothing.
type deaf struct{}

func (deaf) Write(lang.Stream, []byte)                     {}
func (deaf) Display(lang.Bundle, string)                   {}
func (deaf) Update(lang.Bundle, string)                    {}
func (deaf) Clear(bool)                                    {}
func (deaf) Input(context.Context, string) (string, error) { return "", io.EOF }
