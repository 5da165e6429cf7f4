package kernel

import (
	"unicode/utf8"

	"github.com/eigenbook/eigenbook/kernel/internal/format"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// position is a place in code. Jupyter counts code points, the interpreter bytes.
type position struct {
	Code   string `json:"code"`
	Cursor *int   `json:"cursor_pos"`
}

// byteOffset returns the cursor's offset, or the end if it has none or lies beyond.
func (p position) byteOffset() int {
	if p.Cursor != nil {
		left := *p.Cursor
		for offset := range p.Code {
			if left <= 0 {
				return offset
			}
			left--
		}
	}
	return len(p.Code)
}

type completeReply struct {
	status
	Matches  []string `json:"matches"`
	Start    int      `json:"cursor_start"`
	End      int      `json:"cursor_end"`
	Metadata struct {
		Types []completionType `json:"_jupyter_types_experimental"`
	} `json:"metadata"`
}

// completionType is what JupyterLab and VS Code show beside a match.
type completionType struct {
	Start     int    `json:"start"`
	End       int    `json:"end"`
	Text      string `json:"text"`
	Kind      string `json:"type"`
	Signature string `json:"signature"`
}

func (k *Kernel) complete(_ *request, at position) completeReply {
	cursor := at.byteOffset()
	found := k.interpreter.Complete(at.Code, cursor)
	if len(found.Candidates) == 0 {
		found.Start, found.End = cursor, cursor
	}
	reply := completeReply{
		status:  succeeded,
		Matches: make([]string, len(found.Candidates)),
		Start:   utf8.RuneCountInString(at.Code[:found.Start]),
		End:     utf8.RuneCountInString(at.Code[:found.End]),
	}
	reply.Metadata.Types = make([]completionType, len(found.Candidates))
	for i, c := range found.Candidates {
		reply.Matches[i] = c.Text
		reply.Metadata.Types[i] = completionType{reply.Start, reply.End, c.Text, c.Kind, c.Signature}
	}
	return reply
}

type inspectReply struct {
	status
	Found bool `json:"found"`
	format.Rich
}

func (k *Kernel) inspect(_ *request, at position) inspectReply {
	help := k.interpreter.Inspect(at.Code, at.byteOffset())
	return inspectReply{succeeded, len(help) > 0, format.NewRich(help)}
}

type isCompleteReply struct {
	Status lang.Status `json:"status"`
	Indent *string     `json:"indent,omitempty"`
}

func (k *Kernel) isComplete(_ *request, at position) isCompleteReply {
	verdict := k.interpreter.IsComplete(at.Code)
	if verdict.Status == lang.Incomplete {
		return isCompleteReply{verdict.Status, &verdict.Indent}
	}
	return isCompleteReply{Status: verdict.Status}
}
