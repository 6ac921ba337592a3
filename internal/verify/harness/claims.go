package harness

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
)

// A claim is a part of a test that an edit should keep: a call that it makes for its effect,
// such as an assertion, with the conditions that lead there; a constant; or a name in a table.
// Names of local variables and the wording of failures are no part of it.
type claim struct {
	text string
	*file
	node ast.Node
}

// claims are those of a test and its helpers.
type claims struct {
	held []claim
	// exits are the ways out of a test that pass it.
	exits []claim
	// overwrites are its assignments to variables that have a value.
	overwrites []claim
}

// A claimReader reads the claims of one version of a test.
type claimReader struct {
	claims
	*file
	// isRefitted holds for a name that had to be edited, since its declaration was. It is nil
	// if the test's old version still compiles.
	isRefitted func(name) bool
}

func claimsOf(decls []*decl, isRefitted func(name) bool) claims {
	r := claimReader{isRefitted: isRefitted}
	for _, d := range decls {
		for _, p := range d.parts {
			r.file = p.file
			ast.PreorderStack(p.node, nil, r.visit)
			if d.isRunAs("Example") {
				r.readOutput(p)
			}
		}
	}
	return r.claims
}

var (
	// remark matches a call that cannot fail a test, and failure one that always does.
	remark  = lazy.Regexp(`^(Logf?|Helper|ReportAllocs|ResetTimer)$`)
	failure = lazy.Regexp(`^(Errorf?|Fatalf?|Fail|FailNow|panic)$`)
	skip    = lazy.Regexp(`^(Skipf?|SkipNow|Goexit|recover)$`)
)

func (r *claimReader) visit(node ast.Node, stack []ast.Node) bool {
	add := func(to *[]claim, text string, at ast.Node) { *to = append(*to, claim{text, r.file, at}) }
	if r.constant(node) != nil {
		if !r.isFittedArgument(node, stack) {
			add(&r.held, r.spellClaim(node), node)
		}
		return false
	}
	switch node := node.(type) {
	case *ast.ExprStmt:
		call, _ := node.X.(*ast.CallExpr)
		if call == nil || isExit(node) || r.callsRefitted(call) {
			break
		}
		guards, innermost := r.guards(stack)
		switch callee := lastName(call.Fun).Name; {
		case callee == "Exit", callee == "Run" && len(call.Args) == 0: // a TestMain may hand on its status in either way
			return true
		case remark().MatchString(callee):
			return false
		case failure().MatchString(callee) && !r.isAssertionOfError(call):
			add(&r.held, guards+"fails", cmp.Or[ast.Node](innermost, node))
			return false
		case callee == "Run" && len(call.Args) == 2:
			ast.PreorderStack(call.Args[1], append(slices.Clip(stack), node), r.visit) // a subtest's name claims nothing
			return false
		}
		add(&r.held, guards+r.spellClaim(call), node)
	case *ast.GoStmt:
		add(&r.held, "go", node)
	case *ast.CallExpr:
		if endsWell(node) {
			guards, _ := r.guards(stack)
			add(&r.exits, guards, node)
			return false
		}
	case *ast.ReturnStmt, *ast.BranchStmt:
		if isExit(node.(ast.Stmt)) && !followsFailure(node, stack) {
			guards, _ := r.guards(stack)
			add(&r.exits, guards, node)
		}
	case *ast.AssignStmt:
		if node.Tok != token.DEFINE && !slices.ContainsFunc(node.Rhs, r.callsRefitted) {
			add(&r.overwrites, r.spellClaim(node), node)
		}
	case *ast.Ident:
		if n, ok := r.own(node); ok && !r.isBlurred(node) && isInTable(stack) {
			add(&r.held, n.id, node)
		}
	}
	return true
}

// isAssertionOfError tells assert.Error(t, err) from t.Error(err).
func (r *claimReader) isAssertionOfError(call *ast.CallExpr) bool { return r.library(call.Fun) != "" }

// isExit reports whether a statement leaves the rest of a test, or of a row, undone.
func isExit(statement ast.Stmt) bool {
	switch statement := statement.(type) {
	case *ast.ReturnStmt:
		return len(statement.Results) == 0
	case *ast.BranchStmt:
		return statement.Tok != token.FALLTHROUGH
	case *ast.ExprStmt:
		call, ok := statement.X.(*ast.CallExpr)
		return ok && endsWell(call)
	}
	return false
}

// endsWell reports whether a call ends a test or a panic with no failure.
func endsWell(call *ast.CallExpr) bool {
	callee := lastName(call.Fun).Name
	isSuccess := callee == "Exit" && len(call.Args) == 1 && types.ExprString(call.Args[0]) == "0"
	return isSuccess || skip().MatchString(callee)
}

