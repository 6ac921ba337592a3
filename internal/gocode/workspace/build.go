package workspace

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/workspace/layout"
)

// BuildFlags are passed to every go command.
type BuildFlags struct {
	Tags, ASMFlags, Mod, PGO string
	GCFlags                  []string
	LDFlags                  string
	Race, TrimPath           bool
	// Setup is a shell command that makes, in each copy, the files that git ignores.
	Setup string
}

func (f BuildFlags) args() []string {
	args := []string{"-buildvcs=false"}
	add := func(name, value string) {
		if value != "" && value != "false" {
			args = append(args, "-"+name+"="+value)
		}
	}
	add("tags", f.Tags)
	add("asmflags", f.ASMFlags)
	add("mod", f.Mod)
	add("pgo", f.PGO)
	add("ldflags", f.LDFlags)
	add("race", fmt.Sprint(f.Race))
	add("trimpath", fmt.Sprint(f.TrimPath))
	for _, flags := range f.GCFlags {
		add("gcflags", flags)
	}
	return args
}

// An Overlay is a file for the go command's -overlay flag.
type Overlay string

// NewOverlay stores replacements and additions for files outside the project.
func (w *Workspace) NewOverlay(files map[string][]byte) (Overlay, error) {
	return w.writeOverlay(map[string]string{}, files)
}

// Alignments is how many function alignments a test binary can be linked with.
//
// Each aligns functions to twice as many bytes as the last, from 64, which moves
// them against each other. The linker's -randlayout would too, but it also
// scatters the runtime, differently in each version, and so adds several times
// the noise that a real change brings.
const Alignments = 4

func alignmentBytes(alignment int) int { return 64 << alignment }

// A Build asks for one test binary, or for a command.
type Build struct {
	Package   *Package
	Overlay   Overlay
	Hook      *Hook   // makes it a build of the main package itself, with no Overlay
	Alignment int     // an index below Alignments
	Padding   Padding // for that alignment, or none
}

// A Binary is a linked test binary.
type Binary struct {
	Path string
	work string   // the go command's folder, with the linker's input
	link []string // a command's arguments to the linker
}

// BuildTests links test binaries, and returns them in order.
func (t *Tree) BuildTests(ctx context.Context, builds ...Build) ([]Binary, error) {
	binaries := make([]Binary, len(builds))
	return binaries, t.Use(func(disk OnDisk) error {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, b := range builds {
			group.Go(func() (err error) {
				build := disk.buildTest
				if b.Hook != nil {
					build = disk.buildCommand
				}
				binaries[i], err = build(ctx, b)
				return err
			})
		}
		return group.Wait()
	})
}

// CompileTests builds a test binary as go test would, with more flags, and returns its path.
func (d OnDisk) CompileTests(ctx context.Context, pkg *Package, flags ...string) (string, error) {
	cmd, path := d.testCompiler(ctx, pkg, flags...)
	_, err := output(ctx, cmd)
	return path, d.tree.userError(err)
}

// testCompiler prepares the command that builds a package's test binary at path.
func (d OnDisk) testCompiler(ctx context.Context, pkg *Package, flags ...string) (_ *exec.Cmd, path string) {
	// Programs look for ".test" in their own name to see that they are under test.
	path = d.tree.ws.TempFile(pkg.Name + ".test")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	args := slices.Concat([]string{"-c", "-vet=off", "-o=" + path}, flags, []string{pkg.ImportPath})
	return d.goCommand(ctx, "test", args...), path
}

// ErrDoesNotCompile is matched by the error of a build that the compiler or the linker refuses.
var ErrDoesNotCompile = errors.New("does not compile")

func (d OnDisk) buildTest(ctx context.Context, b Build) (Binary, error) {
	t := d.tree
	cmd, path := d.testCompiler(ctx, b.Package,
		fmt.Sprint("-work=", b.Alignment == 0 && b.Padding == ""),
		"-overlay="+string(b.Overlay), "-ldflags="+t.ws.linkerFlags(b))
	binary := Binary{Path: path, work: t.ws.TempFile("work")}
	if err := os.Mkdir(binary.work, 0o700); err != nil {
		return binary, err
	}
	cmd.Env = append(cmd.Env, "GOTMPDIR="+binary.work)
	if _, err := output(ctx, cmd); err != nil {
		return binary, fmt.Errorf("%s %w:\n%w", b.Package.ImportPath, ErrDoesNotCompile, t.userError(withoutWorkLine(err)))
	}
	return binary, nil
}

var workLine = lazy.Regexp(`(?m)^WORK=.*\n?`)

func withoutWorkLine(err error) error {
	if !workLine().MatchString(err.Error()) {
		return err
	}
	return errors.New(workLine().ReplaceAllString(err.Error(), ""))
}

// A Padding is a linker input in which some functions take more room.
type Padding string

