package advice

// This file says which of a line's costs a rule's site would cut.
//
// A site's lines do other things too: a loop that range-index fits may spend its time on
// concatenation. No rule declares what it saves. That is worked out from its costly code
// and its edit:
//
//   - If the edit removes operations from the costly code, the site cuts those. So
//     split-write cuts the concatenation in b.WriteString(x + y), and not the write.
//   - Otherwise the code is moved, guarded or given room, and the site cuts its outermost
//     operation. So slice-capacity cuts the growth in s = append(s, x + y), and no more.
//   - A loop or a function as a whole stands for its own instructions and copies.

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/rewrite/rules"
)

// An operation is the work that one node may do, apart from that of its operands.
type operation struct {
	works  []Work
	callee string // as a symptom's
}

func doing(works ...Work) operation { return operation{works: works} }

var ownInstructions = doing(Computing, Copying, Comparing)

func (op operation) explains(s Symptom) bool {
	return slices.Contains(op.works, s.Work) || op.callee != "" && op.callee == s.Callee
}

// Cuts reports whether a site is about a symptom of a line. It goes by the first candidate.
func (r *Reading) Cuts(site *rules.Site, line Line, s Symptom) bool {
	c, ok := r.codeAt(line)
	if !ok || c.misfits(site, line, s) {
		return false
	}
	for _, span := range site.Costly {
		costly := c.nodeAt(span)
		if costly == nil || !c.covers(costly, line) {
			continue
		}
		cut := c.operationsCut(costly, line, r.removedBy(site))
		if slices.ContainsFunc(cut, func(op operation) bool { return op.explains(s) }) {
			return true
		}
	}
	return false
}

// nodeAt returns the outermost node of the function that has just that span, or nil.
func (c code) nodeAt(span rules.Span) ast.Node {
	if span.File != c.File.Path {
		return nil
	}
	for n := range facts.All[ast.Node](c.Decl) {
		if c.File.Offset(n.Pos()) == span.Start && c.File.Offset(n.End()) == span.End {
			return n
		}
	}
	return nil
}

func (c code) operationsCut(costly ast.Node, line Line, removed map[string]bool) (cut []operation) {
	isRemoved := func(n ast.Node) bool { return removed[spelling(n)] }
	for n := range facts.All[ast.Node](costly) {
		// Where what is written gets cheaper, the write only takes another name.
		call, isCall := n.(*ast.CallExpr)
		isRenamed := isCall && c.bufferOf(call) != nil && len(call.Args) > 0 && facts.Any(call.Args[0], isRemoved)
		if isRemoved(n) && !isRenamed && c.covers(n, line) {
			cut = append(cut, c.operation(n))
		}
	}
	if cut == nil || facts.Has[*ast.BlockStmt](costly) {
		cut = append(cut, c.outermost(costly)...)
	}
	return cut
}

// outermost looks through the statements and operators that cost nothing themselves.
func (c code) outermost(n ast.Node) []operation {
	switch n := n.(type) {
	case *ast.ExprStmt:
		return c.outermost(n.X)
	case *ast.ParenExpr:
		return c.outermost(n.X)
	case *ast.ReturnStmt:
		return c.outermostOfEach(n.Results...)
	case *ast.DeclStmt, *ast.GenDecl, *ast.ValueSpec, *ast.Field:
		return []operation{doing(Allocating, Computing, Copying)}
	case *ast.AssignStmt:
		return c.outermostAssigned(n)
	case *ast.UnaryExpr:
		if n.Op != token.ARROW {
			return c.outermost(n.X)
		}
	case *ast.BinaryExpr:
		if facts.IsLogical(n.Op) || n.Op.Precedence() == token.EQL.Precedence() {
			return append(c.outermostOfEach(n.X, n.Y), ownInstructions)
		}
	case *ast.CallExpr:
		if c.bufferOf(n) != nil {
			return []operation{doing(Buffering)} // a write that stays can only be given room
		}
	}
	return []operation{c.operation(n)}
}

func (c code) outermostOfEach(list ...ast.Expr) (ops []operation) {
	for _, e := range list {
		ops = append(ops, c.outermost(e)...)
	}
	return ops
}

