package fix

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/explain"
)

// skeletons writes benchmarks for functions that have none, each under names
// that neither the package nor an earlier one has taken.
type skeletons struct {
	explainer *explain.Explainer
	tree      *workspace.Tree // the original
	made      map[function]Unmeasured
	files     []string // that earlier skeletons have taken
}

// of returns the skeleton for a site's function.
func (k *skeletons) of(site site) (Unmeasured, error) {
	if made, ok := k.made[site.id.function]; ok {
		return made, nil
	}
	fn, err := k.functionOf(site)
	if err != nil {
		return Unmeasured{}, err
	}
	name, file := k.freeNames(site)
	source := skeleton(fn, name, true)
	if _, err := k.explainer.TypeCheck(k.tree, site.Site, source); err != nil {
		source = skeleton(fn, name, false) // the call does not compile, so leave it to the user
	}
	place := k.explainer.Place(k.tree, site.File, site.Line, site.Function)
	made := Unmeasured{
		Skeleton:     source,
		SkeletonFile: path.Join(path.Dir(place.File), file),
		SkeletonPath: filepath.Join(filepath.Dir(place.Path), file),
	}
	k.made[site.id.function] = made
	return made, nil
}

func (k *skeletons) functionOf(site site) (*facts.Func, error) {
	checked, err := k.explainer.TypeCheck(k.tree, site.Site)
	if err != nil {
		return nil, err
	}
	var index *facts.Package
	err = k.tree.Use(func(workspace.OnDisk) (err error) {
		index, err = facts.Index(checked)
		return err
	})
	if err != nil {
		return nil, err
	}
	holdsSite := func(fn *facts.Func) bool { return fn.File.Path == site.File && fn.Name == site.Function }
	return index.Funcs[slices.IndexFunc(index.Funcs, holdsSite)], nil
}

// freeNames names the benchmark of Tree.search BenchmarkTreeSearch, in
// treesearch_bench_test.go. It adds a number if either name is taken.
func (k *skeletons) freeNames(site site) (benchmark, file string) {
	var tests []byte
	files, _ := filepath.Glob(filepath.Join(globQuote.Replace(filepath.Dir(site.File)), "*_test.go"))
	for _, file := range files {
		source, _ := k.tree.ReadFile(file) // the build could not read it either
		tests = append(tests, source...)
	}
	base := ""
	for part := range strings.FieldsFuncSeq(site.Function, func(r rune) bool { return r == '.' || r == '_' }) {
		letters := []rune(part)
		base += string(unicode.ToUpper(letters[0])) + string(letters[1:])
	}
	for n, name := 2, base; ; n, name = n+1, fmt.Sprint(base, n) {
		benchmark, file = "Benchmark"+name, cmp.Or(strings.ToLower(name), "init")+"_bench_test.go"
		full := filepath.Join(filepath.Dir(site.File), file)
		isFileTaken := slices.Contains(k.files, full) || slices.Contains(files, full)
		isNameTaken := strings.Contains(string(tests), "func "+benchmark+"(")
		if !isFileTaken && !isNameTaken {
			k.files = append(k.files, full)
			return benchmark, file
		}
	}
}

var globQuote = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]")

// skeleton returns a test file that benchmarks a function. Without call, or where
// the function has no name to call, the loop holds only a reminder.
func skeleton(fn *facts.Func, name string, call bool) string {
	w := skeletonWriter{pkg: fn.Types, imports: []*types.Package{types.NewPackage("testing", "testing")}}
	setup, body := "", "// TODO: run "+fn.Name+" as production does."
	if decl, ok := fn.Decl.(*ast.FuncDecl); ok && call {
		setup, body = w.call(fn.Info.Defs[decl.Name].(*types.Func))
	}
	loop := "for b.Loop()"
	if !fn.File.Allows("go1.24") {
		loop = "b.ResetTimer()\nfor i := 0; i < b.N; i++"
	}
	constraint := buildLine().Find(fn.File.Source[:fn.File.Offset(fn.File.Syntax.Package)])
	source := fmt.Sprintf("%s\n\npackage %s\n\n%s\n\nfunc %s(b *testing.B) {\n%s%s {\n%s\n}\n}\n",
		constraint, fn.Types.Name(), w.importDecl(), name, setup, loop, body)
	if formatted, err := format.Source([]byte(source)); err == nil {
		return string(formatted)
	}
	return source
}

var buildLine = lazy.Regexp(`(?m)^//go:build [^\r\n]*`)

// A skeletonWriter spells types as a file of the package would.
type skeletonWriter struct {
	pkg     *types.Package
	imports []*types.Package
}

func (w *skeletonWriter) spell(t types.Type) string { return types.TypeString(t, w.qualifier) }

