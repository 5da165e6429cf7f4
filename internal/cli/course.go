package cli

import (
	"flag"
	"fmt"

	"github.com/eigenbook/eigenbook/notebooks"
)

func defineCourse(flags *flag.FlagSet) action {
	language := languageFlag(flags)
	return func(args []string) error {
		_, err := writeCourse(args[0], *language)
		return err
	}
}

func languageFlag(flags *flag.FlagSet) *string {
	return flags.String("lang", "", "the course's `language`: en or zh (default: that of the folder, or else en)")
}

func writeCourse(dir, language string) (notebooks.Course, error) {
	course, err := notebooks.Write(dir, language)
	if err == nil {
		fmt.Fprintf(stdout, "The course is in %s: %d notebooks written, %d kept as they were\n", course.Dir, course.Written, course.Kept)
	}
	return course, err
}
