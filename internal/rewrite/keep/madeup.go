package keep

// This file makes a benchmark of a function that no test gives arguments for.

import (
	"context"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/packages"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/verify/oldnew/code"
)

// madeUpPatience is long for a call on tiny values, which if it lasts has met an endless loop.
const madeUpPatience = 5 * time.Second

// A madeUpCall is a benchmark that calls a function with plain values.
type madeUpCall struct {
	*source
	fn   Function
	decl *ast.FuncDecl // nil if the function has no name to call
	name string        // of the benchmark
}

// madeUp returns a benchmark that has run, or else one that skips itself and says why.
func (t *trial) madeUp(ctx context.Context, m madeUpCall, mayRun bool) (string, error) {
	if m.decl == nil || !m.compiles() {
		return m.write(m.speller(), "", "", "run "+m.fn.Name+" in the loop, as production does"), nil
	}
	why, err := t.whyNotRunning(ctx, m, mayRun)
	if why != "" {
		why = "give the arguments the values that they have in production, as " + why
	}
	return m.calling(why), err
}

// whyNotRunning returns "" if a made-up call has run.
func (t *trial) whyNotRunning(ctx context.Context, m madeUpCall, mayRun bool) (string, error) {
	w := m.speller()
	if w.call(m.function()); len(w.unfilled) > 0 {
		return strings.Join(w.unfilled, " and ") + " must not stay nil", nil
	}
	if !mayRun {
		return "whet has not tried these", nil
	}
	hazard, err := t.hazardOf(ctx, m.function())
	if hazard != "" || err != nil {
		return "whet did not try these on code that can reach " + hazard, err
	}
	t.Status("running %s", m.name)
	t.Patience = min(t.Patience, madeUpPatience)
	if err = t.check(ctx, m.calling(""), "^"+m.name+"$"); isRejection(err) {
		return m.fn.Name + " fails on these", nil
	}
	return "", err
}

// hazardOf returns a way in which a function or the loading of its package may reach the system, or "".
func (t *trial) hazardOf(ctx context.Context, fn *types.Func) (string, error) {
	checker, err := t.tree.NewCompiledChecker(ctx, []*workspace.Package{t.pkg})
	if err != nil {
		return "", err
	}
	check := func(path string) (pkg *packages.Package, sources map[string][]byte, err error) {
		err = t.tree.Use(func(disk workspace.OnDisk) error {
			if pkg, err = disk.TypeCheck(checker, path); err == nil {
				sources, err = code.Sources(pkg)
			}
			return err
		})
		return pkg, sources, err
	}
	version := code.NewVersion(check, checker.IsStandard, []string{t.pkg.ImportPath})
	key, ok := code.KeyOf(fn)
	if !ok || version.Decl(key) == nil {
		return "what whet cannot read", nil
	}
	if hazard := version.InitHazard(t.pkg.ImportPath); hazard != "" {
		return hazard, nil
	}
	return version.Reach().With([]code.Key{key}).Hazard, nil
}

func (m madeUpCall) function() *types.Func { return m.info.Defs[m.decl.Name].(*types.Func) }

func (m madeUpCall) speller() *speller {
	return &speller{pkg: m.types, imports: []*types.Package{types.NewPackage("testing", "testing")}}
}

func (m madeUpCall) compiles() bool {
	return (&plan{source: m.source}).newDraft(m.calling("")).err == nil
}

// calling returns the file, which skips itself if there is something to do first.
func (m madeUpCall) calling(todo string) string {
	w := m.speller()
	setUp, call := w.call(m.function())
	var reminder string
	if todo == "" {
		reminder = "// TODO: give these the values that they have in production.\n"
	}
	if setUp != "" {
		setUp = reminder + setUp + "\n"
	}
	if w.streams != "" {
		call = reminder + w.streams + call
	}
	return m.write(w, setUp, call, todo)
}

func (m madeUpCall) write(w *speller, setUp, call, todo string) string {
	if todo != "" {
		setUp = fmt.Sprintf("b.Skip(%q)\n\n%s", "TODO: "+todo+"; then remove this line", setUp)
	}
	var constraint string
	if i := slices.IndexFunc(m.files, func(f *ast.File) bool { return m.fileName(f.Pos()) == m.fn.File }); i >= 0 {
		constraint = m.buildLine(m.files[i])
	}
	return formatted(fmt.Sprintf("%s\n\npackage %s\n\n%s\n\nfunc %s(b *testing.B) {\n%s%s {\n%s\n}\n}\n",
		constraint, m.source.name, w.importDecl(), m.name, setUp, timedLoop(m.module, "b", "i", setUp != ""), call))
}