// qualifier numbers the packages that share a name.
func (w *skeletonWriter) qualifier(pkg *types.Package) string {
	if pkg == w.pkg {
		return ""
	}
	i := slices.IndexFunc(w.imports, func(p *types.Package) bool { return p.Path() == pkg.Path() })
	if i < 0 {
		i = len(w.imports)
		w.imports = append(w.imports, pkg)
	}
	isDeclared := w.pkg.Scope().Lookup(pkg.Name()) != nil
	isImported := slices.ContainsFunc(w.imports[:i], func(p *types.Package) bool { return p.Name() == pkg.Name() })
	if isDeclared || isImported {
		return fmt.Sprint(pkg.Name(), i)
	}
	return pkg.Name()
}

func (w *skeletonWriter) importDecl() string {
	var specs []string
	for _, pkg := range w.imports {
		spec := fmt.Sprintf("%q", pkg.Path())
		if name := w.qualifier(pkg); name != path.Base(pkg.Path()) {
			spec = name + " " + spec
		}
		specs = append(specs, spec)
	}
	if len(specs) == 1 {
		return "import " + specs[0]
	}
	return "import (\n" + strings.Join(specs, "\n") + "\n)"
}

// call returns a call of a function, and declarations of all that it needs.
func (w *skeletonWriter) call(fn *types.Func) (setup, call string) {
	sig := fn.Signature()
	inputs := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		inputs = slices.Insert(inputs, 0, receiver(sig))
	}
	names, decls := w.variables(fn, inputs)
	call = fn.Name()
	if sig.Recv() != nil {
		call, names = names[0]+"."+call, names[1:]
	}
	var typeArgs []string
	for param := range sig.TypeParams().TypeParams() {
		typeArgs = append(typeArgs, param.Obj().Name())
	}
	if len(typeArgs) > 0 {
		call += "[" + strings.Join(typeArgs, ", ") + "]"
	}
	call += "(" + strings.Join(names, ", ")
	if sig.Variadic() {
		call += "..."
	}
	decls = w.typeDecls(sig.RecvTypeParams()) + w.typeDecls(sig.TypeParams()) + decls
	if decls != "" {
		setup = "// TODO: give these the values that they have in production.\n" + decls
	}
	return setup, call + ")"
}

// receiver returns a method's, as a value, and with types for its blank type parameters.
func receiver(sig *types.Signature) *types.Var {
	recv, t := sig.Recv(), sig.Recv().Type()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	var args []types.Type
	for param := range sig.RecvTypeParams().TypeParams() {
		args = append(args, param)
		if param.Obj().Name() == "_" {
			args[len(args)-1] = cmp.Or[types.Type](firstTerm(param.Constraint()), types.Typ[types.Int])
		}
	}
	if named, ok := t.(*types.Named); ok && len(args) > 0 {
		t, _ = types.Instantiate(nil, named.Origin(), args, false) // only validation fails
	}
	return types.NewParam(recv.Pos(), recv.Pkg(), recv.Name(), t)
}

var identifier = lazy.Regexp(`[\pL_][\pL\pN_]*`)

// variables declares one for each input, under its own name where that hides nothing.
func (w *skeletonWriter) variables(fn *types.Func, inputs []*types.Var) (names []string, decls string) {
	taken := []string{"", "_", "b", "i", "new", fn.Name()}
	for _, v := range inputs {
		taken = append(taken, identifier().FindAllString(w.spell(v.Type()), -1)...)
	}
	for i, v := range inputs {
		name := v.Name()
		for n := i + 1; slices.Contains(taken, name); n++ {
			name = fmt.Sprint("arg", n)
		}
		names, taken = append(names, name), append(taken, name)
		if pointer, ok := v.Type().(*types.Pointer); ok {
			decls += fmt.Sprintf("%s := new(%s)\n", name, w.spell(pointer.Elem()))
		} else {
			decls += fmt.Sprintf("var %s %s\n", name, w.spell(v.Type()))
		}
	}
	return names, decls
}

// typeDecls gives each type parameter a type that its constraint allows. Those
// that are built from others come last.
func (w *skeletonWriter) typeDecls(params *types.TypeParamList) (decls string) {
	var built string
	for param := range params.TypeParams() {
		name, constraint := param.Obj().Name(), param.Constraint().Underlying().(*types.Interface)
		term := firstTerm(constraint)
		isComposite := term != nil && term == term.Underlying() && !isBasic(term) // such as []E
		switch {
		case name == "_":
		case isComposite:
			built += fmt.Sprintf("type %s = %s\n", name, w.spell(term))
		case term != nil:
			decls += fmt.Sprintf("type %s = %s\n", name, w.spell(term))
		case constraint.NumMethods() > 0:
			built += fmt.Sprintf("type %s %s\n", name, w.spell(param.Constraint()))
		default:
			decls += fmt.Sprintf("type %s = int\n", name)
		}
	}
	return decls + built
}

func isBasic(t types.Type) bool {
	_, ok := t.(*types.Basic)
	return ok
}

// firstTerm returns the first type that a constraint lists, or nil.
func firstTerm(t types.Type) types.Type {
	switch u := t.Underlying().(type) {
	case *types.Union:
		return firstTerm(u.Term(0).Type())
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			if term := firstTerm(embedded); term != nil {
				return term
			}
		}
		return nil
	}
	return t
}
