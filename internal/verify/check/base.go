package check

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/workspace"
)

// alignBase gives the base the head's names, so that a package which has moved, or whose module
// was renamed, is compared and not taken for new. It returns the files that differ before or
// after that, as a move alone can break a test.
func (c *checker) alignBase(base *workspace.Tree) ([]string, error) {
	files, err := c.head.tree.Differing(base)
	if err != nil {
		return nil, err
	}
	renames, err := base.TakeHeadsNames()
	if err != nil {
		c.lackBase("it cannot be set out as the working tree is: " + base.UserText(err.Error()))
	}
	if len(renames) == 0 {
		return files, nil
	}
	more, err := c.head.tree.Differing(base)
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(files, more)))), err
}

// requireBase tells the packages that are new from those that the base has and cannot load.
func (c *checker) requireBase(ctx context.Context) {
	pkgs := c.subjects
	if len(c.base.Packages) == 0 {
		pkgs = c.imported(c.named...)
	}
	for _, pkg := range pkgs {
		dir := c.head.tree.Twin(pkg.Dir, c.base.tree)
		if c.base.byPath[pkg.ImportPath] != nil || !holdsCode(dir) {
			continue
		}
		listed, err := c.base.tree.List(ctx, []string{pkg.ImportPath})
		cause := "the go command does not list it"
		if err != nil {
			cause = err.Error()
		} else if len(listed) > 0 && listed[0].Error != nil {
			cause = strings.TrimPrefix(listed[0].Error.Pos+": "+listed[0].Error.Err, ": ")
		}
		if !strings.Contains(cause, "build constraints exclude all Go files") {
			cause = strings.TrimSpace(c.base.tree.UserText(cause))
			c.lackBase(fmt.Sprintf("%s does not load there: %s", pkg.ImportPath, cause))
			return
		}
	}
	if len(c.base.Packages) == 0 {
		c.gap("The base: the module is new, so there was nothing to compare it with.", "Choose a base that has it.")
	}
}

func holdsCode(dir string) bool {
	entries, _ := os.ReadDir(dir) // the folder may be new
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		name := entry.Name()
		isIgnored := strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")
		return filepath.Ext(name) == ".go" && isCode(name) && !isIgnored
	})
}

// lackBase keeps the check from passing, as a part of the change had nothing to be compared with.
func (c *checker) lackBase(cause string) {
	c.unchecked("The change against the base: %s", cause)
	c.report.Incomplete = cmp.Or(c.report.Incomplete, fmt.Sprintf(
		"the change was not compared with %s: %s\nchoose a base that builds, "+
			"give --setup if it needs generated files, or leave out --base to check the code as it is", c.Base, cause))
}
