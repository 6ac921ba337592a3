// Whet finds what is slow in Go code, says why, and fixes it.
package main

import (
	"os"

	"github.com/whet/whet/internal/cli"
)

func main() { os.Exit(cli.Main()) }
