// Package phrases counts the lines of some texts that match a query. A query
// is a regular expression; it and the texts are compared in lower case.
//
// It stays slow on purpose, as a starting point for whet. The server folder
// makes it a gRPC service, and the study folder compares three versions of that.
package phrases

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// A Library is a set of text files to search.
type Library struct {
	files []string
}

// Open lists the .txt files in dir. With no dir it uses the copy of
// Newton's Opticks in the Go distribution.
func Open(dir string) (*Library, error) {
	if dir == "" {
		return defaultLibrary()
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("list --texts: %w", err)
	}
	lib := new(Library)
	for _, entry := range entries {
		if !entry.IsDir() && filepath.Ext(entry.Name()) == ".txt" {
			lib.files = append(lib.files, filepath.Join(dir, entry.Name()))
		}
	}
	if len(lib.files) == 0 {
		return nil, fmt.Errorf("no .txt files in %s; give --texts another folder", dir)
	}
	return lib, nil
}

func defaultLibrary() (*Library, error) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("find the default text (or pass --texts): go env GOROOT: %w", err)
	}
	opticks := filepath.Join(strings.TrimSpace(string(goroot)), "src", "testdata", "Isaac.Newton-Opticks.txt")
	return &Library{files: []string{opticks}}, nil
}

// Count returns the number of lines that match query, in all files.
func (l *Library) Count(query string) (int, error) {
	total := 0
	for _, file := range l.files {
		text, err := os.ReadFile(file)
		if err != nil {
			return 0, fmt.Errorf("read text: %w", err)
		}
		n, err := countLines(string(text), query)
		if err != nil {
			return 0, fmt.Errorf("query %q: %w", query, err)
		}
		total += n
	}
	return total, nil
}

func countLines(text, query string) (int, error) {
	count := 0
	for _, line := range strings.Split(text, "\n") {
		matched, err := regexp.MatchString(strings.ToLower(query), strings.ToLower(line))
		if err != nil {
			return 0, err
		}
		if matched {
			count++
		}
	}
	return count, nil
}
