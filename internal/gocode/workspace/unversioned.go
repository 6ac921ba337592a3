package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// This file gives a copy what no commit holds: the files that git ignores, from the
// set-up command or else from the working tree, a vendor folder and a PGO profile.

// setUpHead runs the set-up command as in a fresh clone, so that it can take no
// earlier product for up to date. What it does not make comes back afterwards.
func (w *Workspace) setUpHead(ctx context.Context) error {
	if w.flags.Setup == "" {
		return nil
	}
	_, products := w.splitShared()
	for _, path := range slices.DeleteFunc(slices.Clone(products), isFolder) {
		if err := w.Head.replaceFile(w.Head.scratchPath(path), nil); err != nil {
			return err
		}
	}
	if err := w.Head.runSetup(ctx); err != nil {
		return err
	}
	return w.Head.borrow(ctx, products)
}

// addUnversioned completes a revision that git has written.
func (t *Tree) addUnversioned(ctx context.Context) error {
	needed, products := t.ws.splitShared()
	vendor := t.ws.project.vendor()
	inVendor := func(path string) bool { return within(path, vendor) && t.ws.ignoresVendor() }
	vendored := slices.DeleteFunc(slices.Clone(needed), func(path string) bool { return !inVendor(path) })
	if profile := t.ws.pgoProfile(); profile != "" && t.ws.project.holds(profile) {
		needed = append(needed, profile)
	}
	if err := errors.Join(t.copyIn(ctx, slices.DeleteFunc(needed, inVendor)), t.relocate()); err != nil {
		return err
	}
	if t.ws.flags.Setup != "" {
		if err := t.runSetup(ctx); err != nil {
			return err
		}
		// What the command made for the head alone is no part of this revision.
		products = slices.DeleteFunc(products, func(path string) bool {
			return !t.ws.Head.borrowed[path] && !isFolder(path)
		})
	}
	if err := t.borrow(ctx, products); err != nil || len(vendored) == 0 || exists(t.scratchPath(vendor)) {
		return err
	}
	return t.vendor(ctx, vendored)
}

// splitShared parts the paths that the go command needs before anything can run
// from the ignored ones that a set-up command may make.
func (w *Workspace) splitShared() (needed, products []string) {
	p := &w.project
	for _, path := range w.shared {
		ignored := w.tracked && within(path, p.gitRoot)
		if ignored && !isManifest(path) && !within(path, p.vendor()) {
			products = append(products, path)
		} else {
			needed = append(needed, path)
		}
	}
	return needed, products
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func isManifest(path string) bool {
	return slices.Contains([]string{"go.mod", "go.sum", "go.work", "go.work.sum"}, filepath.Base(path))
}

func (p *project) vendor() string { return filepath.Join(p.anchor, "vendor") }

func (w *Workspace) ignoresVendor() bool {
	list := filepath.Join(w.project.vendor(), "modules.txt")
	return w.tracked && within(list, w.project.gitRoot) && slices.Contains(w.shared, list)
}

// pgoProfile returns the user's path of the profile that -pgo names, or "".
func (w *Workspace) pgoProfile() string {
	profile := cmp.Or(w.flags.PGO, w.tool.flag("pgo"))
	if profile == "" || profile == "auto" || profile == "off" {
		return ""
	}
	return resolve(w.Dir, profile)
}

// borrow copies those of the user's files that the tree lacks.
func (t *Tree) borrow(ctx context.Context, paths []string) error {
	for _, path := range paths {
		t.borrowed[path] = !exists(t.scratchPath(path))
	}
	return t.copyIn(ctx, paths)
}

func (t *Tree) runSetup(ctx context.Context) error {
	stdout, err := output(ctx, t.shell(ctx, t.ws.flags.Setup))
	if err == nil || ctx.Err() != nil {
		return err
	}
	printed := t.UserText(strings.TrimSpace(fmt.Sprintf("%s\n%v", bytes.TrimSpace(stdout), err)))
	return fmt.Errorf("--setup failed:\n%s\nit runs in a copy of the project with no git-ignored files, "+
		"as in a fresh clone; make it work there, and reach ignored tools by absolute paths", printed)
}

// vendor makes a revision's vendor folder from its own go.mod. Where that asks for
// the same code as the working tree's, nothing is downloaded: the user's folder
// serves if the module cache does not.
func (t *Tree) vendor(ctx context.Context, users []string) error {
	group := "mod"
	if exists(t.scratchPath(t.ws.project.work)) {
		group = "work"
	}
	goTool := filepath.Join(t.ws.tool.GOROOT, "bin", "go")
	cmd := t.unedited().Command(ctx, t.scratchPath(t.ws.project.anchor), goTool, group, "vendor")
	same := t.requiresAsHead()
	if same {
		cmd.Env = append(cmd.Env, "GOPROXY=off")
	}
	_, err := output(ctx, cmd)
	switch {
	case err == nil || ctx.Err() != nil:
		return err
	case same:
		return errors.Join(t.replaceFile(t.scratchPath(t.ws.project.vendor()), nil), t.copyIn(ctx, users))
	}
	// With no vendor folder, a build takes what it can from the module cache, and reports the rest.
	return t.replaceFile(t.scratchPath(t.ws.project.vendor()), nil)
}

// requiresAsHead reports whether the tree's dependencies are the working tree's.
func (t *Tree) requiresAsHead() bool {
	p, head := &t.ws.project, t.ws.Head
	for _, dir := range p.modules {
		isReplacement := !slices.Contains(p.mains, dir)
		if isReplacement && digestPath(t.scratchPath(dir), true) != digestPath(head.scratchPath(dir), true) {
			return false
		}
	}
	for _, dir := range p.mains {
		if file := head.scratchPath(filepath.Join(dir, "go.mod")); !head.unedited().sameFile(file, t.unedited()) {
			return false
		}
	}
	return p.work == "" || head.unedited().sameFile(head.scratchPath(p.work), t.unedited())
}
