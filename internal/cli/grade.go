package cli

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/eigenbook/eigenbook/internal/grade"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/interp"
)

func defineGrade(flags *flag.FlagSet) action {
	var job grade.Job
	flags.StringVar(&job.Sheet, "o", "", "write the marks to this .csv or .xlsx `file`")
	flags.StringVar(&job.Master, "key", "", "mark against this `master` notebook, and not against the course")
	flags.StringVar(&job.Feedback, "feedback", "", "write each notebook, with its verdicts, into this `folder`")
	timeoutFlag(flags, &job.Timeout, fmt.Sprintf("stop a cell after this `time` (default %v, or %v with --key)", grade.CourseTimeout, grade.KeyTimeout))
	return func(paths []string) error {
		if job.Sheet == "" {
			return usageError("grade needs a file for the marks, as in -o marks.csv")
		}
		self, err := os.Executable()
		if err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		job.Paths, job.Command = expand(paths), []string{self, "grade-child"}
		return job.Run(ctx, stdout)
	}
}

func defineGradeChild(*flag.FlagSet) action {
	return func([]string) error {
		memory.Restrict(grade.MemoryShare())
		session, err := interp.New(interp.Options{Process: true})
		if err != nil {
			return err
		}
		return grade.Serve(session, stdin, stdout)
	}
}
