package facts

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// Reaches reports whether a node of type N passes the test, under root or in a
// function of this package that root calls, however indirectly.
func Reaches[N ast.Node](p *Package, root ast.Node, test func(N) bool) bool {
	seen := map[*ast.FuncDecl]bool{}
	for due := []ast.Node{root}; len(due) > 0; due = due[1:] {
		if Any(due[0], test) {
			return true
		}
		for call := range All[*ast.CallExpr](due[0]) {
			if decl := p.Declaration(call); decl != nil && !seen[decl] {
				seen[decl] = true
				due = append(due, decl.Body)
			}
		}
	}
	return false
}

// SeesFrames reports whether running n may look at the call stack, as
// runtime.Caller does for log, slog, testing and errors with a trace. Any code
// that can't be read from here may.
func (p *Package) SeesFrames(n ast.Node) bool {
	return Reaches(p, n, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			inView := p.Declaration(n) != nil || is[*ast.FuncLit](ast.Unparen(n.Fun))
			return !inView && !p.Info.Types[n.Fun].IsType() && !p.ignoresFrames(n)
		case *ast.RangeStmt:
			source, called := ast.Unparen(n.X).(*ast.CallExpr)
			isKnownIterator := called && p.ignoresFrames(source)
			return is[*types.Signature](p.Underlying(n.X)) && !isKnownIterator
		}
		return false
	})
}

// ignoresFrames matches a call of a builtin, or of library code that neither
// reads the stack nor is given code that could.
func (p *Package) ignoresFrames(call *ast.CallExpr) bool {
	switch callee := typeutil.Callee(p.Info, call).(type) {
	case *types.Builtin:
		return true
	case *types.Func:
		if callee.Pkg() != nil && callee.Pkg().Path() == "reflect" && p.Callee(call) != "" {
			return p.reflectsWithoutCalling(callee, call)
		}
		plain := []string{
			"bytes", "cmp", "encoding/base64", "encoding/hex", "errors", "fmt", "maps", "math", "math/bits",
			"net/netip", "net/url", "path", "path/filepath", "regexp", "slices", "sort", "strconv", "strings",
			"sync", "sync/atomic", "time", "unicode", "unicode/utf8",
		}
		if callee.Pkg() == nil || !slices.Contains(plain, callee.Pkg().Path()) {
			return false
		}
		if receiver := callee.Signature().Recv(); receiver != nil && holdsCode(receiver.Type()) {
			return false
		}
		return !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return mayBringCode(p.Info.TypeOf(arg)) })
	}
	return false
}

// reflectsWithoutCalling reports whether a call into package reflect runs none of the user's code.
func (p *Package) reflectsWithoutCalling(callee *types.Func, call *ast.CallExpr) bool {
	mayBeWrapper := func(e ast.Expr) bool { return p.Info.TypeOf(e).String() == "reflect.Type" && !p.isRuntimeType(e) }
	if strings.HasPrefix(callee.FullName(), "(reflect.Type)") && !p.isRuntimeType(receiverOf(call)) {
		return false
	}
	return !oneOf(callee.Name(), "Call", "CallSlice", "Seq", "Seq2") && !slices.ContainsFunc(call.Args, mayBeWrapper)
}

// holdsCode reports whether a library's type is an interface, or has a field in
// which the user can put code, as sync.Pool has New.
func holdsCode(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		return holdsCode(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool {
			isCode := types.IsInterface(field.Type()) || is[*types.Signature](field.Type().Underlying())
			return field.Exported() && isCode
		})
	}
	return types.IsInterface(t)
}

// mayBringCode reports whether a library could find a function or a method of
// the user's in a value of type t.
func mayBringCode(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return false
	case *types.Slice:
		return mayBringCode(t.Elem())
	case *types.Map:
		return mayBringCode(t.Key()) || mayBringCode(t.Elem())
	case *types.Pointer:
		name := types.Unalias(t.Elem()).String()
		return name != "strings.Builder" && name != "bytes.Buffer"
	}
	return true
}
