package cli

import (
	"flag"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/install"
)

func defineLab(flags *flag.FlagSet) action {
	language := languageFlag(flags)
	return func(args []string) error {
		if len(args) == 0 || strings.HasPrefix(args[0], "-") {
			args = slices.Insert(args, 0, "")
		}
		dataDir, err := install.UserDir()
		if err != nil {
			return err
		}
		if err := installKernel(dataDir, install.DefaultName); err != nil {
			return err
		}
		course, err := writeCourse(args[0], *language)
		if err != nil {
			return err
		}
		return install.Lab(course.Dir, args[1:])
	}
}
