package ipynb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// Job is one run of one file.
type Job struct {
	Path        string            // a notebook, or a .go script that runs as one cell
	Output      string            // where to write the executed notebook, if anywhere
	Figures     string            // the folder for its figures, if any
	Parameters  map[string]string // see lang.Cell
	AllowErrors bool              // carry on after a cell that fails
	Timeout     time.Duration     // for all cells together; zero means no limit

	journal *journal
}

// Session is an interpreter that is closed after its job.
type Session interface {
	lang.Interpreter
	Close()
}

// Language is what a Job needs from an interpreter's package.
type Language struct {
	// Start returns a fresh session.
	Start func() (Session, error)
	// Declares lists the names that a cell declares at its top level.
	Declares func(code string) []string
}

// Run executes the job and sums it up in one line. The output and figures are
// saved even if a cell fails. Like Jupyter, Run first moves the process into
// the notebook's folder; a script stays where it was started. If the job times
// out, a cell may still be running, and the process should exit.
func (j Job) Run(ctx context.Context, language Language, terminal Terminal) (summary string, err error) {
	start := time.Now()
	nb, err := read(j.Path)
	if err != nil {
		return "", err
	}
	cells := nb.runnable()
	r := &runner{console: &console{Terminal: terminal}, journal: j.journal, allowErrors: j.AllowErrors, keepOutputs: j.Output != "" || j.Figures != ""}
	if r.parameters, err = assign(cells, j.Parameters, language.Declares); err != nil {
		return "", err
	}
	if err := j.prepare(); err != nil {
		return "", err
	}
	session, err := language.Start()
	if err != nil {
		return "", err
	}
	r.interpreter = session
	defer func() {
		if !r.abandoned {
			session.Close()
		}
	}()
	if j.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, j.Timeout, &lang.Error{
			Name: "Timeout", Message: fmt.Sprintf("the notebook ran for more than %v", j.Timeout),
		})
		defer cancel()
	}
	failure := r.run(ctx, cells)
	summary = fmt.Sprintf("ran %s in %.1f s", plural(len(cells), "cell"), time.Since(start).Seconds())

	figures, err := j.save(nb)
	if j.Figures != "" {
		summary += ", saved " + plural(figures, "figure")
	}
	if len(r.failures) > 0 {
		summary += fmt.Sprintf(", allowed %s; first, %v", plural(len(r.failures), "error"), r.failures[0])
	}
	return summary, errors.Join(failure, err)
}

// save writes the output and the figures, if they are wanted.
func (j Job) save(nb *notebook) (figures int, err error) {
	var figuresErr, outputErr error
	if j.Output != "" {
		nb.recordParameters(j.Parameters)
		outputErr = nb.write(j.Output)
	}
	if j.Figures != "" {
		figures, figuresErr = nb.saveFigures(j.Figures, strings.TrimSuffix(filepath.Base(j.Path), filepath.Ext(j.Path)))
	}
	return figures, errors.Join(outputErr, figuresErr)
}

// otherFormats are the endings that promise something other than a notebook.
var otherFormats = strings.Fields(".go .py .html .htm .pdf .md .tex .rst .txt .log .docx .pptx .csv .tsv .xlsx .png .jpg .svg .zip")

// prepare finds a bad destination before the time is spent, and makes the
// destinations absolute, since the working folder changes.
func (j *Job) prepare() (err error) {
	if j.Output != "" {
		if isFolder(j.Output) || os.IsPathSeparator(j.Output[len(j.Output)-1]) {
			j.Output = filepath.Join(j.Output, asNotebook(filepath.Base(j.Path)))
		}
		if slices.Contains(otherFormats, strings.ToLower(filepath.Ext(j.Output))) {
			return fmt.Errorf("the output is a notebook, so it cannot be called %s; end its name with .ipynb, "+
				`and then "jupyter nbconvert --to html" can make a page of it`, j.Output)
		}
		if j.Output, err = filepath.Abs(j.Output); err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(j.Output), 0o777); err != nil {
			return fmt.Errorf("cannot write the output: %w", err)
		}
	}
	if j.Figures != "" {
		if j.Figures, err = filepath.Abs(j.Figures); err != nil {
			return err
		}
		if err := os.MkdirAll(j.Figures, 0o777); err != nil {
			return fmt.Errorf("cannot save figures: %w", err)
		}
	}
	if isScript(j.Path) {
		return nil
	}
	return os.Chdir(filepath.Dir(j.Path))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// asNotebook names the executed form of a notebook or a script.
func asNotebook(path string) string {
	if isScript(path) {
		return path + ".ipynb"
	}
	return path
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
