package main

import (
	"fmt"
	"os"
	"strings"
)

// The marks between which a page holds a summary.
const (
	resultsStart = "<!-- results -->"
	resultsEnd   = "<!-- end of results -->"
)

// splitPage returns what stands before and after the results, without the marks.
func splitPage(path string) (before, after string, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", "", fmt.Errorf("-page: %w", err)
	}
	before, rest, _ := strings.Cut(string(data), resultsStart)
	_, after, marked := strings.Cut(rest, resultsEnd)
	if !marked {
		return "", "", fmt.Errorf("-page: %s has no place for results; add the lines %s and %s", path, resultsStart, resultsEnd)
	}
	return before, after, nil
}

// checkPage keeps a bad page from wasting a run.
func checkPage(path string) (err error) {
	if path != "" {
		_, _, err = splitPage(path)
	}
	return err
}

func updatePage(path, summary string) error {
	before, after, err := splitPage(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(before+resultsStart+"\n\n"+summary+"\n"+resultsEnd+after), 0o666)
}
