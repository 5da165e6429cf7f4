package cli

import (
	"flag"
	"fmt"

	"github.com/eigenbook/eigenbook/internal/grade"
)

func defineAssign(flags *flag.FlagSet) action {
	output := flags.String("o", "", "write the students' copy to this `file`")
	return func(args []string) error {
		if *output == "" {
			return usageError("assign needs a file for the students' copy, as in -o homework.ipynb")
		}
		answers, err := grade.Assign(args[0], *output)
		if err == nil {
			fmt.Fprintf(stdout, "Wrote %s. Cells to answer: %d\n", *output, answers)
		}
		return err
	}
}
