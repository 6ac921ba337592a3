package workspace

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A sourceDir is a folder with Go files, whatever their build constraints.
type sourceDir struct {
	files              []string
	module, importPath string                 // "" outside a module
	name               string                 // of the package
	declared           func() map[string]bool // reads the files on first use
}

func (d *sourceDir) isImportable() bool { return d.name != "" && d.name != "main" }

// sourceDirs returns the tree's, by the paths that they would have in another.
func (d OnDisk) sourceDirs(in *Tree) (map[string]*sourceDir, error) {
	t := d.tree
	dirs := map[string]*sourceDir{}
	return dirs, d.walk(func(file string) {
		short := rebase(file, t.root, ".")
		if filepath.Ext(file) != ".go" || hasFolder(short, "vendor") || hasFolder(short, "testdata") {
			return
		}
		if exists(t.UserPath(file)) && !exists(t.Twin(file, t.ws.Head)) {
			return // the head's copy leaves it out, but it is not gone
		}
		dir := filepath.Dir(file)
		found := dirs[t.Twin(dir, in)]
		if found == nil {
			found = &sourceDir{module: t.Twin(t.moduleOf(dir), in), importPath: t.importPath(dir)}
			found.declared = sync.OnceValue(func() map[string]bool { return declaredNames(found.files) })
			dirs[t.Twin(dir, in)] = found
		}
		found.files = append(found.files, file)
		if found.name == "" || found.name == "main" { // a generator may lie among a package's files
			found.name = cmp.Or(packageName(file), found.name)
		}
	})
}

// TestDeclarations returns, by folder, the names that the test files declare.
func (t *Tree) TestDeclarations() (map[string]map[string]bool, error) {
	names := map[string]map[string]bool{}
	return names, t.Use(func(disk OnDisk) error {
		dirs, err := disk.sourceDirs(t)
		for dir, d := range dirs {
			names[dir] = declaredNames(slices.DeleteFunc(d.files, func(file string) bool {
				return !strings.HasSuffix(file, "_test.go")
			}))
		}
		return err
	})
}

// packageName returns that of the package that a file is in or tests, or "".
func packageName(file string) string {
	syntax, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.PackageClauseOnly)
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(syntax.Name.Name, "_test")
}

// declaredNames returns those of the functions, methods and types in some files.
func declaredNames(files []string) map[string]bool {
	names := map[string]bool{}
	for _, file := range files {
		syntax, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		ast.Inspect(syntax, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				names[node.Name.Name] = true
				return false
			case *ast.TypeSpec:
				names[node.Name.Name] = true
			}
			return true
		})
	}
	// Unrelated packages have these in common.
	delete(names, "init")
	delete(names, "main")
	return names
}

// leastLikeness is the share of their names that two folders must have in common to
// be one package. It is git's own for a renamed file.
const leastLikeness = 0.5

// findMoves pairs folders that only the old version has with those that only the
// new one has, the most alike first.
func findMoves(old, now map[string]*sourceDir) map[string]string {
	type move struct {
		from, to string
		likeness float64
	}
	var candidates []move
	added := onlyIn(now, old)
	for _, from := range onlyIn(old, now) {
		for _, to := range added {
			if l := likeness(old[from].declared(), now[to].declared()); l >= leastLikeness {
				if filepath.Base(from) == filepath.Base(to) {
					l += leastLikeness // parts packages that implement one interface
				}
				candidates = append(candidates, move{from, to, l})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b move) int { return cmp.Compare(b.likeness, a.likeness) })
	moves, taken := map[string]string{}, map[string]bool{}
	for _, m := range candidates {
		if moves[m.from] == "" && !taken[m.to] {
			moves[m.from], taken[m.to] = m.to, true
		}
	}
	return moves
}

func onlyIn(dirs, others map[string]*sourceDir) []string {
	var only []string
	for dir := range dirs {
		if others[dir] == nil {
			only = append(only, dir)
		}
	}
	slices.Sort(only)
	return only
}

func likeness(a, b map[string]bool) float64 {
	common := 0
	for name := range a {
		if b[name] {
			common++
		}
	}
	return float64(common) / float64(max(len(a), len(b), 1))
}
