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

// A Site is a place that counts its runs. Its number is its index, and it is equal to itself in
// the binary of another package.
type Site struct {
	Function Key
	Kind     SiteKind
	Line     int
	Changed  bool // whether the other version lacks it
	at       token.Pos
}

// A SiteKind says what a site counts.
type SiteKind int

// Only a changed condition has sites.
const (
	Statement SiteKind = iota
	WhenFalse          // a condition
	WhenTrue           // a condition, or one of the values of a case
)

// Instrument returns the files that hold some of one version's declarations, by path, with calls
// of the probe put in. Lines keep their numbers.
func (p *Pair) Instrument(v *Version, decls []*Decl) (files map[string][]byte, sites []Site) {
	in := instrumenter{edits: insertions{}}
	decls = slices.DeleteFunc(slices.Clone(decls), func(d *Decl) bool { return !d.isCompiledAsIs() || !v.IsOwn(d.Path) })
	done := map[ast.Node]bool{} // several variables may have one declaration
	// The edited ones come first, in case the sites run out.
	for _, edited := range []bool{true, false} {
		for _, d := range decls {
			if p.Edited(d.Key) != edited || done[d.Node] {
				continue
			}
			done[d.Node], in.decl, in.changed = true, d, nil
			if edited {
				in.changed = p.changedParts(v, d)
			}
			// What is wrapped first is outermost.
			in.countStatements(edited)
			in.countConditions()
			for _, test := range d.stringComparisons() {
				in.edits.wrap(d.Package, test.X, "whetprobe.Left(", ")")
				in.edits.wrap(d.Package, test.Y, "whetprobe.Right(", ")")
			}
			in.edits.steady(d)
		}
	}
	return in.edits.apply(), in.sites
}

// An instrumenter puts counters into one declaration after another.
type instrumenter struct {
	edits   insertions
	sites   []Site
	decl    *Decl
	changed map[ast.Node]bool // its parts
}

// hasRoom reports whether there are sites left for one more statement or condition.
func (in *instrumenter) hasRoom() bool { return len(in.sites)+2 <= probe.MaxSites }

func (in *instrumenter) newSite(n ast.Node, kind SiteKind, changed bool) int {
	line := in.decl.Package.Fset.PositionFor(n.Pos(), false).Line
	in.sites = append(in.sites, Site{in.decl.Key, kind, line, changed, n.Pos()})
	return len(in.sites) - 1
}

// countStatements counts the first of each basic block, or every one.
func (in *instrumenter) countStatements(every bool) {
	for n := range ast.Preorder(in.decl.Node) {
		list := statementsIn(n)
		for i, stmt := range list {
			startsBlock := i == 0 || branches(list[i-1])
			if (startsBlock || every) && in.hasRoom() {
				site := in.newSite(stmt, Statement, in.changed[stmt])
				in.edits.put(in.decl.Package, entryOf(stmt), fmt.Sprintf("whetprobe.Hit(%d); ", site))
			}
		}
	}
}

// entryOf returns where a statement's counter goes. That is behind a label, so that a goto passes it,
// unless a break or continue may need the label where it is.
func entryOf(stmt ast.Stmt) token.Pos {
	labeled, ok := stmt.(*ast.LabeledStmt)
	if !ok {
		return stmt.Pos()
	}
	switch labeled.Stmt.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt, *ast.LabeledStmt:
		return stmt.Pos()
	}
	return labeled.Colon + 1
}

// countConditions counts each way that a changed condition goes. A way that a statement stands for
// does not count as changed, so that a test which covers that statement settles it.
func (in *instrumenter) countConditions() {
	if len(in.changed) == 0 {
		return
	}
	pkg := in.decl.Package
	for _, c := range in.decl.conditions() {
		if in.changed[c.expr] && in.hasRoom() {
			whenFalse := in.newSite(c.expr, WhenFalse, !c.implied[false])
			in.newSite(c.expr, WhenTrue, !c.implied[true])
			in.edits.wrap(pkg, c.expr, fmt.Sprintf("whetprobe.Either(%d, ", whenFalse), ")")
		}
	}
	for _, c := range in.decl.caseValues() {
		if in.changed[c.value] && in.hasRoom() {
			site := in.newSite(c.value, WhenTrue, true)
			in.edits.putFirst(pkg, c.clause.Colon+1, fmt.Sprintf(" if (%s) == (%s) { whetprobe.Hit(%d) }; ", pkg.textOf(c.tag), pkg.textOf(c.value), site))
		}
	}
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

// putFirst is like put, but comes before what is at the same place already.
func (all insertions) putFirst(pkg *Package, at token.Pos, text string) {
	all.put(pkg, at, "")
	file := pkg.Fset.File(at)
	all[file].texts[file.Offset(at)] = text + all[file].texts[file.Offset(at)]
}

// wrap puts texts around a node, inside those that are there already.
func (all insertions) wrap(pkg *Package, n ast.Node, before, after string) {
	all.put(pkg, n.Pos(), before)
	all.putFirst(pkg, n.End(), after)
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

// statementsIn returns the statements directly in a node that another can be put in front of.
func statementsIn(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		if !holdsClauses(n) {
			return n.List
		}
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

// branches reports whether the statement after this one may be skipped, and so starts a basic block.
func branches(stmt ast.Stmt) bool {
	switch stmt.(type) {
	case *ast.AssignStmt, *ast.DeclStmt, *ast.ExprStmt, *ast.IncDecStmt:
		return false
	}
	return true
}
