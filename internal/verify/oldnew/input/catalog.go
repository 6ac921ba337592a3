package input

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
	"sync"

	"github.com/whet/whet/internal/verify/oldnew/code"
)

// An Op is a call, a conversion, a struct literal or an assignment.
type Op struct {
	ID int // as in probe.Value.Op
	// Key names the function or method that it calls, if it is declared.
	Key code.Key
	// Uses and Invokes are what the op adds to a [code.Reach]: declarations, and the names of
	// methods that it calls through interfaces.
	Uses    []code.Key
	Invokes []string
	// RawLiteral marks a struct literal that may break its type's invariants.
	RawLiteral bool
	// Failing marks a writer that fails. How far a function gets with one depends on its buffering.
	Failing bool
	// ReplacesDefault marks an assignment to a hook whose own value may keep promises that a fake does not.
	ReplacesDefault bool

	template     string // with $0, $1… for the receiver and arguments, and ‹path› for a package
	brief        string // a shorter form for messages, if any
	support      string // a declaration that the template needs
	literalOf    string // the type, if the template is a struct literal that may leave out what is nil
	receiverType string // its type, if the op is called on a value
	declaredIn   string // the package, if the op calls a method of an interface
	sets         string // the package variable that it assigns to, if that is undone after the program
	params       []param
	results      []types.Type
	result       *shape // of the first result, if any
	isLiteral    bool   // whether it is a struct literal, whose params are its fields
	isBox        bool   // whether it puts its one param in an interface
	watched      bool   // whether it is the user's code, so that the probe observes what it does
}

// A param is a place for a value.
type param struct {
	*shape
	name     string
	optional bool // may be nil
}

func (p param) mayBeNil() bool { return p.optional || p.takesNil() }

// IsMethod reports whether the op is called on a value that something else made.
func (op *Op) IsMethod() bool { return op.receiverType != "" }

// calls reports whether the op calls a function or method, or may do so through an interface.
func (op *Op) calls(key code.Key) bool {
	_, method, _ := strings.Cut(key.Name, ".")
	return op.Key == key || op.Key == code.Key{} && slices.Contains(op.Invokes, method)
}

// A Catalog holds the ops and shapes of one package.
type Catalog struct {
	pair    *code.Pair
	pkg     *code.Package
	ops     []*Op
	byText  map[string]*Op
	shapes  map[string]*shape
	imports map[string]string // names by path
	// dynamicShapes has a shape for each *probe.Type. Generators add to it while others run.
	dynamicShapes sync.Map
}

// NewCatalog starts one for a package that both versions have.
func NewCatalog(pair *code.Pair, path string) *Catalog {
	return &Catalog{
		pair:    pair,
		pkg:     pair.New.Package(path),
		byText:  map[string]*Op{},
		shapes:  map[string]*shape{},
		imports: map[string]string{},
	}
}

// Op returns the op with an ID.
func (c *Catalog) Op(id int) *Op { return c.ops[id-1] }

// add returns the catalog's own copy of an op.
func (c *Catalog) add(op Op) *Op {
	text := fmt.Sprint(op.receiverType, op.template, op.results)
	for _, p := range op.params {
		text += "," + p.name + " " + p.shape.name
	}
	if c.byText[text] == nil {
		op.ID = len(c.ops) + 1
		if len(op.results) > 0 {
			op.result = c.shapeOf(op.results[0])
		}
		c.ops = append(c.ops, &op)
		c.byText[text] = &op
	}
	return c.byText[text]
}

// qualify is a [types.Qualifier] that writes another package as a mark, for [Catalog.resolve].
func (c *Catalog) qualify(pkg *types.Package) string {
	if pkg.Path() == c.pkg.ID {
		return ""
	}
	c.imports[pkg.Path()] = pkg.Name()
	return "‹" + pkg.Path() + "›"
}

func (c *Catalog) spellObject(obj types.Object) string {
	return strings.TrimPrefix(c.qualify(obj.Pkg())+"."+obj.Name(), ".")
}

// canName reports whether the package's tests can refer to an object, in both versions.
func (c *Catalog) canName(obj types.Object) bool {
	key, ok := code.KeyOf(obj)
	if !ok {
		return obj.Pkg() == nil
	}
	if !c.isVisible(obj) || !c.canImport(key.Path) {
		return false
	}
	return c.pair.New.IsStandard(key.Path) || c.pair.SameType(key)
}

// isVisible reports whether a name is exported, or is the package's own.
func (c *Catalog) isVisible(obj types.Object) bool {
	return obj.Exported() || obj.Pkg().Path() == c.pkg.ID
}

// canImport applies the go command's rule for internal packages.
func (c *Catalog) canImport(path string) bool {
	parent, _, isInternal := strings.Cut("/"+path+"/", "/internal/")
	if !isInternal || path == c.pkg.ID {
		return true
	}
	return parent != "" && strings.HasPrefix("/"+c.pkg.ID+"/", parent+"/")
}

// canSpell reports whether the package's tests can write a type, in both versions.
func (c *Catalog) canSpell(t types.Type) bool {
	all := func(parts ...types.Type) bool {
		for _, part := range parts {
			if !c.canSpell(part) {
				return false
			}
		}
		return true
	}
	switch t := t.(type) {
	case *types.Basic:
		return t.Kind() != types.UnsafePointer
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		return c.canName(t.Obj()) && all(typesOf(t.TypeArgs())...)
	case *types.Map:
		return all(t.Key(), t.Elem())
	case interface{ Elem() types.Type }:
		return all(t.Elem())
	case *types.Signature:
		return all(tupleTypes(t.Params())...) && all(tupleTypes(t.Results())...)
	case *types.Struct:
		for f := range t.Fields() {
			if !c.isVisible(f) || !all(f.Type()) {
				return false
			}
		}
		return true
	case *types.Interface:
		for m := range t.Methods() {
			if !c.isVisible(m) || !all(m.Type()) {
				return false
			}
		}
		return true
	}
	return false
}

func typesOf(list *types.TypeList) (all []types.Type) {
	for t := range list.Types() {
		all = append(all, t)
	}
	return all
}

func tupleTypes(tuple *types.Tuple) (all []types.Type) {
	for v := range tuple.Variables() {
		all = append(all, v.Type())
	}
	return all
}

// holes returns "$from, $from+1…" for n arguments.
func holes(from, n int) string {
	var list []string
	for i := range n {
		list = append(list, fmt.Sprintf("$%d", from+i))
	}
	return strings.Join(list, ", ")
}
