// Phrases counts the lines of some texts that match each query. A query is a
// regular expression; it and the texts are compared in lower case.
//
// It stays slow on purpose, as a starting point for whet.
//
//	go run ./phrases light 'rays? of light'
//	go run ./phrases --texts DIR 'to be'
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
)

const textsUsage = "`folder` of .txt files (default: Newton's Opticks, which comes with Go)"

func main() {
	texts := flag.String("texts", "", textsUsage)
	flag.Parse()
	if err := run(os.Stdout, *texts, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "phrases:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, dir string, queries []string) error {
	if len(queries) == 0 {
		return errors.New("no query; usage: phrases [--texts DIR] QUERY")
	}
	lib, err := openLibrary(dir)
	if err != nil {
		return err
	}
	for _, query := range queries {
		count, err := lib.count(query)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%d\t%s\n", count, query)
	}
	return nil
}
