// Package ipynb reads, runs and writes notebook files without Jupyter.
package ipynb

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/eigenbook/eigenbook/internal/atomicfile"
	"github.com/eigenbook/eigenbook/kernel/internal/format"
)

const (
	maxFileSize = 512 << 20
	minorWithID = 5 // from nbformat 4.5 on, each cell has an id
)

// object is a JSON object whose unknown fields pass through untouched.
type object map[string]json.RawMessage

// get decodes a field into v, which it leaves alone if the field is absent.
func (o object) get(name string, v any) error {
	if raw, ok := o[name]; ok && json.Unmarshal(raw, v) != nil {
		return fmt.Errorf("its %q field is malformed", name)
	}
	return nil
}

func (o object) set(name string, v any) { o[name] = format.JSON(v) }

// notebook is a file in nbformat 4.
type notebook struct {
	fields   object
	metadata object
	cells    []*cell
}

type cell struct {
	fields object
	number int // among all cells, from 1
	isCode bool
	source string
	tags   []string

	count   int // 0 until it has run
	outputs []*output
}

func (c *cell) skipped() bool { return slices.Contains(c.tags, "skip-execution") }

func isScript(path string) bool { return strings.EqualFold(filepath.Ext(path), ".go") }

// read loads a notebook, or a .go file as a notebook of one cell.
func read(path string) (*notebook, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFileSize+1))
	if err != nil {
		return nil, err
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	switch {
	case len(data) > maxFileSize:
		return nil, fmt.Errorf("the file is over %d MiB; clear its outputs in Jupyter", maxFileSize>>20)
	case !utf8.Valid(data):
		return nil, errors.New("the file is not UTF-8 text; save it as UTF-8")
	case isScript(path):
		data = scriptAsNotebook(string(data))
	}
	nb, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("not a notebook that can be run: %w", err)
	}
	return nb, nil
}

func scriptAsNotebook(code string) []byte {
	return fmt.Appendf(nil, `{"nbformat": 4, "nbformat_minor": 5, "cells": [{"cell_type": "code", "source": %s}],
		"metadata": {"kernelspec": {"display_name": "Go (eigenbook)", "language": "go", "name": "eigenbook"}}}`,
		format.JSON(lines(code)))
}

func parse(data []byte) (*notebook, error) {
	nb := &notebook{}
	if err := json.Unmarshal(data, &nb.fields); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line := 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
			return nil, fmt.Errorf("its JSON breaks at line %d: %w", line, err)
		}
		return nil, errors.New("it is not a JSON object")
	}
	var major, minor int
	var cells []object
	err := errors.Join(nb.fields.get("nbformat", &major), nb.fields.get("nbformat_minor", &minor),
		nb.fields.get("metadata", &nb.metadata), nb.fields.get("cells", &cells))
	switch {
	case err != nil:
		return nil, err
	case major == 0:
		return nil, errors.New(`it has no "nbformat" field`)
	case major != 4:
		return nil, fmt.Errorf("it is in nbformat %d; open and save it in Jupyter to get nbformat 4", major)
	case cells == nil:
		return nil, errors.New(`it has no "cells" field`)
	}
	nb.fields.set("nbformat_minor", minor)
	if nb.metadata == nil {
		nb.metadata = object{}
	}
	var spec struct{ Language string }
	if err := nb.metadata.get("kernelspec", &spec); err != nil {
		return nil, err
	}
	if spec.Language != "" && !strings.EqualFold(spec.Language, format.Go.Name) {
		return nil, fmt.Errorf("its language is %q; if it holds Go, choose the kernel Go (eigenbook) in Jupyter and save it", spec.Language)
	}
	for i, fields := range cells {
		c, err := parseCell(fields, i+1)
		if err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
		if minor >= minorWithID && fields["id"] == nil {
			fields.set("id", rand.Text()[:8])
		}
		nb.cells = append(nb.cells, c)
	}
	return nb, nil
}

func parseCell(fields object, number int) (*cell, error) {
	var kind string
	var source multiline
	var metadata *struct{ Tags []string }
	err := errors.Join(fields.get("cell_type", &kind), fields.get("source", &source), fields.get("metadata", &metadata))
	switch {
	case err != nil:
		return nil, err
	case kind == "":
		return nil, errors.New(`it has no "cell_type" field`)
	case fields["source"] == nil:
		return nil, errors.New(`it has no "source" field`)
	}
	c := &cell{fields: fields, number: number, isCode: kind == "code", source: string(source)}
	if metadata == nil {
		fields.set("metadata", object{})
	} else {
		c.tags = metadata.Tags
	}
	return c, nil
}

// multiline is text that a file holds as one string or as a list of lines.
type multiline string

func (m *multiline) UnmarshalJSON(data []byte) error {
	var parts []string
	if json.Unmarshal(data, &parts) == nil {
		*m = multiline(strings.Join(parts, ""))
		return nil
	}
	return json.Unmarshal(data, (*string)(m))
}

func lines(text string) []string { return slices.AppendSeq([]string{}, strings.Lines(text)) }

// write saves the notebook as Jupyter lays it out. Code cells hold the outputs
// of this run alone, so nothing stale passes for a result. A cell that is tagged
// never to run stays as it was.
func (nb *notebook) write(path string) error {
	cells := make([]object, len(nb.cells))
	for i, c := range nb.cells {
		cells[i] = c.fields
		if !c.isCode || c.skipped() && c.fields["outputs"] != nil && c.fields["execution_count"] != nil {
			continue
		}
		c.forgetTimes()
		outputs := make([]object, len(c.outputs))
		for j, out := range c.outputs {
			outputs[j] = out.encode(c.count)
		}
		c.fields.set("outputs", outputs)
		c.fields.set("execution_count", nil)
		if c.count > 0 {
			c.fields.set("execution_count", c.count)
		}
	}
	nb.metadata.set("language_info", format.Go)
	nb.fields.set("metadata", nb.metadata)
	nb.fields.set("cells", cells)
	return atomicfile.Write(path, func(w io.Writer) error {
		enc := json.NewEncoder(w)
		enc.SetEscapeHTML(false)
		enc.SetIndent("", " ")
		return enc.Encode(nb.fields)
	})
}

// forgetTimes removes what JupyterLab, nbclient and their kin recorded of an earlier run.
func (c *cell) forgetTimes() {
	var metadata object
	_ = c.fields.get("metadata", &metadata) // parseCell has read it
	for _, name := range []string{"execution", "ExecuteTime", "executionInfo", "papermill"} {
		delete(metadata, name)
	}
	c.fields.set("metadata", metadata)
}
