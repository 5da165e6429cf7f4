package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// outcome is what was measured for a row.
type outcome struct {
	row        row
	ours, cell side
	peers      []side
	program    float64 // seconds that a compiled program takes for the same work
}

// side is what was measured for one program.
type side struct {
	Name    string
	Seconds float64
	Again   float64   // seconds for a kernel to run the same cell again
	Peak    float64   // bytes of the whole process, data included; 0 if unknown
	Idle    float64   // resident bytes of a kernel that has finished its task
	Scores  []float64 `json:"-"` // one for each measure of quality
	stem    string    // the name of its files of timing and embedding, less the extension
}

// runRow leaves all work with data to child processes. A child's peak memory
// counts its parent's, so this one has to stay small.
func runRow(r row) (outcome, error) {
	if r.kernels != nil {
		return runKernels(r)
	}
	o := outcome{row: r}
	if _, err := os.Stat(r.data.labelsFile()); err != nil {
		if err := selfCommand("data", r).Run(); err != nil {
			return o, fmt.Errorf("preparing %s: %w", r.data.title, err)
		}
	}
	var err error
	if o.ours, err = runSide("eigenbook", cachePath("import"), selfCommand("import", r)); err != nil {
		return o, err
	}
	if *inCell && r.cell.timed != "" {
		if o.cell, err = runSide("cell", cachePath("cell"), selfCommand("cell", r)); err != nil {
			return o, err
		}
	}
	for i, p := range r.peers {
		if i >= max(r.contenders, 1) && !*allPeers {
			break
		}
		s, err := runPeer(r, p)
		if err != nil {
			return o, err
		}
		o.peers = append(o.peers, s)
	}
	return o, judge(&o)
}

func runPeer(r row, p peer) (side, error) {
	stem := cachePath(fmt.Sprintf("peer-%.8x", sha256.Sum256(fmt.Append(nil, r.data.name, p))))
	if *reuse {
		if s, err := readSide(stem); err == nil {
			return s, nil
		}
	}
	return runSide(p.name, stem, pythonCommand(peerScript, r, map[string]any{
		"setup": p.setup, "timed": p.timed, "stem": stem, "warmRows": r.warmRows, "judged": r.quality != nil,
		"budget": budget.Seconds(), "tooLong": tooLong.Seconds(),
	}))
}

// runSide runs a child that times itself, and adds its name and peak memory.
func runSide(name, stem string, child *exec.Cmd) (side, error) {
	if err := child.Run(); err != nil {
		return side{}, fmt.Errorf("%s: %w", name, err)
	}
	s, err := readSide(stem)
	if err != nil {
		return side{}, err
	}
	s.Name, s.Peak = name, peakMemory(child.ProcessState)
	return s, s.write()
}

func readSide(stem string) (side, error) {
	s := side{stem: stem}
	text, err := os.ReadFile(stem + ".json")
	if err != nil {
		return s, err
	}
	return s, json.Unmarshal(text, &s)
}

func (s side) write() error {
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(s.stem+".json", text, 0o644)
}

// judge scores every side's embedding with the same Python code.
func judge(o *outcome) error {
	if o.row.quality == nil {
		return nil
	}
	sides := []*side{&o.ours}
	for i := range o.peers {
		sides = append(sides, &o.peers[i])
	}
	var stems, expressions []string
	for _, s := range sides {
		stems = append(stems, s.stem)
	}
	for _, m := range o.row.quality {
		expressions = append(expressions, m.expression)
	}
	child := pythonCommand(judgeScript, o.row, map[string]any{"stems": stems, "expressions": expressions})
	child.Stdout = nil
	text, err := child.Output()
	if err != nil {
		return fmt.Errorf("judging: %w", err)
	}
	var scores [][]float64
	if err := json.Unmarshal(text, &scores); err != nil {
		return fmt.Errorf("judging gave %s: %w", text, err)
	}
	for i, s := range sides {
		s.Scores = scores[i]
	}
	return nil
}

// cachePath is a file in the folder that keeps data and results between runs.
func cachePath(name string) string { return filepath.Join(developerDir(), "bench", name) }
