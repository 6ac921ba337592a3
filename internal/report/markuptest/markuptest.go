// Package markuptest checks, for tests, the SVG and HTML that whet generates.
//
// A browser shows a broken file without a word, and go vet misses some broken
// format strings, so each test that makes such a file passes it through here.
package markuptest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
)

var (
	// formatSlip matches what fmt and html/template write in place of a value.
	formatSlip = lazy.Regexp(`%!|ZgotmplZ|<no value>|<nil>`)
	nonNumber  = lazy.Regexp(`NaN|[+-]Inf|\bInf\b`)
)

// Files checks each .svg and .html file in or below the paths. It is an error if a path has none.
func Files(paths ...string) error {
	checkers := map[string]func(string) error{".svg": SVG, ".html": HTML}
	var faults []error
	for _, root := range paths {
		found := false
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			check := checkers[filepath.Ext(path)]
			if err != nil || check == nil {
				return err
			}
			found = true
			data, err := os.ReadFile(path)
			if err == nil {
				err = check(string(data))
			}
			if err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			return nil
		})
		if err == nil && !found {
			err = fmt.Errorf("%s has no SVG or HTML file", root)
		}
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

// checkText looks for values that were not formatted, or are no numbers.
func checkText(text string) error {
	at := formatSlip().FindStringIndex(text)
	if at == nil {
		at = nonNumber().FindStringIndex(text)
	}
	if at == nil {
		return nil
	}
	const context = 40 // bytes on each side, enough to find the place by
	around := text[max(at[0]-context, 0):min(at[1]+context, len(text))]
	return fmt.Errorf("%s in %q", text[at[0]:at[1]], strings.TrimSpace(around))
}

// checkAttribute adds the attribute to those seen on its element.
func checkAttribute(element, name, value string, seen map[string]bool) error {
	if seen[name] {
		return fmt.Errorf("<%s> has %s twice", element, name)
	}
	seen[name] = true
	if err := checkText(value); err != nil {
		return fmt.Errorf("<%s %s>: %w", element, name, err)
	}
	if form := attributeForms()[name]; form != nil && !form.MatchString(value) {
		return fmt.Errorf("<%s> has the malformed %s=%.80q", element, name, value)
	}
	return nil
}
