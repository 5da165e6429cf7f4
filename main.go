// Eigenbook is a Go kernel for Jupyter, with dimensionality reduction built in
// and a course that runs on it. Run "eigenbook help" for its commands.
package main

import (
	"os"

	"github.com/eigenbook/eigenbook/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
