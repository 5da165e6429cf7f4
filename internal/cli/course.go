package cli

import (
	"flag"
	"fmt"

	"github.com/eigenbook/eigenbook/notebooks"
)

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
