package facts

// This file lists the parts of the standard library that only compute.

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

func oneOf(word string, words ...string) bool { return slices.Contains(words, word) }

// libraryEffects returns the effects of a call into a package whose source is not read.
func (p *Package) libraryEffects(callee *types.Func, call *ast.CallExpr) Effect {
	if callee.Pkg() == nil {
		return Unknown
	}
	if callee.Signature().Recv() != nil {
		receiver, method, _ := strings.Cut(strings.TrimPrefix(callee.FullName(), "("), ").")
		return p.libraryMethodEffects(receiver, method, call)
	}
	switch callee.FullName() {
	case "strings.Repeat":
		count, constant := p.Int(call.Args[len(call.Args)-1])
		isShort := constant && 0 <= count && count <= maxSpare && p.IsConstant(call.Args[0]) && p.Portable(call.Args[1])
		return when(!isShort, Panic) | Varies
	case "strings.NewReplacer", "bytes.Repeat", "regexp.MustCompile", "regexp.MustCompilePOSIX",
		"strconv.FormatComplex":
		return Panic | Varies
	case "strconv.FormatInt", "strconv.FormatUint":
		return when(!p.IsInt(call.Args[len(call.Args)-1], 10) && !p.IsInt(call.Args[len(call.Args)-1], 16), Panic)
	case "strconv.FormatFloat":
		return when(!p.IsInt(call.Args[len(call.Args)-1], 32) && !p.IsInt(call.Args[len(call.Args)-1], 64), Panic)
	case "errors.New", "reflect.ValueOf", "time.Parse":
		return Varies
	case "reflect.TypeOf", "reflect.TypeFor":
		return 0
	case "fmt.Sprint", "fmt.Sprintf", "fmt.Sprintln", "fmt.Errorf":
		return when(!p.printsPlainly(call.Args), Unknown) | Varies
	case "unicode.Is", "unicode.In", "unicode.IsOneOf", "reflect.Indirect":
		return Panic | Varies
	case "slices.Contains", "slices.Index", "slices.Equal":
		slice, ok := p.Underlying(call.Args[0]).(*types.Slice)
		return when(!ok || !comparesSafely(slice.Elem()), Panic) | Varies
	case "slices.Clone", "maps.Clone":
		return Varies
	}
	if !onlyComputes(callee.Pkg().Path(), callee.Name()) || !p.readsOnly(call) {
		return Unknown
	}
	divides := callee.Pkg().Path() == "math/bits" && hasPrefix(callee.Name(), "Div", "Rem")
	return when(divides, Panic) | when(!p.passesOnlyPlainValues(call) || !holdsNoReference(callee.Signature().Results()), Varies)
}

// onlyComputes reports whether a function neither writes to its operands nor has any other effect.
func onlyComputes(pkg, name string) bool {
	switch pkg {
	case "math", "math/bits", "math/cmplx", "strings", "bytes", "strconv", "unicode", "unicode/utf8", "unicode/utf16",
		"regexp", "path", "html":
		return !hasPrefix(name, "Append", "Encode")
	case "path/filepath":
		return oneOf(name, "Base", "Clean", "Dir", "Ext", "FromSlash", "IsAbs", "Join", "Match", "Split", "ToSlash")
	case "net/url":
		return oneOf(name, "PathEscape", "PathUnescape", "QueryEscape", "QueryUnescape")
	case "net/http", "net/textproto":
		return oneOf(name, "CanonicalHeaderKey", "CanonicalMIMEHeaderKey", "StatusText")
	case "encoding/hex":
		return oneOf(name, "EncodeToString", "DecodeString", "EncodedLen", "DecodedLen")
	case "crypto/sha256", "crypto/sha512":
		return hasPrefix(name, "Sum")
	case "time":
		return name == "ParseDuration"
	}
	return false
}

func hasPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func (p *Package) libraryMethodEffects(receiver, method string, call *ast.CallExpr) Effect {
	switch receiver {
	case "*regexp.Regexp":
		writes := method == "Longest" || strings.HasPrefix(method, "Expand") || strings.HasSuffix(method, "Text")
		return when(writes || !p.readsOnly(call), Unknown) | NilPanic | Varies
	case "*bufio.Scanner":
		return only(oneOf(method, "Text", "Bytes"), NilPanic|Varies)
	case "*strings.Replacer":
		return only(method == "Replace", NilPanic|Varies)
	case "time.Duration", "time.Month", "time.Weekday", "reflect.Kind":
		return p.receiverEffects(call)
	case "reflect.StructTag":
		return only(oneOf(method, "Get", "Lookup"), p.receiverEffects(call))
	case "time.Time":
		return timeEffects(method) | p.receiverEffects(call)
	case "reflect.Value":
		return reflectedValueEffects(method) | p.receiverEffects(call)
	case "reflect.Type":
		return only(p.isRuntimeType(receiverOf(call)), reflectedTypeEffects(method))
	}
	return Unknown
}

