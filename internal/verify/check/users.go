package check

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/workspace"
)

// A user is a package of the head that a file goes into, other than as Go source.
type user struct {
	pkg       *workspace.Package
	onlyTests bool
}

// usersOf returns the users of each of some files. The base is asked too, as only it knows
// of a file that was removed.
func (c *checker) usersOf(ctx context.Context, files []string) (map[string][]user, error) {
	users := map[string][]user{}
	// A Go file that its package builds is seldom embedded too, and then by that package.
	files = those(files, func(file string) bool { return c.head.PackageOf(file) == nil })
	if len(files) == 0 {
		return users, nil
	}
	for _, v := range []*version{c.head, c.base} {
		built, err := v.tree.BuiltFrom(ctx, those(v.Packages, func(p *workspace.Package) bool { return c.head.byPath[p.ImportPath] != nil }))
		if err != nil && v == c.head { // a base that does not load is reported elsewhere
			return nil, err
		}
		for _, file := range files {
			twin := c.head.tree.Twin(file, v.tree)
			for path, from := range built {
				if slices.Contains(from.Code, twin) || from.Includes && mayBeIncluded(file) {
					users[file] = append(users[file], user{pkg: c.head.byPath[path]})
				} else if slices.Contains(from.Tests, twin) {
					users[file] = append(users[file], user{pkg: c.head.byPath[path], onlyTests: true})
				}
			}
		}
	}
	return users, nil
}

// mayBeIncluded reports whether C or assembly in another folder may include or link a file.
func mayBeIncluded(file string) bool {
	return slices.Contains([]string{".h", ".hh", ".hpp", ".hxx", ".inc", ".c", ".cc", ".cpp", ".s", ".a"}, strings.ToLower(filepath.Ext(file)))
}
