// Package cli is the command line, with a file for each command.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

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
	{"grade", "SUBMISSIONS...", "mark a class's notebooks, and write the sheet of marks", defineGrade, 1, many},
	{"assign", "MASTER", "write the students' copy of an assignment, without solutions or hidden tests", defineAssign, 1, 1},
	{"install", "", "make the kernel known to Jupyter", defineInstall, 0, 0},
	{"uninstall", "", "remove the kernel from Jupyter", defineUninstall, 0, 0},
	{"kernel", "CONNECTION_FILE", "be the kernel; Jupyter runs this", defineKernel, 1, 1},
	{"grade-child", "", "run one exercise's cells; grade runs this", defineGradeChild, 0, 0},
	{"version", "", "print the version", defineVersion, 0, 0},
}

// usageError is a mistake in the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

// Main runs the command that args name, and returns the exit status.
func Main(args []string) int {
	err := dispatch(args)
	if err == nil {
		return 0
	}
	fmt.Fprintln(stderr, "eigenbook:", err)
	if errors.As(err, new(usageError)) {
		fmt.Fprintln(stderr, `"eigenbook help" lists the commands, and "eigenbook help COMMAND" their flags.`)
		return 2
	}
	return 1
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
	if c.name == "kernel" && len(args) > 1 {
		args = args[:1] // Clients add arguments that are meant for Python's kernel, such as --debug.
	}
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
