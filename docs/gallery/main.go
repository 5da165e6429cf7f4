// Gallery redraws the pictures of a manual page by running the page's own code.
// Each Go block runs as a cell, and one that an <img> follows supplies that file.
// Given the word "course", it redraws the README's pictures from the notebooks.
package main

//go:generate go run . ../figures.md

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"log"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/image/draw"

	"github.com/eigenbook/eigenbook/internal/atomicfile"
	"github.com/eigenbook/eigenbook/interp"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

var block = regexp.MustCompile("(?s)```go\n(.*?)```\\s*(?:<img src=\"([^\"]+)\")?")

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: gallery PAGE.md | course")
	}
	var err error
	if os.Args[1] == "course" {
		err = redrawCourse()
	} else {
		err = redraw(os.Args[1])
	}
	if err != nil {
		log.Fatal(err)
	}
}

func redraw(page string) error {
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	blocks := block.FindAllStringSubmatch(string(text), -1)
	// What follows the last picture may write files, and need not run.
	for len(blocks) > 0 && blocks[len(blocks)-1][2] == "" {
		blocks = blocks[:len(blocks)-1]
	}
	session, err := interp.New(interp.Options{})
	if err != nil {
		return err
	}
	defer session.Close()
	for i, match := range blocks {
		code, file := match[1], match[2]
		result, err := session.Execute(context.Background(), lang.Cell{Code: code, Count: i + 1}, silent{})
		if err == nil && file != "" {
			err = save(result, filepath.Join(filepath.Dir(page), file), 1)
		}
		if err != nil {
			return fmt.Errorf("block %d: %w", i+1, err)
		}
	}
	return nil
}

// save writes the result's picture, with its width and height divided by shrink.
func save(result lang.Bundle, path string, shrink int) error {
	for _, content := range result {
		if content.MIME != "image/png" {
			continue
		}
		img, err := png.Decode(bytes.NewReader(content.Data))
		if err != nil {
			return err
		}
		if shrink > 1 {
			small := image.NewRGBA(image.Rectangle{Max: img.Bounds().Size().Div(shrink)})
			draw.BiLinear.Scale(small, small.Rect, img, img.Bounds(), draw.Src, nil)
			img = small
		}
		var file bytes.Buffer
		if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, withPalette(img)); err != nil {
			return err
		}
		return atomicfile.WriteFile(path, file.Bytes())
	}
	return fmt.Errorf("no picture for %s", path)
}

// silent is a frontend that drops everything.
type silent struct{}

func (silent) Write(lang.Stream, []byte)                     {}
func (silent) Display(lang.Bundle, string)                   {}
func (silent) Update(lang.Bundle, string)                    {}
func (silent) Clear(bool)                                    {}
func (silent) Input(context.Context, string) (string, error) { return "", nil }
