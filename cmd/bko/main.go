// Command bko answers questions about probabilistic ontologies. Run "bko help" to begin.
package main

import (
	"os"

	"github.com/bko/bko/internal/cli"
)

func main() { os.Exit(cli.Main()) }
