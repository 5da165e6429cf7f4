package kernel

import (
	"regexp"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/kernel/internal/format"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

const (
	// History is kept in memory, so the running session is the only one.
	historySession = 1
	maxKeptResult  = 4 << 10
)

type history []historyEntry

type historyEntry struct {
	line   int
	code   string
	result *string
}

func (h *history) add(code string, result lang.Bundle) {
	entry := historyEntry{line: len(*h) + 1, code: code}
	if text := format.PlainText(result); len(text) > 0 {
		text = text[:format.WholeRunes(text[:min(len(text), maxKeptResult)])]
		entry.result = new(string(text))
	}
	*h = append(*h, entry)
}

type historyRequest struct {
	Access  string `json:"hist_access_type"`
	Output  bool   `json:"output"`
	Session int    `json:"session"`
	Start   int    `json:"start"`
	Stop    int    `json:"stop"`
	Last    *int   `json:"n"`
	Pattern string `json:"pattern"`
	Unique  bool   `json:"unique"`
}

type historyReply struct {
	status
	Rows [][3]any `json:"history"` // session, line, and the code or [code, result]
}

func (k *Kernel) recall(_ *request, query historyRequest) historyReply {
	var found history
	switch query.Access {
	case "tail":
		found = k.history.last(query.Last)
	case "search":
		found = k.history.matching(query.Pattern, query.Unique).last(query.Last)
	case "range":
		if query.Session == 0 || query.Session == historySession {
			found = k.history.between(query.Start, query.Stop)
		}
	}
	reply := historyReply{succeeded, make([][3]any, len(found))}
	for i, entry := range found {
		reply.Rows[i] = [3]any{historySession, entry.line, entry.code}
		if query.Output {
			reply.Rows[i][2] = [2]*string{&entry.code, entry.result}
		}
	}
	return reply
}

func (h history) last(n *int) history {
	if n == nil || *n < 0 || *n > len(h) {
		return h
	}
	return h[len(h)-*n:]
}

// between returns the lines from start up to but not including stop, if there is one.
func (h history) between(start, stop int) history {
	return slices.DeleteFunc(slices.Clone(h), func(e historyEntry) bool {
		return e.line < start || stop > 0 && e.line >= stop
	})
}

// matching returns the entries that fit a pattern with the wildcards * and ?.
// With unique, it keeps only the latest of equal entries.
func (h history) matching(pattern string, unique bool) history {
	if pattern == "" {
		pattern = "*"
	}
	wildcards := strings.NewReplacer(`\\`, `\\`, `\*`, `.*`, `\?`, `.`)
	glob := regexp.MustCompile(`(?s)^` + wildcards.Replace(regexp.QuoteMeta(pattern)) + `$`)
	var found history
	seen := map[string]bool{}
	for _, entry := range slices.Backward(h) {
		if glob.MatchString(entry.code) && !seen[entry.code] {
			found = append(found, entry)
			seen[entry.code] = unique
		}
	}
	slices.Reverse(found)
	return found
}
