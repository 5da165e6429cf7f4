// Eigenbook is a Go kernel for Jupyter, with dimensionality reduction built in
// and a course that runs on it. Run "eigenbook help" for its commands.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/eigenbook/eigenbook/install"
	"github.com/eigenbook/eigenbook/interp"
	"github.com/eigenbook/eigenbook/kernel"
	"github.com/eigenbook/eigenbook/kernel/ipynb"
	"github.com/eigenbook/eigenbook/notebooks"
)

// release is set by the release script.
var release string

// The real streams: a session gives os.Stdin, os.Stdout and os.Stderr to its cells.
var stdin, stdout, stderr = os.Stdin, os.Stdout, os.Stderr

type command struct {
	name, arguments, purpose string
	// define declares the command's flags, and returns the command.
	define func(*flag.FlagSet) action
	// The range of the number of arguments.
	least, most int
}

type action func(args []string) error

const many = 1 << 30

var commands = []command{
	{"lab", "[DIR] [-- JUPYTERLAB FLAGS]", "install the kernel, write the course, and open JupyterLab", defineLab, 0, many},
	{"run", "NOTEBOOK...", "run a notebook, a .go script or a folder of notebooks, without Jupyter", defineRun, 1, many},
	{"course", "DIR", "write the course's notebooks, keeping the files that exist", defineCourse, 1, 1},
	{"install", "", "make the kernel known to Jupyter", defineInstall, 0, 0},
	{"uninstall", "", "remove the kernel from Jupyter", defineUninstall, 0, 0},
	{"kernel", "CONNECTION_FILE", "be the kernel; Jupyter runs this", defineKernel, 1, many},
	{"version", "", "print the version", defineVersion, 0, 0},
}

// usageError is a mistake in the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

func main() {
	err := dispatch(os.Args[1:])
	if err == nil {
		return
	}
	fmt.Fprintln(stderr, "eigenbook:", err)
	if errors.As(err, new(usageError)) {
		fmt.Fprintln(stderr, `"eigenbook help" lists the commands, and "eigenbook help COMMAND" their flags.`)
		os.Exit(2)
	}
	os.Exit(1)
}

func dispatch(args []string) error {
	if len(args) == 0 {
		args = []string{"help"}
	}
	name, args := strings.TrimLeft(args[0], "-"), args[1:]
	if name == "help" || name == "h" {
		if len(args) == 0 {
			printCommands()
			return nil
		}
		name, args = args[0], []string{"-h"}
	}
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == name })
	if i < 0 {
		return usageError(fmt.Sprintf("there is no command %q", name))
	}
	c := commands[i]
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	run := c.define(flags)
	args, err := parse(flags, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(stdout, "eigenbook %s: %s\n", strings.TrimSpace(c.name+" "+c.arguments), c.purpose)
		flags.SetOutput(stdout)
		flags.PrintDefaults()
		return nil
	case err != nil:
		return usageError(err.Error())
	case len(args) < c.least:
		return usageError(c.name + " needs " + strings.TrimSuffix(c.arguments, "..."))
	case len(args) > c.most:
		return usageError(fmt.Sprintf("%s does not expect %q", c.name, args[c.most]))
	}
	return run(args)
}

// parse lets flags follow arguments, up to a "--".
func parse(flags *flag.FlagSet, words []string) (args []string, err error) {
	var verbatim []string
	if i := slices.Index(words, "--"); i >= 0 {
		words, verbatim = words[:i], words[i+1:]
	}
	for {
		if err := flags.Parse(words); err != nil || flags.NArg() == 0 {
			return append(args, verbatim...), err
		}
		args, words = append(args, flags.Arg(0)), flags.Args()[1:]
	}
}

func printCommands() {
	fmt.Fprint(stdout, "eigenbook is a Go kernel for Jupyter, with dimensionality reduction built in.\n\n")
	for _, c := range commands {
		fmt.Fprintf(stdout, "  eigenbook %s\n      %s\n", strings.TrimSpace(c.name+" "+c.arguments), c.purpose)
	}
	fmt.Fprint(stdout, "\n\"eigenbook help COMMAND\" lists a command's flags.\n")
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return strings.Trim(info.Main.Version, "()")
	}
	return release
}

