package code

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/whet/whet/internal/verify/oldnew/probe"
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
	edits := insertions{}
	for _, d := range functions {
		if d.Func() == nil || !d.isCompiledAsIs() || !v.IsOwn(d.Path) {
			continue
		}
		file, edited := d.Package.Fset.File(d.Node.Pos()), p.Edited(d.Key)
		var unmatched map[string]int // the other version's statements; each matches one of these
		if edited {
			unmatched = statementsOf(other.Decl(d.Key))
		}
		put := func(at token.Pos, text string) { edits.put(d.Package, at, text) }
		eachStatement(d.Node, func(stmt ast.Stmt, startsBlock bool) {
			site := Site{Function: d.Key, Line: file.PositionFor(stmt.Pos(), false).Line}
			if edited {
				text := d.Package.outline(stmt, false)
				unmatched[text]--
				site.Changed = unmatched[text] < 0
			}
			needsCounter := startsBlock || edited
			if needsCounter && len(sites) < probe.MaxSites {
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
	return edits.apply(), sites
}

// unseenWriters lists what writes to its caller's memory in a package that the runtime uses,
// and that is therefore built without the race detector.
const unseenWriters = `strconv AppendInt AppendUint AppendFloat`

// InstrumentForDetector is like [Pair.Instrument], but puts in only calls of [probe.Appended].
// Counters would race, or order the goroutines.
func (v *Version) InstrumentForDetector(decls []*Decl) map[string][]byte {
	edits := insertions{}
	for _, d := range decls {
		if !d.isCompiledAsIs() || !v.IsOwn(d.Path) {
			continue
		}
		for n := range ast.Preorder(d.Node) {
			call, ok := n.(*ast.CallExpr)
			if !ok {
				continue
			}
			if key, _ := KeyOf(typeutil.Callee(d.Package.TypesInfo, call)); listed(unseenWriters, key) {
				edits.put(d.Package, call.Pos(), "whetprobe.Appended(")
				edits.put(d.Package, call.End(), ")")
			}
		}
	}
	return edits.apply()
}

// insertions are texts to put into files, which then import the probe.
type insertions map[*token.File]*fileInsertions

type fileInsertions struct {
	source []byte
	texts  map[int]string // by offset
}

func (all insertions) put(pkg *Package, at token.Pos, text string) {
	file := pkg.Fset.File(at)
	if all[file] == nil {
		texts := map[int]string{pkg.afterClause(file): fmt.Sprintf("; import whetprobe %q", ProbePath)}
		all[file] = &fileInsertions{pkg.sources[file.Name()], texts}
	}
	all[file].texts[file.Offset(at)] += text
}

// apply returns the files that get any, by path.
func (all insertions) apply() map[string][]byte {
	files := map[string][]byte{}
	for file, f := range all {
		files[file.Name()] = insert(f.source, f.texts)
	}
	return files
}

// stringComparisons returns the declaration's tests of two plain strings for equality.
func (d *Decl) stringComparisons() (tests []*ast.BinaryExpr) {
	info := d.Package.TypesInfo
	isString := func(e ast.Expr) bool { return info.TypeOf(e) == types.Typ[types.String] }
	for n := range ast.Preorder(d.Node) {
		test, ok := n.(*ast.BinaryExpr)
		if !ok {
			continue
		}
		isEquality := test.Op == token.EQL || test.Op == token.NEQ
		isConstant := info.Types[test].Value != nil // and must stay so, to compile
		if isEquality && isString(test.X) && isString(test.Y) && !isConstant {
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

// branches reports whether the statement after this one may be skipped, and so starts a basic block.
func branches(stmt ast.Stmt) bool {
	switch stmt.(type) {
	case *ast.AssignStmt, *ast.DeclStmt, *ast.ExprStmt, *ast.IncDecStmt:
		return false
	}
	return true
}
