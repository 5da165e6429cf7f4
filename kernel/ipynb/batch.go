package ipynb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/eigenbook/eigenbook/internal/crash"
)

const (
	// BatchTimeout is each notebook's time in a batch that sets none.
	BatchTimeout = 5 * time.Minute

	killAfter  = abandonAfter + 8*time.Second // beyond a job's timeout: time to save its output
	maxVerdict = 4 << 10
)

// IsBatch reports whether paths may stand for more than one notebook.
func IsBatch(paths []string) bool { return len(paths) > 1 || isFolder(paths[0]) }

// Batch runs many notebooks, each in a process of its own, so that one that
// hangs or crashes cannot end the rest.
type Batch struct {
	// Paths are files, and folders that are searched for notebooks.
	Paths []string
	// Each holds every job's settings. Its Output and Figures are folders, in
	// which the notebooks' own folders are repeated.
	Each Job
	// Command returns the program and arguments that run one job. The program
	// prints one line on standard error, and fails if the job does.
	Command func(Job) []string
}

// Run writes a line to report for each notebook, and fails if any of them did.
func (b Batch) Run(ctx context.Context, report io.Writer) error {
	jobs, err := b.jobs()
	if err != nil {
		return err
	}
	failed := 0
	for i, job := range jobs {
		if ctx.Err() != nil {
			return fmt.Errorf("interrupted after %d of %d notebooks", i, len(jobs))
		}
		verdict, ok := b.runChild(ctx, job)
		status := "ok"
		if !ok {
			status = "FAIL"
			failed++
		}
		fmt.Fprintf(report, "%-4s  %s: %s\n", status, job.Path, verdict)
	}
	if failed > 0 {
		return fmt.Errorf("%d of %s failed", failed, plural(len(jobs), "notebook"))
	}
	return nil
}

func (b Batch) jobs() ([]Job, error) {
	var files []string
	for _, path := range b.Paths {
		files = append(files, b.find(path)...)
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("found no .ipynb files in %s", strings.Join(b.Paths, ", "))
	}
	names, err := relativeNames(b.Paths, files)
	if err != nil {
		return nil, err
	}
	jobs := make([]Job, len(files))
	for i, file := range files {
		job := b.Each
		job.Path = file
		if job.Output != "" {
			job.Output = filepath.Join(job.Output, asNotebook(names[i]))
			if sameFile(job.Output, file) {
				return nil, fmt.Errorf("the output would replace %s; choose another folder for it", file)
			}
		}
		if job.Figures != "" {
			job.Figures = filepath.Join(job.Figures, filepath.Dir(names[i]))
		}
		if job.Timeout == 0 {
			job.Timeout = BatchTimeout
		}
		jobs[i] = job
	}
	return jobs, nil
}

// find lists the notebooks under a folder, without Jupyter's checkpoints,
// archivers' litter and an earlier run's output. What cannot be read is listed
// too, so that it is reported and not skipped.
func (b Batch) find(root string) (files []string) {
	if !isFolder(root) {
		return []string{root}
	}
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, name)
		switch {
		case err != nil:
			files = append(files, path)
		case name == ".":
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX" || sameFile(path, b.Each.Output):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".ipynb"):
			files = append(files, path)
		}
		return nil
	})
	return files
}

// relativeNames names files from the deepest folder that holds all the roots,
// so that ann/pca.ipynb and bo/pca.ipynb stay apart.
func relativeNames(roots, files []string) ([]string, error) {
	base, err := filepath.Abs(roots[0])
	if err != nil {
		return nil, err
	}
	if !isFolder(base) {
		base = filepath.Dir(base)
	}
	names := make([]string, 0, len(files))
	for len(names) < len(files) {
		file, err := filepath.Abs(files[len(names)])
		if err != nil {
			return nil, err
		}
		name, err := filepath.Rel(base, file)
		if err != nil {
			return nil, err
		}
		if names = append(names, name); !filepath.IsLocal(name) {
			base, names = filepath.Dir(base), names[:0]
		}
	}
	return names, nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func (b Batch) runChild(ctx context.Context, job Job) (verdict string, ok bool) {
	ctx, cancel := context.WithTimeout(ctx, job.Timeout+killAfter)
	defer cancel()
	argv := b.Command(job)
	var said head
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stderr = &said
	cmd.WaitDelay = time.Second // A program that a cell started may hold the pipe open.
	err := cmd.Run()
	verdict, _, _ = strings.Cut(strings.TrimSpace(string(said)), "\n")
	if _, rest, found := strings.Cut(verdict, job.Path+": "); found {
		verdict = rest
	}
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return verdict, true
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Sprintf("killed, since it did not stop after %v", job.Timeout), false
	case ctx.Err() != nil:
		return "interrupted", false
	case cmd.ProcessState.ExitCode() == 1 && verdict != "":
		return verdict, false
	}
	return strings.TrimSpace(fmt.Sprintf("crashed (%v) %s", err, cmp.Or(crash.Cause(string(said)), verdict))), false
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(b []byte) (int, error) {
	*h = append(*h, b[:min(len(b), maxVerdict-len(*h))]...)
	return len(b), nil
}
