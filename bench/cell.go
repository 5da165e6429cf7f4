package main

import (
	"bytes"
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

// A cellRunner is a session that has loaded a dataset. As a frontend, it keeps only
// what the last cell printed.
type cellRunner struct {
	*interp.Session
	count   int
	printed bytes.Buffer
}

func newCellRunner(data dataset) (*cellRunner, error) {
	session, err := interp.New(interp.Options{Process: true})
	if err != nil {
		return nil, err
	}
	c := &cellRunner{Session: session}
	return c, c.run(fmt.Sprintf(loadCell, data.matrixFile(), data.labelsFile()))
}

func (c *cellRunner) run(cells ...string) error {
	for _, code := range cells {
		c.count++
		c.printed.Reset()
		if _, err := c.Execute(context.Background(), lang.Cell{Code: code, Count: c.count}, c); err != nil {
			return fmt.Errorf("%s: %w", code, err)
		}
	}
	return nil
}

// timeCell times our side as the kernel runs it: checking the cell, running it
// and rendering its value.
func timeCell(r row) error {
	cells, err := newCellRunner(r.data)
	if err != nil {
		return err
	}
	defer cells.Close()
	run := cells.run
	const useAll = "X, y := allX, allY"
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

func (c *cellRunner) Write(_ lang.Stream, text []byte) { c.printed.Write(text) }
func (*cellRunner) Display(lang.Bundle, string)        {}
func (*cellRunner) Update(lang.Bundle, string)         {}
func (*cellRunner) Clear(bool)                         {}

func (*cellRunner) Input(context.Context, string) (string, error) { return "", os.ErrClosed }
