package workspace

// This file gives the same files under another setting.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Under returns the tree as a setting builds it. It has the same folder, and a
// workspace of its own that needs no Close. The setting's flags count as if they came
// last on the go command's line.
func (t *Tree) Under(ctx context.Context, s Setting) (*Tree, error) {
	if !s.Rebuilds() {
		return t, nil
	}
	ws := *t.ws
	ws.Head = &Tree{t.folder, &ws, t.edits}
	ws.flags = ws.flags.with(s.flags, ws.Dir)
	if len(s.build) == 0 {
		return ws.Head, nil
	}
	return ws.Head, ws.setVariables(ctx, s.build)
}

// with takes the folder that a profile's path is relative to.
func (f BuildFlags) with(flags map[string]string, dir string) BuildFlags {
	for name, value := range flags {
		switch name {
		case "asmflags":
			f.ASMFlags = value
		case "gcflags":
			f.GCFlags = append(slices.Clip(f.GCFlags), value)
		case "ldflags":
			f.LDFlags = value
		case "mod":
			f.Mod = value
		case "pgo":
			if f.PGO = value; value != "auto" && value != "off" && value != "" {
				f.PGO = resolve(dir, value) // the copy may lack it
			}
		case "race":
			f.Race = value == "true"
		case "tags":
			f.Tags = value
		case "trimpath":
			f.TrimPath = value == "true"
		}
	}
	return f
}

// setVariables finds the toolchain that the variables choose, and keeps the rest of them
// for its go command.
func (w *Workspace) setVariables(ctx context.Context, variables map[string]string) (err error) {
	variables, goCommand := maps.Clone(variables), "go"
	if root := variables["GOROOT"]; root != "" {
		root = resolve(w.Dir, root)
		if !exists(filepath.Join(root, "src", "runtime")) {
			return fmt.Errorf("%s holds no Go toolchain; give the folder that has bin and src", root)
		}
		goCommand = filepath.Join(root, "bin", "go")
		variables["GOROOT"], variables["GOTOOLCHAIN"] = root, "local"
	}
	if w.tool, err = askToolchain(ctx, goCommand, w.Dir, environ(variables)); err != nil {
		return err
	}
	delete(variables, "GOROOT")
	delete(variables, "GOTOOLCHAIN")
	w.goEnv = environ(variables)
	return w.tool.leaveModuleCache(w.scratch.dir)
}

// CheckEffect returns an error if a setting changes nothing for some packages. The
// variant is the tree under it.
func (t *Tree) CheckEffect(ctx context.Context, variant *Tree, s Setting, pkgs []*Package) error {
	if s.Rebuilds() {
		before, err := t.recipe(ctx, s, pkgs)
		if err != nil {
			return err
		}
		after, err := variant.recipe(ctx, s, pkgs)
		if err != nil || after != before {
			return err
		}
	}
	_, hasTags := s.flags["tags"]
	switch pgo, _ := s.PGO(); {
	case s.changesRun():
		return nil
	case hasTags:
		return errors.New("the same files are built with those tags as without; check their spelling")
	case pgo == "auto" || pgo == "off":
		return fmt.Errorf("%w. The go command takes a default.pgo only from the folder of the main package "+
			"that it builds; a bare -pgo finds or takes a profile", errInForce)
	}
	return errInForce
}

// recipe describes how some packages are built, as far as a setting could change that.
// It asks the go command, which knows the defaults and ignores some values.
func (t *Tree) recipe(ctx context.Context, s Setting, pkgs []*Package) (string, error) {
	w := t.ws
	parts := []string{
		w.tool.GOROOT, strings.Join(t.ProfilesInForce(pkgs), " "),
		cmp.Or(w.flags.ASMFlags, w.tool.flag("asmflags")), cmp.Or(w.flags.LDFlags, w.tool.flag("ldflags")),
		cmp.Or(w.flags.Mod, w.tool.flag("mod")), w.lastGCFlags(),
		strconv.FormatBool(w.flags.Race || w.tool.flag("race") == "true"), strconv.FormatBool(w.TrimsPaths()),
	}
	// The toolchain is known by its root, and experiments by their tags.
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(s.build)), func(name string) bool {
		return name == "GOTOOLCHAIN" || name == "GOEXPERIMENT"
	})
	// The generated main package of a test is left out, as its file is named by a hash of the flags.
	const files = `-f={{if or (ne .Name "main") .Match .ForTest}}` +
		"{{.ImportPath}} {{.GoFiles}} {{.CgoFiles}} {{.SFiles}} {{.CFiles}} {{context.ToolTags}}{{end}}"
	err := t.Use(func(disk OnDisk) error {
		values, err := output(ctx, disk.bareGoCommand(ctx, append([]string{"env", "GOVERSION"}, names...)...))
		if err != nil {
			return err
		}
		listing, err := disk.runGo(ctx, "list", append([]string{"-deps", "-test", files}, ImportPaths(pkgs)...)...)
		parts = append(parts, string(values), string(listing))
		return err
	})
	return strings.Join(parts, "\n"), err
}

func (w *Workspace) lastGCFlags() string {
	if n := len(w.flags.GCFlags); n > 0 {
		return w.flags.GCFlags[n-1]
	}
	return w.tool.flag("gcflags")
}

// ProfilesInForce returns the user's paths of the profiles that guide the builds of some packages.
func (t *Tree) ProfilesInForce(pkgs []*Package) []string {
	if named := t.ws.pgoProfile(); named != "" {
		return []string{named}
	}
	if cmp.Or(t.ws.flags.PGO, t.ws.tool.flag("pgo")) == "off" {
		return nil
	}
	return t.DefaultProfiles(slices.DeleteFunc(slices.Clone(pkgs), func(p *Package) bool { return p.Name != "main" }))
}

// DefaultProfiles returns the user's path of each default.pgo in the folders of some packages.
func (t *Tree) DefaultProfiles(pkgs []*Package) (paths []string) {
	for _, pkg := range pkgs {
		if path := filepath.Join(pkg.Dir, "default.pgo"); exists(path) {
			paths = append(paths, t.UserPath(path))
		}
	}
	return paths
}

// FlagWords returns the flags of whet's that give the workspace's builds again.
func (w *Workspace) FlagWords() (words []string) {
	for _, arg := range w.flags.args() {
		if !strings.HasPrefix(arg, "-buildvcs") {
			words = append(words, "-"+arg)
		}
	}
	if w.flags.Setup != "" {
		words = append(words, "--setup="+w.flags.Setup)
	}
	return words
}
