package source

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/whet/whet/internal/gocode/symbol"
)

const (
	// maxFileSize bounds what a path in a stranger's profile can have parsed.
	maxFileSize = 16 << 20
	// maxKeptFiles bounds the parsed files that a finder holds on to.
	maxKeptFiles = 256
)

// Roots are the only folders that a [Finder] reads. They are absolute, and any may
// be left out.
type Roots struct {
	Modules     []string // the user's code, with or without a go.mod
	GOROOT      string
	ModuleCache string
}

// A Finder finds the files of frames. It is safe for concurrent use.
type Finder struct {
	roots   Roots
	modules func() index

	mu    sync.Mutex
	files map[string]*File
}

// NewFinder returns a finder, and reads nothing yet.
func NewFinder(roots Roots) *Finder {
	f := &Finder{roots: roots, files: map[string]*File{}}
	f.modules = sync.OnceValue(f.indexModules)
	return f
}

// Find returns a frame's file and its path on this machine, or nil.
func (f *Finder) Find(frame symbol.Frame) (file *File, where string) {
	if !isSource(frame.File) {
		return nil, ""
	}
	for _, guess := range []func(symbol.Frame) []string{f.asNamed, f.inModuleCache, f.inModules, f.inGOROOT} {
		for _, where := range guess(frame) {
			if file := f.read(where); file != nil {
				return file, where
			}
		}
	}
	return nil, ""
}

// asNamed takes a path with no root for one of the standard library, as -trimpath leaves it.
func (f *Finder) asNamed(frame symbol.Frame) []string {
	name := filepath.Clean(filepath.FromSlash(frame.File))
	if filepath.IsLocal(name) && f.mayBeStandard(frame) {
		name = filepath.Join(f.roots.GOROOT, "src", name)
	}
	return []string{name}
}

// inModuleCache knows "module@version/file", with or without another machine's
// cache before it.
func (f *Finder) inModuleCache(frame symbol.Frame) (paths []string) {
	before, after, ok := strings.Cut(slashed(frame.File), "@v")
	for more := ok && f.roots.ModuleCache != ""; more; _, before, more = strings.Cut(before, "/") {
		name := before
		if escaped, err := module.EscapePath(before); err == nil {
			name = escaped
		}
		paths = append(paths, filepath.Join(f.roots.ModuleCache, name+"@v"+after))
	}
	return paths
}

func (f *Finder) inModules(frame symbol.Frame) []string {
	return []string{f.modules().find(frame, f.read)}
}

// inGOROOT knows "…/src/fmt/print.go".
func (f *Finder) inGOROOT(frame symbol.Frame) (paths []string) {
	if !f.mayBeStandard(frame) {
		return nil
	}
	_, name, more := strings.Cut(slashed(frame.File), "/src/")
	for ; more; _, name, more = strings.Cut(name, "/src/") {
		paths = append(paths, filepath.Join(f.roots.GOROOT, "src", name))
	}
	return paths
}

// mayBeStandard allows for a closure that is inlined, and so takes its caller's name.
func (f *Finder) mayBeStandard(frame symbol.Frame) bool {
	if f.roots.GOROOT == "" {
		return false
	}
	name := symbol.Parse(frame.Function)
	return symbol.MayBeStandard(name.Package) || name.IsClosure()
}

func (f *Finder) read(path string) *File {
	f.mu.Lock()
	defer f.mu.Unlock()
	if file := f.files[path]; file != nil {
		return file
	}
	for _, root := range append([]string{f.roots.GOROOT, f.roots.ModuleCache}, f.roots.Modules...) {
		if data, ok := readBelow(root, path); ok {
			if len(f.files) == maxKeptFiles {
				clear(f.files)
			}
			f.files[path] = Parse(data)
			return f.files[path]
		}
	}
	return nil
}

// readBelow follows no link out of dir. Nor may the file be a link itself, since
// its name would say nothing of its content.
func readBelow(dir, path string) ([]byte, bool) {
	name, err := filepath.Rel(dir, path)
	if dir == "" || err != nil || !filepath.IsLocal(name) {
		return nil, false
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, false
	}
	defer root.Close()
	if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil, false
	}
	data, err := root.ReadFile(name)
	return data, err == nil
}

// isSource knows what the go command compiles, and the grammars and templates
// that generated code points back to.
func isSource(name string) bool {
	return !strings.HasPrefix(Base(name), ".") && slices.Contains([]string{
		".go", ".s", ".S", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".m", ".y", ".rl", ".qtpl",
	}, path.Ext(name))
}

func (f *Finder) indexModules() index {
	found := index{}
	for _, dir := range f.roots.Modules {
		importPaths := map[string]string{} // by folder
		files := os.DirFS(dir)
		_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			switch base, parent := path.Base(name), importPaths[path.Dir(name)]; {
			case err != nil: // an unreadable folder only holds no candidates
			case entry.IsDir() && IsSkipped(name):
				return fs.SkipDir
			case entry.IsDir():
				importPaths[name] = importPathOf(files, name, parent)
			case isSource(base):
				found.add(filepath.Join(dir, name), parent)
			}
			return nil //nolint:nilerr // as above
		})
	}
	return found
}

func importPathOf(files fs.FS, dir, parent string) string {
	if _, vendored, ok := strings.Cut("/"+dir, "/vendor/"); ok {
		return vendored
	}
	if mod, err := fs.ReadFile(files, path.Join(dir, "go.mod")); err == nil {
		return modfile.ModulePath(mod)
	}
	if parent == "" {
		return ""
	}
	return parent + "/" + path.Base(dir)
}

// IsSkipped reports whether a search for code leaves out a folder, named as in [fs.FS].
func IsSkipped(dir string) bool {
	base := path.Base(dir)
	isHidden := dir != "." && base[0] == '.'
	return isHidden || base == "node_modules"
}
