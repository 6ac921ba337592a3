// Package input makes, mutates, shrinks and prints the programs that both versions
// of a function are given.
//
// All that a program can do beyond plain data is an [Op]: a Go expression with holes.
// The same text becomes a closure in the probe's table and a line of a printed test.
package input

import (
	"fmt"
	"go/constant"
	"go/types"
	"strings"

	"github.com/whet/whet/internal/oldnew/code"
	"github.com/whet/whet/internal/oldnew/probe"
)

// An Op is a call, a conversion, a struct literal or an assignment.
type Op struct {
	ID int // as in probe.Value.Op
	// Key names the function or method that it calls, if it is declared.
	Key code.Key
	// Uses and Invokes are what the op adds to a call graph.
	Uses    []code.Key
	Invokes []string
	// RawLiteral marks a struct literal that may break its type's invariants.
	RawLiteral bool
	// Failing marks a writer that fails. How far a function gets with one depends on its buffering.
	Failing bool

	template     string // with $0, $1… for the receiver and arguments, and ‹path› for a package
	brief        string // a shorter form for messages, if any
	support      string // a declaration that the template needs
	literalOf    string // the type, if the template is a struct literal that may leave out what is nil
	receiverType string // its type, if the op is called on a value
	params       []param
	results      []types.Type
	result       *shape // of the first, if any
	watched      bool
}

type param struct {
	*shape
	name     string
	optional bool // may be nil
}

// IsMethod reports whether the op is called on a value that something else made.
func (op *Op) IsMethod() bool { return op.receiverType != "" }

type kind int

const (
	madeKind kind = iota // by one of its makers, if it has any
	boolKind
	intKind
	floatKind
	textKind
	bytesKind
	sliceKind
	arrayKind
	chanKind
	mapKind
	pointerKind
	funcKind
)

// A shape says how to make values of a type.
type shape struct {
	kind
	typ       types.Type
	name      string // in Go, or empty if the package's tests cannot spell it
	key, elem *shape
	length    int // of an array
	bits      int // of a number
	signed    bool
	format    textFormat       // of a string
	named     []constant.Value // the constants declared with the type
	only      []probe.Value    // if not nil, all the values that occur
	outputs   []*shape         // of a function
	makers    []*Op
	methods   []*Op
	// Makers and methods are found on first use, as they lead to ever more types.
	hasMakers, hasMethods bool
}

// A Catalog holds the ops and shapes of one package.
type Catalog struct {
	pair    *code.Pair
	pkg     *code.Package
	ops     []*Op
	byText  map[string]*Op
	shapes  map[string]*shape
	imports map[string]string // names by path
}

// NewCatalog starts one for a package that both versions have.
func NewCatalog(pair *code.Pair, path string) *Catalog {
	return &Catalog{pair: pair, pkg: pair.New.Package(path), byText: map[string]*Op{}, shapes: map[string]*shape{}, imports: map[string]string{}}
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
		if op.ID = len(c.ops) + 1; len(op.results) > 0 {
			op.result = c.shapeOf(op.results[0])
		}
		c.ops, c.byText[text] = append(c.ops, &op), &op
	}
	return c.byText[text]
}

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
	if key.Path != c.pkg.ID {
		parent, _, internal := strings.Cut("/"+key.Path+"/", "/internal/")
		if !obj.Exported() || internal && (parent == "" || !strings.HasPrefix("/"+c.pkg.ID+"/", parent+"/")) {
			return false
		}
	}
	return c.pair.New.IsStandard(key.Path) || c.pair.SameType(key)
}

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
			if !f.Exported() && f.Pkg().Path() != c.pkg.ID || !all(f.Type()) {
				return false
			}
		}
		return true
	case *types.Interface:
		for m := range t.Methods() {
			if !m.Exported() && m.Pkg().Path() != c.pkg.ID || !all(m.Type()) {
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

func (c *Catalog) shapeOf(t types.Type) *shape {
	t = types.Unalias(t)
	if s := c.shapes[t.String()]; s != nil {
		return s
	}
	s := &shape{typ: t}
	c.shapes[t.String()] = s
	if !c.canSpell(t) {
		return s
	}
	s.name = types.TypeString(t, c.qualify)
	if len(stdRecipes[t.String()]) == 0 {
		c.classify(s)
	}
	return s
}

func (c *Catalog) classify(s *shape) {
	switch t := s.typ.Underlying().(type) {
	case *types.Basic:
		c.classifyBasic(s, t)
	case *types.Slice:
		if s.kind, s.elem = sliceKind, c.shapeOf(t.Elem()); types.Identical(t.Elem(), types.Typ[types.Byte]) {
			s.kind = bytesKind
		}
	case *types.Array:
		s.kind, s.elem, s.length = arrayKind, c.shapeOf(t.Elem()), int(t.Len())
	case *types.Map:
		s.kind, s.key, s.elem = mapKind, c.shapeOf(t.Key()), c.shapeOf(t.Elem())
	case *types.Chan:
		if t.Dir() == types.RecvOnly {
			s.kind, s.elem = chanKind, c.shapeOf(t.Elem())
		}
	case *types.Pointer:
		if len(c.constructors(s.typ)) == 0 {
			s.kind, s.elem = pointerKind, c.shapeOf(t.Elem())
		}
	case *types.Signature:
		// A fake of a function that writes to its arguments, or calls them, would do nothing.
		if len(c.constructors(s.typ)) == 0 || t.Params().Len() == 0 || printsStably(t.Params().At(0).Type()) {
			s.kind = funcKind
		}
		for _, result := range tupleTypes(t.Results()) {
			s.outputs = append(s.outputs, c.shapeOf(result))
		}
	}
}

func (c *Catalog) classifyBasic(s *shape, t *types.Basic) {
	s.bits = int(c.pkg.TypesSizes.Sizeof(t)) * 8
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		s.kind = boolKind
	case info&types.IsString != 0:
		s.kind = textKind
	case info&types.IsFloat != 0:
		s.kind = floatKind
	case info&types.IsInteger != 0 && t.Kind() != types.Uintptr:
		s.kind, s.signed = intKind, info&types.IsUnsigned == 0
	}
	if named, ok := s.typ.(*types.Named); ok && named.Obj().Pkg() != nil {
		scope := named.Obj().Pkg().Scope()
		for _, name := range scope.Names() {
			if value, ok := scope.Lookup(name).(*types.Const); ok && types.Identical(value.Type(), named) {
				s.named = append(s.named, value.Val())
			}
		}
	}
}

// printsStably reports whether fmt prints a type's values the same way in every process.
func printsStably(t types.Type) bool {
	var plain func(t types.Type, depth int) bool
	plain = func(t types.Type, depth int) bool {
		switch u := t.Underlying().(type) {
		case *types.Basic:
			return u.Kind() != types.UnsafePointer && u.Kind() != types.Uintptr
		case *types.Slice, *types.Array:
			return depth < 4 && plain(u.(interface{ Elem() types.Type }).Elem(), depth+1)
		case *types.Struct:
			for f := range u.Fields() {
				if !f.Exported() || !plain(f.Type(), depth+1) {
					return false
				}
			}
			return true
		}
		return false
	}
	return plain(t, 0)
}

// holes returns "$from, $from+1…" for n arguments.
func holes(from, n int) string {
	var list []string
	for i := range n {
		list = append(list, fmt.Sprintf("$%d", from+i))
	}
	return strings.Join(list, ", ")
}
