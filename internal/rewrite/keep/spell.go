package keep

// This file writes a call of a function, and the declarations that it needs.

import (
	"cmp"
	"fmt"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
)

// A speller spells types as a file of the package would.
type speller struct {
	pkg     *types.Package
	imports []*types.Package
	// unfilled names the inputs for which no value could be made up.
	unfilled []string
	// madeStream says that the last value holds a reader or a writer, which a call uses up or fills.
	madeStream bool
	// streams declares the inputs that do, for each iteration to make anew.
	streams string
}

func (w *speller) spell(t types.Type) string { return types.TypeString(t, w.qualifier) }

// qualifier numbers the packages that share a name.
func (w *speller) qualifier(pkg *types.Package) string {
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

func (w *speller) importDecl() string {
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

// call returns a statement that calls a function, and declarations of what it needs besides w.streams.
func (w *speller) call(fn *types.Func) (setup, call string) {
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
	return w.typeDecls(sig.RecvTypeParams()) + w.typeDecls(sig.TypeParams()) + decls, checked(sig, call+")")
}

// checked has a call end the benchmark if it gives an error, so that a failure is never timed.
func checked(sig *types.Signature, call string) string {
	targets := slices.Repeat([]string{"_"}, sig.Results().Len())
	for i := range slices.Backward(targets) {
		if t := sig.Results().At(i).Type(); isNilAsZero(t) && hasMethod(t, "Error") {
			targets[i] = "err"
			return fmt.Sprintf("if %s := %s; err != nil {\nb.Fatal(err)\n}", strings.Join(targets, ", "), call)
		}
	}
	return call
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
func (w *speller) variables(fn *types.Func, inputs []*types.Var) (names []string, decls string) {
	taken := []string{"", "_", "b", "i", "new", fn.Name()}
	values, isStream := make([]string, len(inputs)), make([]bool, len(inputs))
	for i, v := range inputs {
		w.madeStream = false
		values[i] = w.declared(v.Type())
		isStream[i] = w.madeStream
		taken = append(taken, identifier().FindAllString(values[i], -1)...)
	}
	for i, v := range inputs {
		name := v.Name()
		for n := i + 1; slices.Contains(taken, name); n++ {
			name = fmt.Sprint("arg", n)
		}
		names, taken = append(names, name), append(taken, name)
		decl := name + " " + values[i] + "\n"
		if !strings.HasPrefix(values[i], ":=") {
			decl = "var " + decl
		}
		if isStream[i] {
			w.streams += decl
		} else {
			decls += decl
		}
		if isNilAsZero(v.Type()) && !strings.Contains(values[i], "=") {
			w.unfilled = append(w.unfilled, name)
		}
	}
	return names, decls
}

// typeDecls gives each type parameter a type that its constraint allows. Those
// that are built from others come last.
func (w *speller) typeDecls(params *types.TypeParamList) (decls string) {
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
