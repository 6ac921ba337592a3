package impact

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/gocode/workspace"
)

// A declaration is one version's part of a node. With no digest it only adds edges.
type declaration struct {
	name
	digest string
	facts
}

const (
	// wholePackage names a node that leads to all of its package but the tests.
	wholePackage = "*"
	// typeOf starts the name of a node for a variable's declaration, apart from its value.
	typeOf = "="
)

// A file turns one source file into declarations.
type file struct {
	program  workspace.Program
	pkg      string
	isTest   bool
	text     []byte
	syntax   *ast.File
	tokens   *token.File
	imports  map[string]string // paths, by the name that the file uses
	inScope  []string          // the packages whose names need no qualifier
	declared []declaration
	inits    int // how many init functions have been added
}

func parseFile(program workspace.Program, pkg string, source workspace.SourceFile) ([]declaration, error) {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, source.Name, source.Text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	f := &file{
		program: program, pkg: pkg, isTest: strings.HasSuffix(source.Name, "_test.go"), text: source.Text,
		syntax: syntax, tokens: fset.File(syntax.Pos()), imports: map[string]string{}, inScope: []string{pkg},
	}
	for _, spec := range syntax.Imports {
		f.addImport(spec)
	}
	// A directive applies to the next declaration, even across blank lines.
	previousEnd := syntax.Name.End()
	for _, decl := range syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			f.addFunction(decl, previousEnd)
		case *ast.GenDecl:
			f.addGroup(decl, previousEnd)
		}
		previousEnd = decl.End()
	}
	f.addLinknames()
	return f.declared, nil
}

func (f *file) addImport(spec *ast.ImportSpec) {
	path, _ := strconv.Unquote(spec.Path.Value)
	local := f.program.Packages[path].Name
	if spec.Name != nil {
		local = spec.Name.Name
	}
	switch local {
	case ".":
		f.inScope = append(f.inScope, path)
	case "_":
		// It is there for what its initialiser does.
		id := "import " + path
		found := facts{runsAtStartUp: true, hasOutsideEffect: f.keepsState(name{pkg: path})}
		f.declared = append(f.declared, declaration{name{f.pkg, id}, id, found})
	default:
		f.imports[local] = path
	}
}

func (f *file) addFunction(decl *ast.FuncDecl, from token.Pos) {
	id, found := decl.Name.Name, f.inspect(decl.Type)
	if decl.Body != nil {
		found.join(f.inspect(decl.Body))
	} else {
		found.mentions = append(found.mentions, name{f.pkg, wholePackage}) // assembly may use any of it
	}
	switch {
	case decl.Recv == nil:
		isTestMain := f.isTest && id == "TestMain"
		found.runsAtStartUp = id == "init" || isTestMain
		found.isBenchmark = f.isTest && strings.HasPrefix(id, "Benchmark")
		found.isTest = f.isTest && (strings.HasPrefix(id, "Test") || strings.HasPrefix(id, "Example"))
		if id == "init" {
			f.inits++
			found.position = strconv.Itoa(f.inits)
		}
	case decl.Name.IsExported():
		id = symbol.Receiver(decl)
	default:
		id = "." + id
		found.mentions = append(found.mentions, name{f.pkg, symbol.Receiver(decl)})
	}
	f.add(id, found, from, decl.End())
}

func (f *file) addGroup(decl *ast.GenDecl, from token.Pos) {
	// Where constants count or repeat, each depends on those before it.
	isSeries := decl.Tok == token.CONST && slices.ContainsFunc(decl.Specs, func(spec ast.Spec) bool {
		return len(spec.(*ast.ValueSpec).Values) == 0 || slices.Contains(f.inspect(spec).mentions, name{f.pkg, "iota"})
	})
	series := name{f.pkg, ""}
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			f.add(spec.Name.Name, f.inspect(spec), from, spec.End())
			if spec.Assign.IsValid() {
				f.addAlias(spec)
			}
		case *ast.ValueSpec:
			found := f.inspect(spec)
			found.isVariable = decl.Tok == token.VAR
			found.runsAtStartUp = found.isVariable && slices.ContainsFunc(spec.Values, calls)
			isEmpty := len(spec.Values) == 0 || slices.ContainsFunc(spec.Values, isEmptyContainer)
			found.startsEmpty = found.isVariable && isEmpty
			if isSeries {
				found.mentions = append(found.mentions, series)
				found.position = series.id
			}
			for _, id := range spec.Names {
				series = f.add(id.Name, found, from, spec.End())
				if found.isVariable && id.Name != "_" {
					f.add(typeOf+id.Name, facts{mentions: found.mentions, packages: found.packages}, from, spec.End())
				}
			}
		}
		from = spec.End()
	}
}

// addAlias leads from a type to its alias, on which methods of it may be declared.
func (f *file) addAlias(spec *ast.TypeSpec) {
	if target, ok := ast.Unparen(spec.Type).(*ast.Ident); ok && !f.isPredeclared(target.Name) {
		f.link(name{f.pkg, target.Name}, name{f.pkg, spec.Name.Name})
	}
}

// isEmptyContainer reports whether an expression is a make, a new, an address or an empty literal.
func isEmptyContainer(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CallExpr:
		id, ok := e.Fun.(*ast.Ident)
		return ok && slices.Contains([]string{"make", "new"}, id.Name)
	case *ast.UnaryExpr:
		return e.Op == token.AND
	case *ast.CompositeLit:
		return len(e.Elts) == 0
	}
	return false
}

// calls reports whether evaluating an expression may call a function.
func calls(e ast.Expr) (found bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		_, isCall := n.(*ast.CallExpr)
		_, isLiteral := n.(*ast.FuncLit)
		found = found || isCall
		return !found && !isLiteral
	})
	return found
}

// addLinknames joins the two names of each go:linkname directive, both ways.
func (f *file) addLinknames() {
	for _, group := range f.syntax.Comments {
		for _, comment := range group.List {
			words := strings.Fields(comment.Text)
			if len(words) != 3 || words[0] != "//go:linkname" {
				continue
			}
			local, linked := name{f.pkg, words[1]}, symbol.Parse(words[2])
			f.link(local, name{linked.Package, wholePackage})
			f.link(name{linked.Package, linked.Last()}, local)
		}
	}
}

func (f *file) link(from, to name) {
	f.declared = append(f.declared, declaration{name: from, facts: facts{mentions: []name{to}}})
}

// add declares a name by the source in a range.
func (f *file) add(id string, found facts, from, to token.Pos) name {
	digest := f.digest(from, to, found)
	if id == "_" || id == "init" {
		id = digest
	}
	n := name{f.pkg, id}
	f.declared = append(f.declared, declaration{n, digest, found})
	if !f.isTest {
		f.link(name{f.pkg, wholePackage}, n)
	}
	return n
}

// digest covers what the compiler sees of a range: its tokens and directives, the
// packages that its qualifiers stand for, and the file's language version.
func (f *file) digest(from, to token.Pos, found facts) string {
	sum := sha256.New()
	fmt.Fprintln(sum, f.syntax.GoVersion, f.inScope, found.packages, found.position)
	text := f.text[f.tokens.Offset(from):f.tokens.Offset(to)]
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, scanner.ScanComments)
	for started := false; ; {
		switch _, kind, literal := s.Scan(); {
		case kind == token.EOF:
			return string(sum.Sum(nil))
		case kind == token.COMMENT && !strings.HasPrefix(literal, "//go:"):
		case kind == token.SEMICOLON && !started:
		default:
			started = true
			_, _ = sum.Write(append([]byte{0, byte(kind)}, literal...)) // a hash takes all
		}
	}
}
