package bench

// This file makes a workload of a command.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/whet/whet/internal/base/interrupt"
	"github.com/whet/whet/internal/base/proc"
	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
)

// A command is what all versions of Options.Exec have in common.
type command struct {
	name  string
	args  []string
	stdin string // a copy of the user's file, or the null device
	// Two versions that are alive at once each need a stage. All other runs use the first.
	stages [2]*workspace.Stage
	// The hooks of timed runs, of profiles, and of profiles with tiny allocations.
	counting, profiling, exact workspace.Hook

	differing []string // the parts of its behaviour in which a base differed from a head
	// Those in which it differed from itself, and that were compared by line, or not at all.
	unsteady, unchecked map[string]bool
}

// findCommand is [find] for Options.Exec.
func findCommand(ctx context.Context, tree *workspace.Tree, opts Options) (*Suite, error) {
	words, err := splitCommand(opts.Exec)
	if err != nil {
		return nil, err
	}
	opts.Status("finding %s", words[0])
	pkg, err := findMain(ctx, tree, words)
	if err != nil {
		return nil, err
	}
	c := &command{
		name: strings.TrimSpace(opts.Exec), args: words[1:],
		unsteady: map[string]bool{}, unchecked: map[string]bool{},
		counting:  workspace.Hook{Import: driver.HookPackage, Files: driver.CountingHook},
		profiling: workspace.Hook{Import: driver.HookPackage, Files: driver.ProfilingHook},
		exact:     workspace.Hook{Import: driver.HookPackage, Files: driver.ExactHook},
	}
	if c.stdin, err = keepInput(ctx, tree.Workspace(), opts.Stdin); err != nil {
		return nil, err
	}
	common := newShared(opts, "")
	common.command = c
	return newSuite(common, tree, []*workspace.Package{pkg}), nil
}

// splitCommand returns at least one word.
func splitCommand(line string) ([]string, error) {
	words, err := proc.Words(line)
	if syntax, ok := errors.AsType[*proc.ShellSyntaxError](err); ok {
		return nil, fmt.Errorf("--exec: %w; %s, or quote it if it is part of an argument", err, withoutShell(syntax.Char))
	}
	if err == nil && len(words) == 0 {
		err = errors.New("it is empty")
	}
	if err != nil {
		return nil, fmt.Errorf("--exec: %w; give a main package and its arguments, such as './cmd/app -n 100'", err)
	}
	return words, nil
}

// withoutShell says how to do what a shell would do with a character.
func withoutShell(char byte) string {
	switch char {
	case '<':
		return "give the input with --stdin FILE"
	case '>':
		return "leave the redirection out, as the output is not shown"
	case '|', '&', ';':
		return "give one command, and any input with --stdin FILE"
	case '*':
		return `have your own shell list the files, as in --exec "./cmd/app $(echo *.json)"`
	}
	return `have your own shell expand it, as in --exec "./cmd/app $HOME/in.json"`
}

func findMain(ctx context.Context, tree *workspace.Tree, words []string) (*workspace.Package, error) {
	pattern := words[0]
	listed, err := tree.ListValid(ctx, []string{pattern})
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		err = fmt.Errorf("--exec must start with a main package, and %s is none: %w", pattern, cmp.Or(knownSlip(tree.Workspace().Dir, words), err))
	case len(listed) != 1:
		err = fmt.Errorf("--exec must start with one main package, and %s matches %d packages", pattern, len(listed))
	case listed[0].Name != "main":
		err = fmt.Errorf("%s is not a main package, so --exec cannot run it", pattern)
	case !tree.Owns(listed[0]):
		err = fmt.Errorf("%s is not of this project; run whet in a clone of its own", pattern)
	default:
		return listed[0], nil
	}
	return nil, withHint(err, mainPackages(ctx, tree))
}

// knownSlip says what to type, where the go command's reason for refusing a command's first word would not.
func knownSlip(dir string, words []string) error {
	first := words[0]
	if first == "go" && len(words) > 1 && words[1] == "run" {
		return errors.New(`leave "go run" out, as whet builds the program itself`)
	}
	path := first
	if !filepath.IsAbs(first) {
		path = filepath.Join(dir, first)
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return nil //nolint:nilerr // it names no folder, which the go command says well
	}
	for module := path; len(module) > len(dir); module = filepath.Dir(module) {
		if _, err := os.Stat(filepath.Join(module, "go.mod")); err == nil {
			return fmt.Errorf("it is in another module, so run whet in %s", strings.TrimPrefix(module, dir+string(filepath.Separator)))
		}
	}
	if !filepath.IsAbs(first) && !strings.HasPrefix(first, ".") {
		return fmt.Errorf("a folder needs a dot, so write ./%s", first)
	}
	return nil
}

// mainPackages names a few that --exec could run.
func mainPackages(ctx context.Context, tree *workspace.Tree) string {
	const most = 5          // enough for a hint
	own, _ := tree.Own(ctx) // a hint can be done without
	var names []string
	for _, pkg := range own {
		if pkg.Name == "main" && len(names) < most {
			names = append(names, typedPath(tree, pkg.Dir))
		}
	}
	if len(names) == 0 {
		return "the project has no main package; leave --exec out to measure its tests or benchmarks"
	}
	return "there are main packages in: " + strings.Join(names, " ")
}

// typedPath returns a folder as a package pattern.
func typedPath(tree *workspace.Tree, dir string) string {
	path := strings.ReplaceAll(tree.ShortPath(dir), string(os.PathSeparator), "/")
	if path == "." || strings.HasPrefix(path, "..") {
		return path
	}
	return "./" + path
}

// keepInput copies the standard input, so that each run reads the same, also of a pipe.
func keepInput(ctx context.Context, ws *workspace.Workspace, file string) (string, error) {
	if file == "" || file == os.DevNull {
		return os.DevNull, nil
	}
	kept, err := interrupt.Await(ctx, func() (string, error) { return ws.KeepInput(file) })
	if err != nil {
		return "", fmt.Errorf("--stdin: %w", err)
	}
	return kept, nil
}

// stage returns the first or the second, which it makes on first use.
func (c *command) stage(ws *workspace.Workspace, i int) (_ *workspace.Stage, err error) {
	if c.stages[i] == nil {
		c.stages[i], err = ws.NewStage(c.args)
	}
	return c.stages[i], err
}

// listCommand is [Suite.list] for a command. It too runs the workload once.
func (s *Suite) listCommand(ctx context.Context, pkg *workspace.Package) ([]Benchmark, error) {
	b := Benchmark{Package: pkg.ImportPath, Name: s.command.name}
	s.Status("running %s", b)
	if err := s.commandSubject(b).tryAtTerminal(ctx); err != nil {
		return nil, err
	}
	return b.withEachCPUCount(s.CPUs), nil
}
