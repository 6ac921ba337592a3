package workspace

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
)

// BuildFlags are passed to every go command.
type BuildFlags struct {
	Tags, ASMFlags, Mod, PGO string
	GCFlags                  []string
	LDFlags                  string
	Race, TrimPath           bool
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
	replace := map[string]string{}
	for path, content := range files {
		replace[path] = w.TempFile(filepath.Base(path))
		if err := os.WriteFile(replace[path], content, 0o600); err != nil {
			return "", err
		}
	}
	index, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	file := w.TempFile("overlay.json")
	return Overlay(file), os.WriteFile(file, index, 0o600)
}

// Layouts is how many ways there are to lay out a binary's code.
//
// Each aligns functions to twice as many bytes as the last, from 64, which moves
// them against each other. The linker's -randlayout would too, but it also
// scatters the runtime, differently in each version, and so adds several times
// the noise that a real change brings.
const Layouts = 4

// A Build asks for one test binary.
type Build struct {
	Package *Package
	Overlay Overlay
	Layout  int // less than Layouts
}

// BuildTests links test binaries, and returns their paths in order.
func (t *Tree) BuildTests(ctx context.Context, builds ...Build) ([]string, error) {
	paths := make([]string, len(builds))
	return paths, t.Use(func() error {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, b := range builds {
			// Programs look for ".test" in their own name to see that they are under test.
			paths[i] = t.ws.TempFile(b.Package.Name + ".test")
			if runtime.GOOS == "windows" {
				paths[i] += ".exe"
			}
			group.Go(func() error {
				_, err := t.runGo(ctx, "test", "-c", "-vet=off", "-o="+paths[i], "-overlay="+string(b.Overlay),
					"-ldflags="+t.ws.linkerFlags(b.Layout), b.Package.ImportPath)
				if err != nil {
					return fmt.Errorf("%s does not compile:\n%w", b.Package.ImportPath, err)
				}
				return nil
			})
		}
		return group.Wait()
	})
}

// linkerFlags adds to the user's flags. Debug tables only slow the link, and
// aligned functions depend far less on what the linker put before them.
func (w *Workspace) linkerFlags(layout int) string {
	user := withoutPattern(cmp.Or(w.flags.LDFlags, w.tool.flag("ldflags")))
	return strings.TrimSpace(fmt.Sprintf("%s -s -w -funcalign=%d", user, 64<<layout))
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
	args := []string{"-e", "-export", "-test", "-f={{.Name}}", fmt.Sprintf("-gcflags=-e %s '-json=0,%s'", withoutPattern(user), dir)}
	return dir, t.Use(func() error {
		_, err := t.runGo(ctx, "list", append(args, ImportPaths(pkgs)...)...)
		return err
	})
}
