package main

import (
	"context"
	"fmt"
	"os"

	"github.com/eigenbook/eigenbook/interp"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// loadCell defines allX and allY from the files of a dataset.
const loadCell = `
import ("bufio"; "os")
func load(path string) *mat.Dense {
	file, err := os.Open(path)
	if err != nil { panic(err) }
	defer file.Close()
	var m mat.Dense
	if _, err := m.UnmarshalBinaryFrom(bufio.NewReaderSize(file, 1<<16)); err != nil { panic(err) }
	return &m
}
allX, allY := load(%q), []int{}
for _, class := range load(%q).RawMatrix().Data { allY = append(allY, int(class)) }`

// timeCell times our side as the kernel runs it: checking the cell, running it
// and rendering its value.
func timeCell(r row) error {
	session, err := interp.New(interp.Options{Process: true})
	if err != nil {
		return err
	}
	defer session.Close()
	count := 0
	run := func(cells ...string) error {
		for _, code := range cells {
			count++
			if _, err := session.Execute(context.Background(), lang.Cell{Code: code, Count: count}, noFrontend{}); err != nil {
				return fmt.Errorf("%s: %w", code, err)
			}
		}
		return nil
	}
	const useAll = "X, y := allX, allY"
	if err := run(fmt.Sprintf(loadCell, r.data.matrixFile(), r.data.labelsFile())); err != nil {
		return err
	}
	if r.warmRows > 0 {
		err = run(fmt.Sprintf("X, y := allX.Slice(0, %d, 0, allX.RawMatrix().Cols).(*mat.Dense), allY[:%[1]d]", r.warmRows), r.cell.setup, r.cell.timed, useAll, r.cell.setup)
	} else {
		err = run(useAll, r.cell.setup, r.cell.timed)
	}
	if err != nil {
		return err
	}
	best, _, err := bestTime(func() (any, error) { return nil, run(r.cell.timed) })
	if err != nil {
		return err
	}
	return side{Seconds: best.Seconds(), stem: cachePath("cell")}.write()
}

// noFrontend drops a cell's output.
type noFrontend struct{}

func (noFrontend) Write(lang.Stream, []byte)   {}
func (noFrontend) Display(lang.Bundle, string) {}
func (noFrontend) Update(lang.Bundle, string)  {}
func (noFrontend) Clear(bool)                  {}

func (noFrontend) Input(context.Context, string) (string, error) { return "", os.ErrClosed }
