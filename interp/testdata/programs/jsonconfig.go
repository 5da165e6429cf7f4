package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

type Level int

func (l Level) MarshalText() ([]byte, error)  { return []byte(strings.Repeat("*", int(l))), nil }
func (l *Level) UnmarshalText(b []byte) error { *l = Level(len(b)); return nil }

type base struct {
	ID   int      `json:"id,string"`
	Tags []string `json:"tags,omitempty"`
}

type Config struct {
	base
	*Extra
	Level   Level
	ByLevel map[Level]bool
	Raw     json.RawMessage
	When    time.Time `json:",omitzero"`
	Kids    []*Config `json:",omitempty"`
	secret  int
}

type Extra struct{ Note *string }

func main() {
	var c Config
	err := json.Unmarshal([]byte(`{"id":"7","note":"hi","level":"***","ByLevel":{"**":true},"Raw":[1, 2],"kids":[{"tags":["a"]}]}`), &c)
	fmt.Println(err, c.ID, *c.Note, c.Level, c.ByLevel)

	out, err := json.MarshalIndent(c, "", " ")
	fmt.Println(string(out), err)

	fmt.Println(json.Unmarshal([]byte(`{"kids":[{"tags":3}]}`), &c))
	fmt.Println(json.Unmarshal([]byte(`{}`), c))
}
