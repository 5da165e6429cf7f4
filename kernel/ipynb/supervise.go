package ipynb

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/eigenbook/eigenbook/internal/crash"
	"github.com/eigenbook/eigenbook/kernel/internal/format"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// folderVariable tells a worker where to keep its journal and its last words.
const folderVariable = "EIGENBOOK_RUN_FOLDER"

// entry is a line of the journal: a cell that begins or has ended, or the run's end.
type entry struct {
	Cell, Count int
	Outputs     []journalOutput
	Summary     string
	Failure     string
}

type journalOutput struct {
	Kind    string
	Stream  lang.Stream
	Text    []byte
	Bundle  lang.Bundle
	Failure format.Failure
}

// journal is nil in a run that nobody supervises.
type journal struct{ *json.Encoder }

// record ignores errors: the journal matters only if the process dies.
func (j *journal) record(c *cell) {
	if j == nil {
		return
	}
	e := entry{Cell: c.number, Count: c.count}
	for _, o := range c.outputs {
		e.Outputs = append(e.Outputs, journalOutput{o.kind, o.stream, o.text, o.bundle, o.failure})
	}
	_ = j.Encode(e)
}

// Supervise is Run that saves the finished cells even if one kills the process.
// It starts this program again, with the same arguments, as a worker. That must
// lead to the same call, which there does the job and exits.
func (j Job) Supervise(ctx context.Context, language Language, terminal Terminal) (summary string, err error) {
	if folder := os.Getenv(folderVariable); folder != "" {
		if err := j.work(ctx, folder, language, terminal); err != nil {
			return "", err
		}
		os.Exit(0)
	}
	if j.Output == "" && j.Figures == "" {
		return j.Run(ctx, language, terminal)
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp("", "eigenbook-run-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	worker := exec.CommandContext(ctx, self, os.Args[1:]...)
	worker.Env = append(os.Environ(), folderVariable+"="+folder)
	worker.Stdin, worker.Stdout, worker.Stderr = os.Stdin, os.Stdout, os.Stderr
	worker.Cancel = func() error { return worker.Process.Signal(syscall.SIGTERM) } // on Windows, Ctrl-C has reached it too
	ending := worker.Run()

	entries := readJournal(filepath.Join(folder, "journal"))
	if last := len(entries) - 1; last >= 0 && entries[last].Cell == 0 {
		if entries[last].Failure != "" {
			return "", errors.New(entries[last].Failure)
		}
		return entries[last].Summary, nil
	}
	cause := crash.Cause(crash.Read(filepath.Join(folder, "crash")))
	return "", j.salvage(entries, cmp.Or(cause, fmt.Sprint(cmp.Or(ending, errors.New("exit status 0")))))
}

func (j Job) work(ctx context.Context, folder string, language Language, terminal Terminal) error {
	os.Unsetenv(folderVariable) // a cell may run eigenbook too
	file, err := os.Create(filepath.Join(folder, "journal"))
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := crash.Capture(filepath.Join(folder, "crash")); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	supervisor := os.Getppid()
	go func() {
		for os.Getppid() == supervisor {
			time.Sleep(200 * time.Millisecond)
		}
		os.RemoveAll(folder)
		stop()
	}()

	j.journal = &journal{json.NewEncoder(file)}
	var end entry
	if end.Summary, err = j.Run(ctx, language, terminal); err != nil {
		end.Failure = err.Error()
	}
	return j.journal.Encode(end)
}

// readJournal returns the entries that were written whole.
func readJournal(path string) (entries []entry) {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); ; {
		var e entry
		if decoder.Decode(&e) != nil {
			return entries
		}
		entries = append(entries, e)
	}
}

// salvage saves what a dead worker had done, with the cause under its last cell.
func (j Job) salvage(entries []entry, cause string) error {
	if len(entries) == 0 {
		return fmt.Errorf("crashed: %s", cause)
	}
	last := entries[len(entries)-1]
	died := fmt.Errorf("crashed in cell %d (In[%d]): %s", last.Cell, last.Count, cause)
	nb, err := read(j.Path)
	if err == nil {
		err = j.prepare()
	}
	if err != nil || last.Cell > len(nb.cells) {
		return errors.Join(died, err)
	}
	for _, e := range entries {
		c := nb.cells[e.Cell-1]
		c.count = e.Count
		for _, o := range e.Outputs {
			c.outputs = append(c.outputs, &output{kind: o.Kind, stream: o.Stream, text: o.Text, bundle: o.Bundle, failure: o.Failure})
		}
	}
	c := nb.cells[last.Cell-1]
	c.outputs = append(c.outputs, &output{kind: kindError, failure: format.NewFailure(&lang.Error{
		Name: "KernelDied", Message: cause, Traceback: []string{"The kernel died. The cause was:", cause},
	})})
	_, err = j.save(nb)
	return errors.Join(died, err)
}
