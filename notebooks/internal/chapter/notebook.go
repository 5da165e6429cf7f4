package chapter

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// The fields are in alphabetical order, as Jupyter saves them.
type (
	notebook struct {
		Cells    []notebookCell  `json:"cells"`
		Metadata json.RawMessage `json:"metadata"`
		Major    int             `json:"nbformat"`
		Minor    int             `json:"nbformat_minor"`
	}
	notebookCell struct {
		Type     string          `json:"cell_type"`
		Count    json.RawMessage `json:"execution_count,omitempty"`
		ID       string          `json:"id"`
		Metadata cellMetadata    `json:"metadata"`
		Outputs  json.RawMessage `json:"outputs,omitempty"`
		Source   []string        `json:"source"`
	}
	cellMetadata struct {
		Ours map[string]string `json:"eigenbook,omitempty"`
		Tags []Kind            `json:"tags,omitempty"`
	}
)

const metadata = `{
	"eigenbook": {"generated_from": %q},
	"kernelspec": {"display_name": "Go (eigenbook)", "language": "go", "name": "eigenbook"},
	"language_info": {"file_extension": ".go", "mimetype": "text/x-go", "name": "go"}
}`

// encode returns the cells as a notebook file with no outputs.
func encode(cells []Cell, source string) ([]byte, error) {
	book := notebook{Metadata: fmt.Appendf(nil, metadata, source), Major: 4, Minor: 5}
	for i, c := range cells {
		cell := notebookCell{Type: "markdown", ID: fmt.Sprint("cell-", i+1), Source: slices.Collect(strings.Lines(c.Text))}
		if !c.Kind.IsProse() {
			cell.Type, cell.Count, cell.Outputs = "code", []byte("null"), []byte("[]")
		}
		if c.Kind == Answer || c.Kind == Check {
			// A copy of a cell gets a new id but keeps its metadata, which is how marking knows it for one.
			cell.ID = string(c.Kind) + "-" + strings.ReplaceAll(c.Exercise, ".", "-")
			cell.Metadata = cellMetadata{Ours: map[string]string{"cell": cell.ID}, Tags: []Kind{c.Kind}}
		}
		book.Cells = append(book.Cells, cell)
	}
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	err := encoder.Encode(book)
	return file.Bytes(), err
}

// ReadAll parses the sources in the notebooks folder, and returns them by name, such as 02-pca.
func ReadAll(notebooks fs.FS) (map[string]*Chapter, error) {
	sources, err := fs.Glob(notebooks, sourceOf("*"))
	if err != nil {
		return nil, err
	}
	chapters := make(map[string]*Chapter)
	for _, source := range sources {
		text, err := fs.ReadFile(notebooks, source)
		if err != nil {
			return nil, err
		}
		name := strings.TrimSuffix(path.Base(source), path.Ext(source))
		digits, _, _ := strings.Cut(name, "-")
		number, _ := strconv.Atoi(digits) // the contents have no number, and no exercises
		if chapters[name], err = Parse(number, string(text)); err != nil {
			return nil, fmt.Errorf("%s:%w", source, err)
		}
	}
	return chapters, nil
}

// Build returns every edition of every chapter, and their checks, by path in the notebooks folder.
func Build(notebooks fs.FS) (map[string][]byte, error) {
	chapters, err := ReadAll(notebooks)
	if err != nil {
		return nil, err
	}
	files := make(map[string][]byte)
	for name, c := range chapters {
		for _, e := range Editions {
			if e.Solved && name == "contents" {
				continue
			}
			if files[path.Join(e.Folder(), name+".ipynb")], err = encode(c.Cells(e), sourceOf(name)); err != nil {
				return nil, err
			}
		}
	}
	files["checks/exercises.go"], err = checksFile(chapters)
	return files, err
}

func sourceOf(name string) string { return "source/" + name + ".txt" }
