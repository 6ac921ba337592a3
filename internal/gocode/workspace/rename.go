package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
)

// A Rename is a package that a revision has under another import path.
type Rename struct{ From, To string }

// A renaming gives a revision the names and places that the head has for the same
// code. All its paths are the revision's.
type renaming struct {
	base, head *Tree
	old, now   map[string]*sourceDir // the revision's and the head's
	moves      map[string]string     // of folders
}

// TakeHeadsNames rearranges a fresh checkout so that what the working tree has moved
// or renamed lies where it does there, under the same import path. The same patterns
// and test files then fit both. Lines keep their numbers.
func (t *Tree) TakeHeadsNames() (renames []Rename, err error) {
	r := renaming{base: t, head: t.ws.Head}
	if r.old, err = t.unedited().sourceDirs(t); err != nil {
		return nil, err
	}
	if r.now, err = r.head.unedited().sourceDirs(t); err != nil {
		return nil, err
	}
	r.moves = findMoves(r.old, r.now)
	// A module that is only a dependency stays where the revision's go.mod expects it.
	maps.DeleteFunc(r.moves, func(_, to string) bool {
		return !slices.Contains(t.ws.project.mains, t.UserPath(r.now[to].module))
	})
	if err := errors.Join(r.matchModules(), r.moveFolders(), r.matchLinks()); err != nil {
		return nil, err
	}
	imports := map[string]newImport{}
	for _, dir := range slices.Sorted(maps.Keys(r.old)) {
		old, to := r.old[dir], cmp.Or(r.moves[dir], dir)
		next := newImport{path: t.importPath(to)}
		if now := r.now[to]; now != nil && now.name != old.name && now.isImportable() && old.isImportable() {
			next.oldName, next.name = old.name, now.name
		}
		if old.importPath != "" && next.path != old.importPath {
			renames = append(renames, Rename{old.importPath, next.path})
		}
		if next.path != old.importPath || next.name != "" {
			imports[cmp.Or(old.importPath, next.path)] = next
		}
	}
	return renames, r.rewriteSources(imports)
}

// matchModules gives the revision each of the head's main modules, under its path.
// One that it lacks gets the go.mod that its packages had, if that has moved, and
// otherwise the head's.
func (r *renaming) matchModules() error {
	t := r.base
	for _, main := range t.ws.project.mains {
		dir := t.scratchPath(main)
		source := cmp.Or(r.formerModule(dir), t.Twin(dir, r.head))
		data, err := os.ReadFile(filepath.Join(source, "go.mod"))
		if err != nil {
			return err
		}
		modulePath, err := parseModulePath(filepath.Join(t.Twin(dir, r.head), "go.mod"))
		if err != nil {
			return err
		}
		if source == dir && modfile.ModulePath(data) == modulePath {
			continue
		}
		if err := errors.Join(r.writeModule(dir, source, modulePath, data), r.moveUse(source, dir)); err != nil {
			return err
		}
	}
	// Without go.work, a working directory above the modules would be in none.
	if work := t.ws.project.work; work != "" && !exists(t.scratchPath(work)) && t.moduleOf(t.Dir()) == "" {
		data, err := os.ReadFile(work)
		return errors.Join(err, t.replaceFile(t.scratchPath(work), data), t.relocate())
	}
	return nil
}

// formerModule returns the folder of the revision's go.mod for the module that the
// head has in dir, or "".
func (r *renaming) formerModule(dir string) string {
	if exists(filepath.Join(dir, "go.mod")) {
		return dir
	}
	for _, from := range slices.Sorted(maps.Keys(r.old)) {
		old := r.old[from]
		isGone := old.module != "" && !exists(filepath.Join(r.base.UserPath(old.module), "go.mod"))
		if isGone && within(cmp.Or(r.moves[from], from), dir) {
			return old.module
		}
	}
	return ""
}

// writeModule puts a go.mod from the source folder into dir, with its go.sum.
func (r *renaming) writeModule(dir, source, modulePath string, data []byte) error {
	mod, err := modfile.Parse("go.mod", data, nil)
	if err != nil {
		return err
	}
	err = mod.AddModuleStmt(modulePath)
	for _, replace := range slices.Clone(mod.Replace) {
		if replace.New.Version == "" {
			target := r.head.Twin(resolve(source, replace.New.Path), r.base)
			moved := cmp.Or(r.moves[target], target)
			err = errors.Join(err, mod.AddReplace(replace.Old.Path, replace.Old.Version, moved, ""))
		}
	}
	sums, _ := os.ReadFile(filepath.Join(source, "go.sum")) // a module with no dependency has none
	return errors.Join(err, r.base.replaceFile(filepath.Join(dir, "go.sum"), sums),
		r.base.replaceFile(filepath.Join(dir, "go.mod"), modfile.Format(mod.Syntax)))
}