// followsFailure reports whether a statement comes straight after one that fails the test.
func followsFailure(statement ast.Node, stack []ast.Node) bool {
	block, ok := stack[len(stack)-1].(*ast.BlockStmt)
	if !ok {
		return false
	}
	i := slices.Index(block.List, statement.(ast.Stmt))
	if i <= 0 {
		return false
	}
	before, ok := block.List[i-1].(*ast.ExprStmt)
	if !ok {
		return false
	}
	call, ok := before.X.(*ast.CallExpr)
	return ok && failure().MatchString(lastName(call.Fun).Name)
}

func isInTable(stack []ast.Node) bool {
	return slices.ContainsFunc(stack, func(node ast.Node) bool {
		_, ok := node.(*ast.CompositeLit)
		return ok
	})
}

// guards spells the conditions under which a statement runs, and returns the innermost.
func (r *claimReader) guards(stack []ast.Node) (text string, innermost ast.Node) {
	for _, node := range stack {
		var conditions []ast.Expr
		switch node := node.(type) {
		case *ast.IfStmt:
			conditions = []ast.Expr{node.Cond}
		case *ast.CaseClause:
			conditions = node.List
		case *ast.RangeStmt:
			if part, ok := node.X.(*ast.SliceExpr); ok {
				conditions = []ast.Expr{part}
			}
		}
		for _, condition := range conditions {
			text, innermost = text+r.spellClaim(condition)+": ", condition
		}
	}
	return text, innermost
}

// spellClaim overlooks the space around a string, as when a raw one is rewritten, if the test's
// old version has vouched for the exact one.
func (r *claimReader) spellClaim(node ast.Node) string {
	return r.spellWith(node, r.isBlurred, func(value constant.Value) string {
		if value.Kind() == constant.String && r.isRefitted == nil {
			value = constant.MakeString(strings.TrimSpace(constant.StringVal(value)))
		}
		return value.ExactString()
	})
}

// isBlurred holds for what may differ between two spellings of one claim.
func (r *claimReader) isBlurred(node ast.Node) bool {
	if _, ok := node.(*ast.FuncLit); ok || r.isLocal(node) {
		return true // a literal's statements are claims of their own
	}
	n, isOwn := r.own(node)
	e, _ := node.(ast.Expr)
	isHelper := isOwn && n.inTests // what it holds counts, and not its name
	return isHelper || isOwn && r.isRefitted != nil && r.isRefitted(n) || r.callsRefitted(e)
}

func (r *claimReader) callsRefitted(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok || r.isRefitted == nil {
		return false
	}
	n, isOwn := r.own(lastName(call.Fun))
	return isOwn && r.isRefitted(n) || r.isLocal(call.Fun)
}

// isFittedArgument reports whether a constant may have gone with a parameter: it is handed to
// a function that is refitted, and is a zero value, which stands for no input.
func (r *claimReader) isFittedArgument(node ast.Node, stack []ast.Node) bool {
	call, _ := stack[len(stack)-1].(*ast.CallExpr)
	isZero := slices.Contains([]string{"0", `""`, "false"}, r.constant(node).ExactString())
	return call != nil && isZero && r.callsRefitted(call)
}

// readOutput takes each line of an example's last comment for a claim.
func (r *claimReader) readOutput(p part) {
	if comments := p.comments(); len(comments) > 0 {
		for line := range strings.Lines(comments[len(comments)-1]) {
			r.held = append(r.held, claim{strings.TrimSpace(line), p.file, p.node.(*ast.FuncDecl).Name})
		}
	}
}

// without returns the claims that some others do not match one for one.
func without(all, others []claim) (left []claim) {
	count := map[string]int{}
	for _, other := range others {
		count[other.text]++
	}
	for _, c := range all {
		if count[c.text]--; count[c.text] < 0 {
			left = append(left, c)
		}
	}
	return left
}

// weakening says how a test's new version asks less than its old one, or returns "". With
// isStrict, a new assignment counts, as it may put the expected value in place of the result.
func weakening(old, now claims, isStrict bool) string {
	if lost := without(old.held, now.held); len(lost) > 0 {
		return fmt.Sprintf("no longer has %s (%s on the base)", lost[0].quote(lost[0].node), lost[0].place(lost[0].node))
	}
	added := without(now.exits, old.exits)
	if isStrict {
		added = append(added, without(now.overwrites, old.overwrites)...)
	}
	if len(added) > 0 {
		return fmt.Sprintf("has a new %s (%s)", added[0].quote(added[0].node), added[0].place(added[0].node))
	}
	return ""
}
