package main

//go:generate go run . course

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/eigenbook/eigenbook/interp"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// coursePictures are the README's. Each is the result of the first cell of its
// chapter that holds the code.
var coursePictures = []struct{ chapter, code string }{
	{"01-svd", "layers.Reconstruct(k)"},
	{"02-pca", "display.Biplot("},
	{"08-isomap", ".Path(path...)"},
	{"12-choosing", "display.Panels("},
}

// redrawCourse writes them into docs/images, in both languages.
func redrawCourse() error {
	for _, edition := range []string{".", "zh"} {
		folder := filepath.Join("../images", edition)
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return err
		}
		for _, picture := range coursePictures {
			notebook := filepath.Join("../../notebooks", edition, picture.chapter+".ipynb")
			result, err := runUpTo(notebook, picture.code)
			if err == nil {
				err = save(result, filepath.Join(folder, picture.chapter+".png"), 2)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", notebook, err)
			}
		}
	}
	return nil
}

func runUpTo(path, code string) (lang.Bundle, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var notebook struct {
		Cells []struct {
			Type   string `json:"cell_type"`
			Source []string
		}
	}
	if err := json.Unmarshal(data, &notebook); err != nil {
		return nil, err
	}
	session, err := interp.New(interp.Options{})
	if err != nil {
		return nil, err
	}
	defer session.Close()
	for i, cell := range notebook.Cells {
		if cell.Type != "code" {
			continue
		}
		source := strings.Join(cell.Source, "")
		result, err := session.Execute(context.Background(), lang.Cell{Code: source, Count: i + 1}, silent{})
		if err != nil || strings.Contains(source, code) {
			return result, err
		}
	}
	return nil, fmt.Errorf("no cell holds %q", code)
}
