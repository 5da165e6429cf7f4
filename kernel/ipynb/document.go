package ipynb

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// Document is a notebook to read and edit, without running it. What it has no
// field for is saved as it was, apart from the outputs.
type Document struct {
	Metadata Metadata
	Cells    []Cell

	file *notebook
}

// Cell is one cell of a Document.
type Cell struct {
	Type     string // code, markdown or raw
	ID       string // empty in a file from before nbformat 4.5
	Source   string
	Metadata Metadata
	// Output is all that a code cell shows once it is saved.
	Output lang.Bundle

	fields object
}

// Metadata is that of a notebook or a cell.
type Metadata map[string]json.RawMessage

// Get decodes an entry into v, and leaves v alone where the entry is absent or of another form.
func (m Metadata) Get(name string, v any) { _ = object(m).get(name, v) }

// Set replaces an entry.
func (m Metadata) Set(name string, v any) { object(m).set(name, v) }

// Tags returns the tags of a cell.
func (c Cell) Tags() (tags []string) {
	c.Metadata.Get("tags", &tags)
	return tags
}

// Open reads a notebook's file.
func Open(path string) (*Document, error) { return document(read(path)) }

// Decode reads a notebook from memory.
func Decode(data []byte) (*Document, error) { return document(parse(data)) }

func document(nb *notebook, err error) (*Document, error) {
	if err != nil {
		return nil, err
	}
	d := &Document{Metadata: Metadata(nb.metadata), file: nb}
	for _, c := range nb.cells {
		cell := Cell{Source: c.source, fields: c.fields}
		for name, field := range map[string]any{"cell_type": &cell.Type, "id": &cell.ID, "metadata": &cell.Metadata} {
			if err := c.fields.get(name, field); err != nil {
				return nil, fmt.Errorf("cell %d: %w", c.number, err)
			}
		}
		d.Cells = append(d.Cells, cell)
	}
	return d, nil
}

// Save writes the notebook. A cell that was added needs a Type, a Source and an ID.
func (d *Document) Save(path string) error {
	var minor int
	_ = d.file.fields.get("nbformat_minor", &minor) // parse has read it
	d.file.cells = nil
	for _, c := range d.Cells {
		saved := &cell{fields: c.fields, isCode: c.Type == "code"}
		if saved.fields == nil {
			saved.fields = object{"metadata": []byte("{}")}
			saved.fields.set("cell_type", c.Type)
		}
		if minor >= minorWithID {
			saved.fields.set("id", c.ID)
		}
		if c.Metadata != nil {
			saved.fields.set("metadata", c.Metadata)
		}
		saved.fields.set("source", lines(c.Source))
		if !strings.Contains(c.Source, "attachment:") {
			delete(saved.fields, "attachments")
		}
		if c.Output != nil {
			saved.outputs = []*output{{kind: kindDisplay, bundle: c.Output}}
		}
		d.file.cells = append(d.file.cells, saved)
	}
	delete(d.file.metadata, "widgets") // the state of outputs that are gone
	return d.file.write(path)
}

// Find lists the notebooks that paths stand for, as a Batch does, and names
// each from the deepest folder that holds them all. It passes over one file or folder.
func Find(paths []string, except string) (files, names []string, err error) {
	for _, path := range paths {
		files = append(files, Batch{Each: Job{Output: except}}.find(path)...)
	}
	if files = slices.Compact(files); len(files) == 0 {
		return nil, nil, fmt.Errorf("found no .ipynb files in %s", strings.Join(paths, ", "))
	}
	names, err = relativeNames(paths, files)
	return files, names, err
}
