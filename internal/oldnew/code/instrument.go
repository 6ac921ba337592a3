package code

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/oldnew/probe"
)

// ProbePath is the import path that the probe gets in the user's build.
const ProbePath = "testing/whetprobe"

// A Site is a statement that counts its runs. Its number is its index.
type Site struct {
	Function Key
	Line     int
	Changed  bool // whether the other version of the function lacks the statement
}

// Instrument returns the files that hold some of one version's functions, by path, with
// calls of [probe.Hit], [probe.Left] and [probe.Right] put in. Lines keep their numbers.
func (p *Pair) Instrument(v *Version, functions []*Decl) (files map[string][]byte, sites []Site) {
	other := p.Old
	if v == p.Old {
		other = p.New
	}
	inserts, owners := map[*token.File]map[int]string{}, map[*token.File]*Package{}
	for _, d := range functions {
		if d.Func() == nil || !d.isPlain() || !v.IsOwn(d.Path) {
			continue
		}
		file, edited := d.Package.Fset.File(d.Node.Pos()), p.Edited(d.Key)
		var known map[string]int
		if edited {
			known = statementsOf(other.Decl(d.Key))
		}
		put := func(at token.Pos, text string) {
			if inserts[file] == nil {
				inserts[file], owners[file] = map[int]string{d.Package.afterClause(file): fmt.Sprintf("; import whetprobe %q", ProbePath)}, d.Package
			}
			inserts[file][file.Offset(at)] += text
		}
		eachStatement(d.Node, func(stmt ast.Stmt, startsBlock bool) {
			site := Site{Function: d.Key, Line: file.PositionFor(stmt.Pos(), false).Line}
			if edited {
				text := d.Package.outline(stmt, false)
				known[text]--
				site.Changed = known[text] < 0
			}
			if (startsBlock || edited) && len(sites) < probe.MaxSites {
				put(stmt.Pos(), fmt.Sprintf("whetprobe.Hit(%d); ", len(sites)))
				sites = append(sites, site)
			}
		})
		for _, test := range d.stringComparisons() {
			put(test.X.Pos(), "whetprobe.Left(")
			put(test.X.End(), ")")
			put(test.Y.Pos(), "whetprobe.Right(")
			put(test.Y.End(), ")")
		}
	}
	files = map[string][]byte{}
	for file, texts := range inserts {
		files[file.Name()] = insert(owners[file].sources[file.Name()], texts)
	}
	return files, sites
}

// stringComparisons returns the declaration's tests of two plain strings for equality.
func (d *Decl) stringComparisons() (tests []*ast.BinaryExpr) {
	info := d.Package.TypesInfo
	isString := func(e ast.Expr) bool { return info.TypeOf(e) == types.Typ[types.String] }
	for n := range ast.Preorder(d.Node) {
		if test, ok := n.(*ast.BinaryExpr); ok && (test.Op == token.EQL || test.Op == token.NEQ) && isString(test.X) && isString(test.Y) && info.Types[test].Value == nil {
			tests = append(tests, test)
		}
	}
	return tests
}

// afterClause returns the offset at which a file's package clause ends.
func (p *Package) afterClause(file *token.File) int {
	i := slices.IndexFunc(p.Syntax, func(f *ast.File) bool { return p.Fset.File(f.Package) == file })
	return file.Offset(p.Syntax[i].Name.End())
}

func insert(source []byte, texts map[int]string) []byte {
	var b strings.Builder
	done := 0
	for _, offset := range slices.Sorted(maps.Keys(texts)) {
		b.Write(source[done:offset])
		b.WriteString(texts[offset])
		done = offset
	}
	return append([]byte(b.String()), source[done:]...)
}

// statementsOf counts a function's statements by their outlines.
func statementsOf(d *Decl) map[string]int {
	counts := map[string]int{}
	if d != nil {
		eachStatement(d.Node, func(stmt ast.Stmt, _ bool) { counts[d.Package.outline(stmt, false)]++ })
	}
	return counts
}

// eachStatement visits the statements that another can be put in front of.
func eachStatement(root ast.Node, visit func(stmt ast.Stmt, startsBlock bool)) {
	for n := range ast.Preorder(root) {
		var list []ast.Stmt
		switch n := n.(type) {
		case *ast.BlockStmt:
			if !holdsClauses(n) {
				list = n.List
			}
		case *ast.CaseClause:
			list = n.Body
		case *ast.CommClause:
			list = n.Body
		}
		for i, stmt := range list {
			visit(stmt, i == 0 || branches(list[i-1]))
		}
	}
}

func branches(stmt ast.Stmt) bool {
	switch stmt.(type) {
	case *ast.AssignStmt, *ast.DeclStmt, *ast.ExprStmt, *ast.IncDecStmt:
		return false
	}
	return true
}