// MatchLayouts returns, for each of two versions of a test binary and for each
// alignment, the padding that puts their common functions at the same addresses. The
// binaries must be of the first alignment, and not padded.
func (w *Workspace) MatchLayouts(binaries [2]Binary) (padding [2][Alignments]Padding, err error) {
	funcs, err := funcsOf(binaries)
	if err != nil {
		return padding, err
	}
	var sets [2][]layout.Sizes
	for n := range Alignments {
		for side, sizes := range layout.Match(funcs, alignmentBytes(n)) {
			sets[side] = append(sets[side], sizes)
		}
	}
	for side, binary := range binaries {
		inputs, _ := fs.Glob(os.DirFS(binary.work), "*/*/importcfg.link")
		if len(inputs) != 1 {
			return padding, errors.New("the go command did not leave the linker's input")
		}
		configs, err := layout.Pad(filepath.Join(binary.work, inputs[0]), sets[side], w.TempFile)
		if err != nil {
			return padding, err
		}
		for n, config := range configs {
			padding[side][n] = Padding(config)
			if err := padding[side][n].keepLinkOf(binary); err != nil {
				return padding, err
			}
		}
	}
	return padding, nil
}

// CheckLayouts returns an error unless two binaries of the first alignment have their
// common functions at the same addresses. Padding can fail with no error of its own, as
// when the format of object files has changed.
func CheckLayouts(binaries [2]Binary) error {
	funcs, err := funcsOf(binaries)
	if err != nil {
		return err
	}
	if !layout.AreLevel(funcs, alignmentBytes(0)) {
		return errors.New("the linker did not place them as asked")
	}
	return nil
}

func funcsOf(binaries [2]Binary) (funcs [2][]layout.Func, err error) {
	for side, binary := range binaries {
		if funcs[side], err = layout.Funcs(binary.Path); err != nil {
			return funcs, fmt.Errorf("read the function table: %w", err)
		}
	}
	return funcs, nil
}

// linkerFlags adds to the user's flags. Debug tables only slow the link, and
// aligned functions depend far less on what the linker put before them.
// The driver reaches a private variable of package net, to free a test's ports.
func (w *Workspace) linkerFlags(b Build) string {
	user := withoutPattern(cmp.Or(w.flags.LDFlags, w.tool.flag("ldflags")))
	flags := strings.TrimSpace(fmt.Sprintf("%s -s -w -checklinkname=0 -funcalign=%d", user, alignmentBytes(b.Alignment)))
	if b.Padding != "" {
		flags += fmt.Sprintf(" '-importcfg=%s'", b.Padding) // replaces the go command's own
	}
	return flags
}

// withoutPattern drops the "all=" that per-package flags may start with.
func withoutPattern(flags string) string {
	if !strings.HasPrefix(strings.TrimSpace(flags), "-") {
		_, flags, _ = strings.Cut(flags, "=")
	}
	return flags
}

// CompilerNotes compiles packages and their tests with the compiler's
// optimisation log on, and returns the folder that holds the log.
func (t *Tree) CompilerNotes(ctx context.Context, pkgs []*Package) (dir string, err error) {
	// A cache hit writes no log, so the flag must differ from every earlier run's.
	dir = t.ws.TempFile("notes-" + rand.Text())
	user := t.ws.tool.flag("gcflags")
	if n := len(t.ws.flags.GCFlags); n > 0 {
		user = t.ws.flags.GCFlags[n-1]
	}
	// The value must start with a flag, and only a whole flag can be quoted.
	args := []string{
		"-e", "-export", "-test", "-f={{.Name}}", fmt.Sprintf("-gcflags=-e %s '-json=0,%s'", withoutPattern(user), dir),
	}
	return dir, t.Use(func(disk OnDisk) error {
		_, err := disk.runGo(ctx, "list", append(args, ImportPaths(pkgs)...)...)
		return err
	})
}

// WhyNoRace says why the race detector cannot be used here, or "" if it can.
func (t *Tree) WhyNoRace(ctx context.Context) (why string, _ error) {
	err := t.Use(func(disk OnDisk) error {
		_, err := disk.runGo(ctx, "build", "-race", "runtime/race")
		switch {
		case err == nil:
		case strings.Contains(err.Error(), "requires cgo"), strings.Contains(err.Error(), "C compiler"):
			why = "it needs cgo and a C compiler; install one, and leave CGO_ENABLED unset"
		default:
			why = err.Error()[strings.LastIndexByte(err.Error(), '\n')+1:]
		}
		return ctx.Err()
	})
	return why, err
}

// BuildError returns what the compiler says of a package, without its tests, or
// nil if it compiles.
func (t *Tree) BuildError(ctx context.Context, pkg *Package) error {
	return t.Use(func(disk OnDisk) error {
		_, err := disk.runGo(ctx, "list", "-export", "-f={{.Name}}", pkg.ImportPath)
		return err
	})
}