func (c code) outermostAssigned(assign *ast.AssignStmt) []operation {
	index, _ := assign.Lhs[0].(*ast.IndexExpr)
	switch {
	case index != nil && c.isMap(index.X):
		return []operation{doing(MapGrowing)} // likewise
	case assign.Tok == token.DEFINE:
		return append(c.outermostOfEach(assign.Rhs...), doing(Allocating))
	case assign.Tok == token.ASSIGN:
		return c.outermostOfEach(assign.Rhs...)
	}
	return []operation{c.operation(assign)}
}

func (c code) operation(n ast.Node) operation {
	switch n := n.(type) {
	case *ast.CallExpr:
		return c.callOperation(n)
	case *ast.BinaryExpr:
		if c.isString(n) {
			return doing(Concatenating)
		}
	case *ast.AssignStmt:
		if c.isString(n.Lhs[0]) {
			return doing(Concatenating)
		}
	case *ast.IndexExpr:
		if c.isMap(n.X) {
			return doing(MapReading, MapWriting, MapGrowing)
		}
	case *ast.CompositeLit, *ast.FuncLit:
		return doing(Allocating, Boxing, MapWriting, MapGrowing, Computing, Copying)
	case *ast.Ident:
		return c.nameOperation(n)
	case *ast.SelectorExpr, *ast.StarExpr:
		return doing(Boxing, Computing, Copying)
	case *ast.SendStmt, *ast.SelectStmt, *ast.CommClause, *ast.UnaryExpr:
		return doing(Signalling)
	case *ast.DeferStmt:
		return doing(Deferring, Allocating, Computing)
	case *ast.GoStmt:
		return doing(Spawning, Allocating)
	case *ast.TypeAssertExpr:
		return doing(Asserting, Boxing)
	}
	return ownInstructions
}

func (c code) nameOperation(name *ast.Ident) operation {
	switch {
	case c.Declared(name) != nil:
		return doing(Allocating, Computing, Copying)
	case is[*ast.SelectorExpr](c.Parent(name)):
		return doing(Copying)
	}
	return doing(Boxing, Copying)
}

func (c code) callOperation(call *ast.CallExpr) operation {
	switch callee := c.callee(call); {
	case c.Info.Types[call.Fun].IsType():
		return doing(Converting, Boxing)
	case callee == "append":
		return doing(Growing, Copying)
	case callee == "make", callee == "new":
		return doing(Allocating)
	case callee == "":
		// One of this package's, or a function value: the line pays for entering it.
		return operation{[]Work{Computing, Copying, Boxing}, lastName(call.Fun)}
	}
	// What one call makes, as strings.NewReplacer does, another on the line may load.
	return operation{[]Work{Boxing, Loading}, lastName(call.Fun)}
}

// removedBy returns the spellings of which a site's first candidate leaves fewer.
func (r *Reading) removedBy(site *rules.Site) map[string]bool {
	key := [2]string{site.File, site.Key}
	if removed, ok := r.spellings[key]; ok || len(site.Candidates) == 0 {
		return removed
	}
	edited, _ := site.Candidates[0].Apply() // if that fails, nothing is known to go
	surplus := map[string]int{}
	for path, text := range edited {
		after, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
		if err == nil && len(r.funcs[path]) > 0 {
			countSpellings(surplus, r.funcs[path][0].File.Syntax, 1)
			countSpellings(surplus, after, -1)
		}
	}
	removed := map[string]bool{}
	for spelt, n := range surplus {
		removed[spelt] = spelt != "" && n > 0
	}
	r.spellings[key] = removed
	return removed
}

func countSpellings(counts map[string]int, file *ast.File, each int) {
	for n := range facts.All[ast.Node](file) {
		counts[spelling(n)] += each
	}
}

// spelling names an operation without types, and without the operands that an edit may
// merely reword. It is "" for a node that is none.
func spelling(n ast.Node) string {
	switch n := n.(type) {
	case *ast.CallExpr:
		return lastName(n.Fun) + "()"
	case *ast.IndexExpr:
		return lastName(n.X) + "[]"
	case *ast.CompositeLit:
		if n.Type != nil {
			return types.ExprString(n.Type) + "{}"
		}
	case *ast.BinaryExpr:
		return onlyIf(n.Op == token.ADD, "+")
	case *ast.AssignStmt:
		return onlyIf(n.Tok == token.ADD_ASSIGN, "+=")
	case *ast.UnaryExpr:
		return onlyIf(n.Op == token.ARROW, "<-")
	case *ast.SendStmt:
		return "<-"
	case *ast.DeferStmt:
		return "defer"
	}
	return ""
}
