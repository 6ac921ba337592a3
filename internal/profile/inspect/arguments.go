package inspect

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/whet/whet/internal/gocode/compiler"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/prof"
)

var errMissing = errors.New("no such file or package")

// arguments are SRC arguments, sorted by what they name.
type arguments struct {
	profiles []string // files, URLs and "-"
	packages []string
	binaries []string
}

func sortArguments(ctx context.Context, args []string) (a arguments, err error) {
	for _, arg := range args {
		if err := a.add(ctx, arg); err != nil {
			return a, err
		}
	}
	if len(a.packages) > 0 && len(a.profiles) > 0 {
		return a, fmt.Errorf("%s is a package and %s is a profile; give one or the other, "+
			"and --source for a folder of source", a.packages[0], prof.Name(a.profiles[0]))
	}
	return a, nil
}

func (a *arguments) add(ctx context.Context, arg string) error {
	info, err := os.Stat(arg)
	switch {
	case arg == "":
		return errors.New("an argument is empty; give a profile, a URL or a package")
	case arg == "-" || prof.IsURL(arg):
		a.profiles = append(a.profiles, arg)
	case err == nil && info.IsDir():
		return a.addFolder(arg)
	case err == nil && strings.HasSuffix(arg, ".go"):
		return fmt.Errorf("%s is Go source; name the folder of its package instead", arg)
	case err == nil && isProgram(arg, info):
		a.binaries = append(a.binaries, arg)
	case err == nil || errors.Is(err, fs.ErrPermission):
		a.profiles = append(a.profiles, arg)
	case isAddress(arg):
		a.profiles = append(a.profiles, "http://"+arg)
	case strings.Contains(arg, "..."):
		a.packages = append(a.packages, arg)
	case strings.ContainsAny(arg, "*?["):
		return a.addMatches(ctx, arg)
	case isImportPath(ctx, arg):
		a.packages = append(a.packages, arg)
	default:
		return fmt.Errorf("%s: %w; give a profile, a folder of them, a /debug/pprof URL or a package such as ./parser",
			prof.Name(arg), errMissing)
	}
	return nil
}

// isProgram opens only what may be one, as there can be thousands of profiles.
func isProgram(path string, info fs.FileInfo) bool {
	isExecutable := info.Mode()&0o111 != 0
	if !isExecutable && hasProfileName(path) {
		return false
	}
	return compiler.IsExecutable(path)
}

func hasProfileName(path string) bool {
	extensions := []string{".pprof", ".prof", ".profile", ".pb", ".gz", ".out", ".pgo"}
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

// addMatches expands a pattern that no shell has, as on Windows.
func (a *arguments) addMatches(ctx context.Context, pattern string) error {
	matches, _ := filepath.Glob(pattern) // a malformed pattern matches nothing
	if len(matches) == 0 {
		return fmt.Errorf("no file matches %s", prof.Name(pattern))
	}
	for _, match := range matches {
		if _, err := os.Stat(match); err != nil {
			return err
		}
		if err := a.add(ctx, match); err != nil {
			return err
		}
	}
	return nil
}

// addFolder takes a folder with Go in it for a package. From any other it takes
// the files that are named like profiles, or if none is, all.
func (a *arguments) addFolder(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var named, others []string
	for _, entry := range entries {
		switch name, path := entry.Name(), filepath.Join(dir, entry.Name()); {
		case entry.IsDir() || name[0] == '.':
		case filepath.Ext(name) == ".go" || name == "go.mod" || name == "go.work":
			if !filepath.IsAbs(dir) && dir[0] != '.' {
				dir = "./" + dir
			}
			a.packages = append(a.packages, dir)
			return nil
		case hasProfileName(name):
			named = append(named, path)
		default:
			others = append(others, path)
		}
	}
	if len(named) == 0 {
		named = others
	}
	if len(named) == 0 {
		return fmt.Errorf("the folder %s holds no profile and no Go file; for the packages below it, add /... to it",
			dir)
	}
	a.profiles = append(a.profiles, named...)
	return nil
}

// isImportPath tells a package from a file that is missing, without a build.
func isImportPath(ctx context.Context, arg string) bool {
	first, _, nested := strings.Cut(arg, "/")
	if first == "" || first[0] == '.' || strings.ContainsAny(arg, `\:@`) || hasProfileName(arg) {
		return false
	}
	isPattern := arg == "work" || arg == "all" || arg == "std"
	startsWithHost := nested && strings.Contains(first, ".") && !exists(first)
	if isPattern || startsWithHost {
		return true
	}
	roots := workspace.FindSourceRoots(ctx, ".")
	isStandard := roots.GOROOT != "" && exists(filepath.Join(roots.GOROOT, "src", arg))
	return isStandard || slices.ContainsFunc(roots.Modules, func(dir string) bool {
		mod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
		return err == nil && strings.HasPrefix(arg+"/", modfile.ModulePath(mod)+"/")
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
