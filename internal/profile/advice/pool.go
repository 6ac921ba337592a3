package advice

// A buffer that a function makes, uses and drops:
//
//	buf := make([]byte, n)
//	var buf bytes.Buffer     // or new, or &bytes.Buffer{}
//	w := gzip.NewWriter(out) // or another type with a buffer and a Reset

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// SmallestPooled is the size in bytes below which a pool costs what it saves.
const SmallestPooled = 256

// A buffer says how to pool a variable.
type buffer struct {
	fresh, pooled string // the expression that makes one for the pool, and its type
	name, reset   string // what Get is assigned to, and the code that readies it
	release       string // of Go, that the code needs
}

func pools(c code) (found []Opening) {
	for id := range facts.All[*ast.Ident](c.Body) {
		v := c.Declared(id)
		if v == nil {
			continue
		}
		def, ok := c.Definition(v)
		if !ok || !def.Alone {
			continue
		}
		b, ok := c.buffer(v, def.Value)
		if !ok || c.isKept(v, map[*types.Var]bool{}) {
			continue
		}
		costly := []ast.Node{def.Stmt}
		for _, use := range c.Uses(v) {
			if c.mayGrow(use) {
				costly = append(costly, use)
			}
		}
		found = append(found, c.opening(c.poolFor(def, b), costly...))
	}
	return found
}

func (c code) poolFor(def facts.Definition, b buffer) Suggestion {
	name := def.Name.Name
	pool := name + "Pool"
	use := sketch("defer "+pool+".Put("+b.name+")", b.reset)
	if c.Loop(def.Stmt) != nil {
		use = sketch(b.reset, "…", pool+".Put("+b.name+") // or just make one before the loop")
	}
	return Suggestion{
		Kind: Pool, Title: "reuse " + name + " through a sync.Pool",
		Before: c.quote(def.Stmt),
		After: sketch(
			"var "+pool+" = sync.Pool{New: func() any { return "+b.fresh+" }}",
			"…",
			b.name+" := "+pool+".Get().("+b.pooled+")",
			use),
		Caution: c.needing(b.release, "Nothing may use "+name+
			", or any slice of it, after Put. It comes back with its old contents, "+
			"and one huge input keeps it huge, so don't put back outsized ones."),
	}
}

func (c code) buffer(v *types.Var, value ast.Expr) (buffer, bool) {
	name := v.Name()
	call, _ := ast.Unparen(value).(*ast.CallExpr)
	isBuffer := strings.TrimPrefix(types.TypeString(v.Type(), nil), "*") == "bytes.Buffer"
	startsEmpty := call == nil || c.calls(call, "new")
	switch {
	case isBuffer && startsEmpty:
		return buffer{"new(bytes.Buffer)", "*bytes.Buffer", name, name + ".Reset()", "go1.3"}, true
	case call == nil || len(call.Args) == 0:
	case c.calls(call, "bufio.NewReader", "bufio.NewReaderSize", "bufio.NewWriter", "bufio.NewWriterSize",
		"compress/gzip.NewWriter", "compress/zlib.NewWriter"):
		fresh := c.substituted(call, func(e ast.Expr) string { return onlyIf(e == call.Args[0], "nil") })
		return buffer{fresh, c.typeName(v.Type()), name, name + ".Reset(" + c.quote(call.Args[0]) + ")", "go1.3"}, true
	case c.calls(call, "make"):
		return c.sliceBuffer(name, call)
	}
	return buffer{}, false
}

func (c code) sliceBuffer(name string, made *ast.CallExpr) (buffer, bool) {
	slice, ok := c.Underlying(made).(*types.Slice)
	if !ok || isGeneric(slice.Elem()) {
		return buffer{}, false
	}
	room := made.Args[len(made.Args)-1]
	if n, known := c.Int(room); known && n*sizeOf(slice.Elem()) < SmallestPooled {
		return buffer{}, false
	}
	typ := c.quote(made.Args[0])
	reset := "*p = slices.Grow((*p)[:0], " + c.quote(room) + ")\n" + name + " := (*p)[:" + c.quote(made.Args[1]) + "]"
	return buffer{"new(" + typ + ")", "*" + typ, "p", reset, "go1.21"}, true
}