// only returns the effects of a call that is listed, and otherwise Unknown.
func only(listed bool, effect Effect) Effect {
	if listed {
		return effect
	}
	return Unknown
}

// receiverOf returns what is before the dot in a call of a method.
func receiverOf(call *ast.CallExpr) ast.Expr { return ast.Unparen(call.Fun).(*ast.SelectorExpr).X }

// timeEffects leaves out the methods that need the zone, since the first of those reads the environment.
func timeEffects(method string) Effect {
	return only(oneOf(method, "After", "Before", "Compare", "Equal", "IsZero", "Sub", "Add",
		"Unix", "UnixMilli", "UnixMicro", "UnixNano", "Nanosecond", "UTC"), 0)
}

func reflectedValueEffects(method string) Effect {
	switch method {
	case "Kind", "IsValid", "CanAddr", "CanSet":
		return 0
	case "Type", "NumField", "NumMethod", "CanInterface":
		return Panic
	}
	return only(oneOf(method, "Bool", "Int", "Uint", "Float", "String", "Len", "Cap", "IsNil", "IsZero",
		"Elem", "Index", "Field", "FieldByName", "MapIndex", "Interface"), Panic|Varies)
}

func reflectedTypeEffects(method string) Effect {
	switch method {
	case "Kind", "Name", "PkgPath", "String", "Size", "NumMethod", "Comparable":
		return 0
	case "Elem", "Key", "Len", "NumField", "NumIn", "NumOut", "In", "Out", "Bits":
		return Panic
	}
	return only(oneOf(method, "Field", "FieldByName"), Panic|Varies)
}

// isRuntimeType reports whether the reflect.Type e comes from package reflect. Any other
// may be a struct that embeds the interface, with methods of its own.
func (p *Package) isRuntimeType(e ast.Expr, assumed ...*types.Var) bool {
	e = ast.Unparen(e)
	if v := p.Local(e); v != nil {
		def, _ := p.Definition(v)
		holds := func(value ast.Expr) bool { return p.isRuntimeType(value, append(slices.Clip(assumed), v)...) }
		return slices.Contains(assumed, v) || len(assumed) < maxCopies && def.Value != nil && holds(def.Value) && p.isOnlyGiven(v, holds)
	}
	if oneOf(p.Callee(e), "(reflect.Type).Elem", "(reflect.Type).Key") {
		return p.isRuntimeType(receiverOf(e.(*ast.CallExpr)), assumed...)
	}
	return oneOf(p.Callee(e), "reflect.TypeOf", "reflect.TypeFor", "(reflect.Value).Type")
}

// readsOnly reports whether no argument can bring code along.
func (p *Package) readsOnly(call *ast.CallExpr) bool {
	return !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		return !is[*types.Basic](p.Underlying(arg)) && !is[*types.Slice](p.Underlying(arg))
	})
}

func (p *Package) passesOnlyScalars(call *ast.CallExpr) bool {
	return !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		return !is[*types.Basic](types.Unalias(p.Info.TypeOf(arg)))
	})
}

func (p *Package) passesOnlyPlainValues(call *ast.CallExpr) bool {
	return !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return !holdsNoReference(p.Info.TypeOf(arg)) })
}

// holdsNoReference reports whether a value, or each of a tuple, refers to no memory that can change.
func holdsNoReference(t types.Type) bool {
	if tuple, ok := t.(*types.Tuple); ok {
		return !slices.ContainsFunc(slices.Collect(tuple.Variables()), func(v *types.Var) bool { return !holdsNoReference(v.Type()) })
	}
	return MadeOf(t, types.IsConstType)
}

// printsPlainly reports whether fmt prints the operands without calling a method of theirs.
func (p *Package) printsPlainly(operands []ast.Expr) bool {
	return !slices.ContainsFunc(operands, func(operand ast.Expr) bool {
		t := types.Unalias(p.Info.TypeOf(operand))
		if slice, ok := t.(*types.Slice); ok {
			t = types.Unalias(slice.Elem())
		}
		named, ok := t.(*types.Named)
		if !ok {
			return !is[*types.Basic](t)
		}
		has := func(method string) bool { return p.HasMethod(t, method) }
		isOwnScalar := named.Obj().Pkg() == p.Types && is[*types.Basic](t.Underlying()) && p.PortableType(operand)
		return !isOwnScalar || slices.ContainsFunc([]string{"Format", "GoString", "Error", "String"}, has)
	})
}
