// Package grade marks a class's notebooks against the course or a teacher's
// master, and writes a master's copy for students.
//
// A key lists a notebook's given cells, answers and checks. A submission supplies
// the answers and nothing else. Each exercise is judged in a process of its own,
// which runs what a plan says that its check needs.
package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/kernel/ipynb"
)

// The time for one cell, unless a Job sets it. The course's checks take a small part of a second.
const CourseTimeout, KeyTimeout = 5 * time.Second, 30 * time.Second

// Job is the marking of one class.
type Job struct {
	Paths    []string      // files, and folders that are searched for notebooks
	Sheet    string        // where to write the marks
	Master   string        // the teacher's notebook; without it, each notebook is a chapter of the course
	Feedback string        // the folder for the notebooks with their verdicts, if any
	Timeout  time.Duration // for one cell
	Command  []string      // starts a process that calls Serve
}

// paper is one notebook and its marks.
type paper struct {
	path, name string
	problem    error // why it has no marks
	marks      []mark
}

// MemoryShare is what one exercise may use, in bytes.
func MemoryShare() uint64 { return min(2e9, memory.Limit()/4*3) }

// workers is how many notebooks are marked at once. Each has a core and its
// memory, so that no mark depends on what the rest of the class wrote.
func workers() int {
	return int(max(1, min(uint64(runtime.GOMAXPROCS(0)), memory.Limit()/4*3/MemoryShare())))
}

// Run marks the notebooks, and reports on each as soon as those before it are done.
// A notebook that cannot be marked is reported, and is no error.
func (j Job) Run(ctx context.Context, report io.Writer) error {
	start := time.Now()
	papers, err := j.papers()
	if err != nil {
		return err
	}
	if err := checkSheet(j.Sheet); err != nil {
		return err
	}
	if err := j.tryChild(ctx); err != nil {
		return fmt.Errorf("cannot run cells: %w", err)
	}
	keyFor, exercises, err := j.keys(ctx)
	if err != nil {
		return err
	}
	printer := newPrinter(report, papers)
	group, marking := errgroup.WithContext(ctx)
	group.SetLimit(workers())
	for _, p := range papers {
		group.Go(func() error {
			err := j.markPaper(marking, p, keyFor)
			if err == nil {
				printer.finished(p)
			}
			return err
		})
	}
	if err := group.Wait(); ctx.Err() != nil {
		return errors.New("interrupted, so no sheet was written")
	} else if err != nil {
		return err
	}
	papers = slices.DeleteFunc(slices.Clone(papers), func(p *paper) bool { return errors.Is(p.problem, errContents) })
	if err := writeSheet(j.Sheet, papers, exercises); err != nil {
		return err
	}
	printer.sumUp(len(papers), j.Sheet, time.Since(start))
	return nil
}

func (j Job) papers() (papers []*paper, err error) {
	for _, path := range j.Paths {
		if _, err := os.Stat(path); err != nil {
			return nil, err
		}
	}
	files, names, err := ipynb.Find(j.Paths, j.Feedback)
	if err != nil {
		return nil, err
	}
	for i, file := range files {
		if j.Feedback != "" && sameFile(filepath.Join(j.Feedback, names[i]), file) {
			return nil, fmt.Errorf("the feedback would replace %s; choose another folder for it", file)
		}
		if len(files) == 1 || !sameFile(file, j.Master) {
			papers = append(papers, &paper{path: file, name: filepath.ToSlash(names[i])})
		}
	}
	return papers, nil
}

// tryChild makes sure that cells run at all, or the whole class would be marked wrong.
func (j Job) tryChild(ctx context.Context) error {
	c, err := startChild(ctx, j.Command, nil)
	if err != nil {
		return err
	}
	answer, ended := c.run(&code{text: "1"}, time.Minute)
	if err := cmp.Or(c.close(), ended); err != nil || answer.Failure == "" {
		return err
	}
	return errors.New(answer.Failure)
}

type keyFinder func(*ipynb.Document) (*key, error)

// keys returns what finds a notebook's key, and the names of all the keys' exercises in order.
func (j *Job) keys(ctx context.Context) (find keyFinder, exercises []string, err error) {
	addExercises := func(k *key) {
		for _, t := range k.exercises {
			if !slices.Contains(exercises, t.name) {
				exercises = append(exercises, t.name)
			}
		}
	}
	if j.Master == "" {
		j.Timeout = cmp.Or(j.Timeout, CourseTimeout)
		chapters, err := readCourse()
		for _, chapter := range chapters {
			addExercises(chapter.key)
		}
		return chapters.keyFor, exercises, err
	}
	j.Timeout = cmp.Or(j.Timeout, KeyTimeout)
	k, err := openKey(j.Master)
	if err == nil {
		err = j.trySolutions(ctx, k)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", j.Master, err)
	}
	addExercises(k)
	return func(doc *ipynb.Document) (*key, error) {
		if source := sourceOf(doc); source != "" && k.source != "" && source != k.source {
			return nil, errors.New("it is another chapter than the key")
		}
		return k, nil
	}, exercises, nil
}

// trySolutions makes sure that a master's solutions pass, or the whole class would be marked wrong.
func (j Job) trySolutions(ctx context.Context, k *key) error {
	solved := &submission{key: k, answers: map[*keyCell]*code{}}
	for _, c := range k.cells {
		if c.role == answer {
			solved.answers[c] = &c.code
		}
	}
	for _, t := range k.exercises {
		if slices.ContainsFunc(t.answers, func(c *keyCell) bool { return !c.solved }) {
			continue
		}
		m, err := j.judge(solved).mark(ctx, t)
		if err != nil {
			return err
		}
		if m.outcome != right {
			return fmt.Errorf("its own solution does not pass the check in cell %d, so nobody was marked:\n%s%s", t.check.number, m.verdict, m.earlier)
		}
	}
	return nil
}

func (j Job) judge(s *submission) *judge {
	return &judge{submission: s, steps: s.sequence(), command: j.Command, timeout: j.Timeout, fatal: map[*step]bool{}}
}

var errContents = errors.New("it is the course's page of contents")

func openSubmission(path string, keyFor keyFinder) (*submission, error) {
	doc, err := ipynb.Open(path)
	if err != nil {
		return nil, err
	}
	if isContents(doc) {
		return nil, errContents
	}
	k, err := keyFor(doc)
	if err != nil {
		return nil, err
	}
	return newSubmission(doc, k), nil
}

// markPaper fails only for a reason that is not the student's.
func (j Job) markPaper(ctx context.Context, p *paper, keyFor keyFinder) error {
	s, problem := openSubmission(p.path, keyFor)
	if p.problem = problem; s == nil {
		return nil
	}
	judge := j.judge(s)
	for _, t := range s.key.exercises {
		m, err := judge.mark(ctx, t)
		if err != nil {
			return err
		}
		p.marks = append(p.marks, m)
	}
	if j.Feedback == "" {
		return nil
	}
	return writeFeedback(filepath.Join(j.Feedback, p.name), s, p)
}

func makeFolderFor(path string) error { return os.MkdirAll(filepath.Dir(path), 0o777) }
