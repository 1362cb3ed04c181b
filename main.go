// Relevo stores a company's webhooks and makes each business fact happen once in its other systems.
package main

import (
	"os"

	"relevo/internal/cli"
)

func main() { os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