// moveUse makes the revision's go.work, if it has one, follow a module that moved.
func (r *renaming) moveUse(from, to string) error {
	file := r.base.scratchPath(r.base.ws.project.work)
	if !exists(file) || from == to {
		return nil
	}
	work, err := parseFile(file, modfile.ParseWork)
	if err != nil {
		return err
	}
	for _, use := range slices.Clone(work.Use) {
		if resolve(filepath.Dir(file), use.Path) == from {
			err = errors.Join(work.DropUse(use.Path), work.AddUse(to, ""))
			work.Cleanup()
			return errors.Join(err, r.base.replaceFile(file, modfile.Format(work.Syntax)))
		}
	}
	return nil
}

// moveFolders moves each file with the nearest package above it, as its data.
func (r *renaming) moveFolders() error {
	if len(r.moves) == 0 {
		return nil
	}
	var files []string
	if err := r.base.unedited().walk(func(file string) { files = append(files, file) }); err != nil {
		return err
	}
	root, err := os.OpenRoot(r.base.root)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range files {
		owner := filepath.Dir(file)
		for r.old[owner] == nil && owner != r.base.root {
			owner = filepath.Dir(owner)
		}
		stayed := exists(r.base.Twin(file, r.head)) || isManifest(file)
		if r.moves[owner] == "" || stayed {
			continue
		}
		from, to := rebase(file, r.base.root, "."), rebase(rebase(file, owner, r.moves[owner]), r.base.root, ".")
		if err := errors.Join(root.MkdirAll(filepath.Dir(to), 0o777), root.Rename(from, to)); err != nil {
			return err
		}
	}
	return nil
}

// matchLinks makes each link to a folder in testdata lead where the head's does, since
// it chooses the benchmarks' input.
func (r *renaming) matchLinks() (err error) {
	walkErr := r.base.unedited().walk(func(link string) {
		if !hasFolder(rebase(link, r.base.root, "."), "testdata") {
			return
		}
		_, notLink := os.Readlink(link)
		if target, _ := os.Readlink(r.base.Twin(link, r.head)); notLink == nil && isFolder(target) {
			err = errors.Join(err, os.Remove(link), os.Symlink(r.head.Twin(target, r.base), link))
		}
	})
	return errors.Join(walkErr, err)
}

// A newImport is a package's path in the head, and its two names if they differ.
type newImport struct{ path, oldName, name string }

func (r *renaming) rewriteSources(imports map[string]newImport) error {
	if len(imports) == 0 {
		return nil
	}
	for dir, old := range r.old {
		to := cmp.Or(r.moves[dir], dir)
		own := imports[cmp.Or(old.importPath, r.base.importPath(to))]
		for _, file := range old.files {
			file = filepath.Join(to, filepath.Base(file))
			src, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			if err := r.base.replaceFile(file, rewriteNames(src, own, imports)); err != nil {
				return err
			}
		}
	}
	return nil
}

// rewriteNames changes a file's imports, and its package clause as own says.
func rewriteNames(src []byte, own newImport, imports map[string]newImport) []byte {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", src, parser.ImportsOnly)
	if err != nil {
		return src // the compiler will report it
	}
	replace := func(node ast.Node, text string) {
		start, end := fset.Position(node.Pos()).Offset, fset.Position(node.End()).Offset
		src = slices.Concat(src[:start], []byte(text), src[end:])
	}
	for _, spec := range slices.Backward(file.Imports) {
		oldPath, _ := strconv.Unquote(spec.Path.Value)
		switch next, renamed := imports[oldPath]; {
		case renamed && next.name != "" && spec.Name == nil:
			replace(spec.Path, fmt.Sprintf("%s %q", next.oldName, next.path))
		case renamed:
			replace(spec.Path, strconv.Quote(next.path))
		}
	}
	isOwnPackage := file.Name.Name == own.oldName || file.Name.Name == own.oldName+"_test"
	if own.name != "" && isOwnPackage {
		suffix := strings.TrimPrefix(file.Name.Name, own.oldName)
		replace(file.Name, own.name+suffix)
	}
	return src
}

// moduleOf returns the folder of the go.mod that governs a folder, or "".
func (t *Tree) moduleOf(dir string) string {
	for ; within(dir, t.root); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "go.mod")) {
			return dir
		}
	}
	return ""
}

// importPath returns that of a folder, or "" outside a module.
func (t *Tree) importPath(dir string) string {
	module := t.moduleOf(dir)
	if module == "" {
		return ""
	}
	modulePath, _ := parseModulePath(filepath.Join(module, "go.mod")) // the go command will report an error
	return path.Join(modulePath, filepath.ToSlash(rebase(dir, module, ".")))
}
