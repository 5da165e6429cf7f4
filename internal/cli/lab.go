package cli

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/eigenbook/eigenbook/install"
)

func defineLab(flags *flag.FlagSet) action {
	language := languageFlag(flags)
	yes := flags.Bool("yes", false, "if there is no JupyterLab, set one up without asking")
	return func(args []string) error {
		if len(args) == 0 || strings.HasPrefix(args[0], "-") {
			args = slices.Insert(args, 0, "")
		}
		dataDir, err := provideKernel()
		if err != nil {
			return err
		}
		course, err := writeCourse(args[0], *language)
		if err != nil {
			return err
		}
		lab, found := install.FindLab()
		if !found {
			if lab, err = setUpLab(*yes); err != nil {
				return fmt.Errorf("%w.\nThe kernel and the course are ready: VS Code opens the notebooks as they are, and \"eigenbook run NOTEBOOK\" needs no Jupyter", err)
			}
		}
		return lab.Run(install.Launch{Dir: course.Dir, Page: filepath.Base(course.Contents), DataDir: dataDir, Flags: args[1:]})
	}
}

// provideKernel installs the kernel, unless pip or conda has: a copy would hide
// their upgrades. In that case it returns their data folder.
func provideKernel() (packagedDir string, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if dir, ok := install.PackagedDir(self); ok {
		return dir, nil
	}
	dir, err := install.UserDir()
	if err != nil {
		return "", err
	}
	return "", installKernel(dir, install.DefaultName)
}

func setUpLab(agreed bool) (install.Lab, error) {
	setUp, err := install.PlanSetUp()
	if err != nil {
		return install.Lab{}, err
	}
	if !agreed && !ask(fmt.Sprintf("There is no JupyterLab. Download one, and set it up %s?", setUp)) {
		return install.Lab{}, errors.New(`nothing was set up; "eigenbook lab --yes" does it without asking`)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return setUp.Run(ctx, stdout)
}

// ask takes Enter for yes, and the end of the input for no.
func ask(question string) bool {
	fmt.Fprint(stdout, question, " [Y/n] ")
	answer, err := bufio.NewReader(stdin).ReadString('\n')
	if answer == "" && err != nil {
		fmt.Fprintln(stdout)
		return false
	}
	return slices.Contains([]string{"", "y", "yes", "是"}, strings.ToLower(strings.TrimSpace(answer)))
}
