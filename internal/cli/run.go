package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/eigenbook/eigenbook/interp"
	"github.com/eigenbook/eigenbook/kernel/ipynb"
)

func defineRun(flags *flag.FlagSet) action {
	job := ipynb.Job{Parameters: map[string]string{}}
	flags.StringVar(&job.Output, "o", "", "write the executed notebook to this `file`, or several into this folder")
	flags.StringVar(&job.Figures, "figures", "", "save the figures in this `folder`")
	flags.BoolVar(&job.AllowErrors, "allow-errors", false, "carry on after a cell that fails")
	quiet := flags.Bool("quiet", false, "print only the last line, which says how the run went")
	flags.Func("set", "give a variable or constant another value, as `name=value`; may be repeated", func(text string) error {
		name, value, ok := strings.Cut(text, "=")
		if name = strings.TrimSpace(name); !ok || name == "" {
			return errors.New("write it as name=value")
		}
		job.Parameters[name] = value
		return nil
	})
	limits := fmt.Sprintf("stop a notebook after this `time`, such as 90s (default: none for one notebook, %v for several)", ipynb.BatchTimeout)
	timeoutFlag(flags, &job.Timeout, limits)
	return func(paths []string) error {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		paths = expand(paths)
		if ipynb.IsBatch(paths) {
			return runBatch(ctx, paths, job)
		}
		job.Path = paths[0]
		if *quiet {
			return runJob(ctx, job, ipynb.Terminal{Stdin: stdin, Stdout: io.Discard, Stderr: io.Discard})
		}
		return runJob(ctx, job, ipynb.Terminal{Stdin: stdin, Stdout: stdout, Stderr: stderr})
	}
}

func timeoutFlag(flags *flag.FlagSet, timeout *time.Duration, usage string) {
	flags.Func("timeout", usage, func(text string) (err error) {
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			text += "s"
		}
		if *timeout, err = time.ParseDuration(text); err != nil || *timeout <= 0 {
			return errors.New("write a time above zero, such as 90s or 5m")
		}
		return nil
	})
}

func runJob(ctx context.Context, job ipynb.Job, terminal ipynb.Terminal) error {
	summary, err := job.Supervise(ctx, ipynb.Language{
		Start:    func() (ipynb.Session, error) { return interp.New(interp.Options{Process: true}) },
		Declares: interp.Declares,
	}, terminal)
	if err != nil {
		return fmt.Errorf("%s: %w", job.Path, err)
	}
	fmt.Fprintf(stderr, "%s: %s\n", job.Path, summary)
	return nil
}

func runBatch(ctx context.Context, paths []string, each ipynb.Job) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return ipynb.Batch{Paths: paths, Each: each, Command: func(job ipynb.Job) []string {
		argv := []string{
			self, "run", "--quiet", "-o=" + job.Output, "--figures=" + job.Figures,
			"--timeout=" + job.Timeout.String(), "--allow-errors=" + strconv.FormatBool(job.AllowErrors),
		}
		for name, value := range job.Parameters {
			argv = append(argv, "--set="+name+"="+value)
		}
		return append(argv, "--", job.Path)
	}}.Run(ctx, stdout)
}
