package cli

import (
	"flag"
	"fmt"
	"os"

	"github.com/eigenbook/eigenbook/install"
)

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
