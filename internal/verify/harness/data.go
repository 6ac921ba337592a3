package harness

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
)

// shrunkData reports the data files of a package's tests that have lost lines, as a table loses rows.
func (c *Change) shrunkData(importPath string) []Finding {
	shrunk := subset.Where(c.testFilesOf[importPath], func(file string) bool {
		old, now := c.texts(file)
		return filepath.Ext(file) != ".go" && hasLostLines(old, now) && !c.hasFileWith(old) && c.mayBeReadByTests(importPath, file)
	})
	if len(shrunk) == 0 {
		return nil
	}
	return []Finding{doubt(Test, "The change removes or edits lines of "+c.headTree.Names(shrunk)+", which tests read, so they may be weaker.",
		"Only add to a test's data, or make that edit a commit of its own and take it as the base.")}
}

// hasFileWith reports whether some content has only moved.
func (c *Change) hasFileWith(content []byte) bool {
	return slices.ContainsFunc(c.testFiles, func(file string) bool {
		now, _ := c.headTree.ReadFile(file) // one that is gone has none
		return bytes.Equal(now, content)
	})
}

// hasLostLines lets a line gain a comma, as the last of a list does when another follows.
func hasLostLines(old, now []byte) bool {
	lines := func(text []byte) (all []claim) {
		for line := range strings.Lines(string(text)) {
			if line = strings.Trim(line, " \t\r\n,"); line != "" {
				all = append(all, claim{text: line})
			}
		}
		return all
	}
	return len(without(lines(old), lines(now))) > 0
}

// mayBeReadByTests takes a file that benchmarks name, and tests do not, for the benchmarks' own.
func (c *Change) mayBeReadByTests(importPath, file string) bool {
	names := func(isRoot func(*decl) bool, name string) bool {
		return anyNames(c.base.withHelpers(subset.Where(c.base.tests(importPath), isRoot)...), name)
	}
	name, folder := filepath.Base(file), filepath.Base(filepath.Dir(file))
	return names((*decl).isTest, name) || names((*decl).isTest, folder) && !names((*decl).isBenchmark, name)
}

// anyNames reports whether a path in some declarations ends in a name, or in a pattern for it.
func anyNames(decls []*decl, name string) bool {
	for _, d := range decls {
		for f, node := range d.nodes() {
			if matched, _ := filepath.Match(filepath.Base(f.stringOf(node)), name); matched { // a malformed pattern matches nothing
				return true
			}
		}
	}
	return false
}
