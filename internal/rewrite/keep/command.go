package keep

// This file makes a benchmark of a command. It starts the program, since a main function
// that is called again finds its flags defined and its variables used, and may call os.Exit.

import (
	"cmp"
	"context"
	_ "embed" // for the template
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
)

//go:embed command.go.tmpl
var commandTemplate string

// A commandFile fills in the template. Its paths are from the package's folder, with slashes.
type commandFile struct {
	Package, Name, Line, Loop string
	Program, Tags             string
	Args                      []string
	Status                    int
	Dir, Stdin                string
	// Copies gives each run a copy of Dir, through the function named Copier.
	Copies bool
	Copier string
}

// An Exec is a command, as the user gave it.
type Exec struct {
	Line  string // a main package, and its arguments
	Stdin string // an absolute path with links resolved, or ""
	Tags  string
	// Status is one with which it may end, besides 0.
	Status int
}

// Command makes a benchmark that builds a program once, and runs it in the working directory.
func Command(ctx context.Context, tree *workspace.Tree, exec Exec, req Request) (*Benchmark, error) {
	pkg, args, err := bench.ParseCommand(ctx, tree, exec.Line)
	if err != nil {
		return nil, err
	}
	t := &trial{Request: req, tree: tree, pkg: pkg}
	if t.file, err = req.scratchFile(ctx, tree, t.pkg); err != nil {
		return nil, err
	}
	file, err := t.commandFile(exec, args)
	if err != nil {
		return nil, err
	}
	made := &Benchmark{
		Workload: exec.Line, Package: t.pkg.ImportPath, Name: file.Name, Form: Neat,
		Dir: tree.ShortPath(t.pkg.Dir), Pattern: gotest.Exactly(file.Name),
	}
	req.Status("running %s", made.Name)
	if err := t.checkCommand(ctx, file, made); err != nil {
		return nil, fmt.Errorf("can't make a benchmark of %s, as %w", pkg.ImportPath, err)
	}
	return made, nil
}

func (t *trial) commandFile(exec Exec, args []string) (commandFile, error) {
	program := filepath.Base(t.tree.UserPath(t.pkg.Dir))
	name := freeBenchmarkName(t.tree, t.pkg.Dir, camelCase(program), nil)
	file := commandFile{
		// From outside, no name of the program's can clash with an import.
		Package: "main_test", Name: name, Copier: "copyFilesFor" + strings.TrimPrefix(name, "Benchmark"),
		Line: strings.Join(strings.Fields(exec.Line), " "), Loop: timedLoop(t.pkg.Module, "b", "i", true),
		Program: program + ".exe", Tags: exec.Tags, Args: args, Status: exec.Status,
		Dir: relative(t.pkg.Dir, t.tree.Dir()),
	}
	for _, arg := range args {
		_, value, _ := strings.Cut(arg, "=")
		if t.isForeignPath(arg) || t.isForeignPath(value) {
			return file, fmt.Errorf("the argument %s is a path that holds only on this machine; "+
				"give a relative one to a file in the project, such as testdata/%s", arg, filepath.Base(cmp.Or(value, arg)))
		}
	}
	if exec.Stdin != "" && exec.Stdin != os.DevNull {
		if !filepath.IsLocal(relative(t.tree.Workspace().PatchRoot(), exec.Stdin)) {
			return file, fmt.Errorf("%s is outside the project, where others who run the benchmark won't have it; copy it into %s first",
				exec.Stdin, t.tree.ShortPath(filepath.Join(t.pkg.Dir, "testdata")))
		}
		file.Stdin = relative(t.tree.UserPath(t.pkg.Dir), exec.Stdin)
		file.Line += " < " + relative(t.tree.Workspace().Dir, exec.Stdin)
	}
	return file, nil
}

// isForeignPath reports whether an argument names a file, or one to be made, that no copy of
// the project has. The check would then reach the user's own.
func (t *trial) isForeignPath(arg string) bool {
	ws := t.tree.Workspace()
	if !filepath.IsAbs(arg) {
		return !filepath.IsLocal(relative(ws.PatchRoot(), filepath.Join(ws.Dir, arg))) && strings.Contains(arg, "..")
	}
	exists := func(path string) bool {
		_, err := os.Lstat(path)
		return err == nil && filepath.Dir(path) != path // "/" and "/users" are more likely routes
	}
	return !strings.HasPrefix(arg, "/dev/") && (exists(arg) || exists(filepath.Dir(arg)))
}

// relative returns a path from a folder, with slashes, or as it is if there is no such way.
func relative(dir, target string) string {
	if rel, err := filepath.Rel(dir, target); err == nil {
		target = rel
	}
	return filepath.ToSlash(target)
}

func (f commandFile) source() string {
	var out strings.Builder
	if err := template.Must(template.New("").Parse(commandTemplate)).Execute(&out, f); err != nil {
		panic(err) // the template is fixed, and so are its fields
	}
	return formatted(out.String())
}

// checkCommand gives a benchmark its source. The form that copies the files is tried first,
// since the other may spoil them for it.
func (t *trial) checkCommand(ctx context.Context, inPlace commandFile, made *Benchmark) error {
	copying := inPlace
	copying.Copies = true
	copyingErr := t.check(ctx, copying.source(), made.Pattern)
	if copyingErr != nil && !isRejection(copyingErr) {
		return copyingErr
	}
	before := t.files()
	err := t.check(ctx, inPlace.source(), made.Pattern)
	changed := changedFiles(before, t.files())
	if len(changed) == 0 {
		made.Source = inPlace.source()
		return err
	}
	for _, file := range changed {
		if !filepath.IsLocal(relative(t.tree.Dir(), file)) {
			return fmt.Errorf("it changes %s, and a benchmark copies only the working directory; run whet from above that file",
				t.tree.ShortPath(file))
		}
	}
	made.Source = copying.source()
	made.note("The program changes %s, so each run gets a copy of the working directory, which is not timed.", t.tree.Names(changed))
	return copyingErr
}

// files returns the size and time of each file in the module and the working directory.
func (t *trial) files() map[string]string {
	stamps := map[string]string{}
	for _, dir := range []string{t.pkg.Module.Dir, t.tree.Dir()} {
		_ = filepath.Walk(dir, func(path string, info fs.FileInfo, _ error) error { // what can't be read has no stamp
			if info != nil && path != t.file {
				stamps[path] = "folder"
				if !info.IsDir() {
					stamps[path] = fmt.Sprint(info.Size(), info.ModTime())
				}
			}
			return nil
		})
	}
	return stamps
}

func changedFiles(before, after map[string]string) []string {
	all := maps.Clone(before)
	maps.Copy(all, after)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(path string) bool { return before[path] == after[path] })
}