// mayGrow reports whether a use calls a method of the buffer, which may allocate.
func (c code) mayGrow(use *ast.Ident) bool {
	sel, ok := c.Parent(use).(*ast.SelectorExpr)
	return ok && sel.Sel.Name != "String"
}

// isKept reports whether v's memory may outlive the call that made it.
func (c code) isKept(v *types.Var, seen map[*types.Var]bool) bool {
	if seen[v] {
		return false
	}
	seen[v] = true
	return slices.ContainsFunc(c.Uses(v), func(use *ast.Ident) bool {
		isCaptured := c.Owner(use) != c.Owner(c.Declarer(v)) && !c.isCalledInPlace(c.Owner(use))
		return isCaptured || c.keeps(use, seen)
	})
}

func (c code) isCalledInPlace(literal ast.Node) bool {
	call, ok := c.Parent(literal).(*ast.CallExpr)
	if !ok {
		return false
	}
	isCalledAtOnce := call.Fun == literal && !is[*ast.GoStmt](c.Parent(call))
	return isCalledAtOnce || strings.HasPrefix(c.callee(call), "sort.")
}

// keeps follows e, which shares the buffer's memory, to where it goes.
func (c code) keeps(e ast.Expr, seen map[*types.Var]bool) bool {
	if !mayShare(c.Info.TypeOf(e)) {
		return false
	}
	switch parent := c.Parent(e).(type) {
	case *ast.IndexExpr:
		unary, ok := c.Parent(parent).(*ast.UnaryExpr)
		return ok && unary.Op == token.AND
	case *ast.RangeStmt, *ast.BinaryExpr, *ast.ExprStmt, *ast.DeferStmt:
		return false
	case *ast.SliceExpr, *ast.UnaryExpr, *ast.SelectorExpr:
		return c.keeps(parent.(ast.Expr), seen)
	case *ast.CallExpr:
		return c.callKeeps(parent, e, seen)
	case *ast.AssignStmt:
		if slices.Contains(parent.Lhs, e) {
			return false
		}
	}
	target := c.Target(e)
	if facts.IsBlank(target) {
		return false
	}
	local := c.Local(target)
	return local == nil || local.Kind() == types.ResultVar || c.isKept(local, seen)
}

// callKeeps trusts the standard library to keep an operand only in its result.
func (c code) callKeeps(call *ast.CallExpr, operand ast.Expr, seen map[*types.Var]bool) bool {
	switch name := c.callee(call); {
	case is[*ast.GoStmt](c.Parent(call)):
		return true
	case c.Parameter(operand) != nil:
		return c.isKept(c.Parameter(operand), seen)
	case name == "append" && operand != call.Args[0]:
		return !call.Ellipsis.IsValid()
	case c.Info.Types[call.Fun].IsType(), onlyBorrows(name):
		return c.keeps(call, seen)
	}
	return true
}

func onlyBorrows(callee string) bool {
	callee = strings.TrimLeft(callee, "(*")
	first, _, nested := strings.Cut(callee, "/")
	startsWithHost := nested && strings.Contains(first, ".")
	isStandard := callee != "" && !startsWithHost
	stores := slices.ContainsFunc([]string{"sync", "container/", "context.", "unsafe."}, func(pkg string) bool {
		return strings.HasPrefix(callee, pkg)
	})
	return isStandard && !stores
}

// mayShare reports whether a value of a type can point into a buffer.
func mayShare(t types.Type) bool {
	if tuple, ok := t.(*types.Tuple); ok {
		return slices.ContainsFunc(slices.Collect(tuple.Variables()), func(v *types.Var) bool {
			return mayShare(v.Type())
		})
	}
	return t != nil && !is[*types.Basic](t.Underlying()) && t != types.Universe.Lookup("error").Type()
}
