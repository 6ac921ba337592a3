// Validate runs markuptest on files and folders, for the tests of other modules.
package main

import (
	"log"
	"os"

	"github.com/whet/whet/internal/report/markuptest"
)

func main() {
	if err := markuptest.Files(os.Args[1:]...); err != nil {
		log.Fatal(err)
	}
}
