package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"text/template"

	"gonum.org/v1/gonum/stat"
)

type Student struct {
	Name  string
	Marks []float64
}

func (s Student) Mean() float64         { return stat.Mean(s.Marks, nil) }
func (s *Student) Above(x float64) bool { return s.Mean() > x }
func main() {
	t := template.Must(template.New("").Funcs(template.FuncMap{"shout": func(s Student) string { return strings.ToUpper(s.Name) }}).Parse("{{range $i, $s := .}}{{$i}}\t{{shout .}}\t{{.Mean | printf \"%.1f\"}}\t{{if .Above 70.0}}pass{{end}}\n{{end}}"))
	w := tabwriter.NewWriter(os.Stdout, 0, 8, 2, '.', 0)

	if err := t.Execute(w, []Student{{"Ann", []float64{80, 91}}, {"李雷", []float64{60}}}); err != nil {
		fmt.Println(err)
	}
	if err := w.Flush(); err != nil {
		panic(err)
	}
}