func defineVersion(*flag.FlagSet) action {
	return func([]string) error {
		fmt.Fprintf(stdout, "eigenbook %s %s %s/%s\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		return nil
	}
}

// defineKernel ignores further arguments, which `jupyter run` passes to any kernel.
func defineKernel(*flag.FlagSet) action {
	return func(args []string) error {
		ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
		defer stop()
		k, err := kernel.Listen(args[0], version(), stderr)
		if err != nil {
			return err
		}
		defer k.Close()
		// Jupyter keeps the connection file's name when it restarts a kernel.
		session, err := interp.New(interp.Options{Process: true, CrashFile: args[0] + ".crash"})
		if err != nil {
			return err
		}
		if idle := k.Serve(ctx, session); idle {
			session.Close()
		}
		return nil
	}
}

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
	flags.Func("timeout", limits, func(text string) (err error) {
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			text += "s"
		}
		if job.Timeout, err = time.ParseDuration(text); err != nil || job.Timeout <= 0 {
			return errors.New("write a time above zero, such as 90s or 5m")
		}
		return nil
	})
	return func(paths []string) error {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		defer stop()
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

func runJob(ctx context.Context, job ipynb.Job, terminal ipynb.Terminal) error {
	summary, err := job.Run(ctx, ipynb.Language{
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

// defineLocation declares the flags that say where a kernelspec lies.
func defineLocation(flags *flag.FlagSet, change func(dataDir, name string) error) action {
	user := flags.Bool("user", false, "for this user (the default)")
	environment := flags.Bool("sys-prefix", false, "in the active Python environment")
	prefix := flags.String("prefix", "", "under this `folder`; /usr/local serves every user")
	name := flags.String("name", install.DefaultName, "the kernel's `name`")
	return func([]string) error {
		dir, err := install.UserDir()
		switch {
		case *user && *environment, *prefix != "" && (*user || *environment):
			return usageError("give only one of --user, --sys-prefix and --prefix")
		case *environment:
			dir, err = install.EnvironmentDir()
		case *prefix != "":
			dir, err = install.PrefixDir(*prefix), nil
		}
		if err != nil {
			return err
		}
		return change(dir, *name)
	}
}

func defineInstall(flags *flag.FlagSet) action { return defineLocation(flags, installKernel) }

func installKernel(dataDir, name string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	dir, err := install.Install(dataDir, name, self)
	if err == nil {
		fmt.Fprintln(stdout, "Installed the kernel in", dir)
	}
	return err
}

func defineUninstall(flags *flag.FlagSet) action {
	return defineLocation(flags, func(dataDir, name string) error {
		dir, err := install.Uninstall(dataDir, name)
		if err == nil {
			fmt.Fprintln(stdout, "Removed", dir)
		}
		return err
	})
}

func defineCourse(flags *flag.FlagSet) action {
	language := flags.String("lang", "en", "the course's `language`: en or zh")
	return func(args []string) error {
		written, kept, err := notebooks.Write(args[0], *language)
		if err == nil {
			fmt.Fprintf(stdout, "The course is in %s: %d files written, %d kept as they were\n", args[0], len(written), len(kept))
		}
		return err
	}
}

func defineLab(flags *flag.FlagSet) action {
	writeCourse := defineCourse(flags)
	return func(args []string) error {
		if len(args) == 0 || strings.HasPrefix(args[0], "-") {
			args = slices.Insert(args, 0, "eigenbook-course")
		}
		dataDir, err := install.UserDir()
		if err != nil {
			return err
		}
		if err := installKernel(dataDir, install.DefaultName); err != nil {
			return err
		}
		if err := writeCourse(args); err != nil {
			return err
		}
		return install.Lab(args[0], args[1:])
	}
}
