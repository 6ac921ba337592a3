package probe

import (
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

const (
	// Values are described after every call, so what lies past these limits goes unseen.
	maxParts = 4000
	maxDepth = 40
	// A longer text ends the process, as running out of memory does.
	maxText = 1 << 20
)

// LongestListed is the length above which a list of numbers is known only by a checksum.
const LongestListed = 1<<18 + 1

var (
	errorType = reflect.TypeFor[error]()
	byteType  = reflect.TypeFor[byte]()
)

// A describer lists what a caller could rely on in a value. That leaves out
// addresses, capacities, the order of maps and the state of locks.
type describer struct {
	table *Table
	limits
	textOnly bool
	facts    []Fact
	parts    int
	open     []unsafe.Pointer // the pointers being followed
}

// limits say how much to say of a value.
type limits struct {
	detail bool // as Request.Detail
	size   int  // as Request.Size
}

// The limits grow with the size of the input, by what a few fields or a quoted form would take.
func (r limits) partLimit() int { return maxParts + 6*r.size }
func (r limits) textLimit() int { return maxText + 32*r.size }

// A path is the Go expression that leads to a value.
type path struct {
	expr    string
	private bool // below an unexported field, where nil and empty count as the same
	depth   int
}

// then leaves an empty expression empty, which saves work where only the text is wanted.
func (p path) then(suffix string) path {
	if p.expr != "" {
		p.expr += suffix
	}
	p.depth++
	return p
}

// describe gives only the text if it is given no name.
func describe(table *Table, name string, v reflect.Value, within limits) (observed Observation) {
	d := describer{table: table, limits: within, textOnly: name == ""}
	observed = Observation{Name: name, Text: "a value that cannot be printed"}
	defer func() { _ = recover() }() // an Error or String method panicked
	observed.Text = d.value(v, path{expr: name})
	observed.Facts = d.facts
	return observed
}

func (d *describer) note(expr, value string) {
	if len(value) > d.textLimit() {
		stop(ExitMemory)
	}
	if !d.textOnly {
		d.facts = append(d.facts, Fact{Expr: expr, Value: value})
	}
}

func isScalar(k reflect.Kind) bool { return k <= reflect.Complex128 || k == reflect.String }

// value notes the facts of an addressable value, and returns it as text.
func (d *describer) value(v reflect.Value, at path) string {
	d.parts++
	if d.parts > d.partLimit() || at.depth > maxDepth {
		return "…"
	}
	switch v.Kind() {
	case reflect.Slice, reflect.Map:
		if !at.private && d.isNil(v, at) {
			return "nil"
		}
	case reflect.Pointer, reflect.Interface, reflect.Func, reflect.Chan:
		if d.isNil(v, at) {
			return "nil"
		}
	}
	switch v.Kind() {
	case reflect.Slice, reflect.Array:
		return d.list(v, at)
	case reflect.Map:
		return d.table.name(v.Type()) + d.entries(v, at)
	case reflect.Struct:
		return d.structure(v, at)
	case reflect.Pointer:
		return d.pointer(v, at)
	case reflect.Interface:
		return d.dynamic(v, at)
	case reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Uintptr:
		return "a " + v.Kind().String()
	}
	return d.scalar(v, at)
}

func (d *describer) isNil(v reflect.Value, at path) bool {
	d.note(at.expr+" == nil", strconv.FormatBool(v.IsNil()))
	return v.IsNil()
}

func (d *describer) scalar(v reflect.Value, at path) (text string) {
	if v.Type().PkgPath() != "" {
		at.expr = v.Kind().String() + "(" + at.expr + ")" // past any String method
	}
	switch {
	case v.Kind() == reflect.String:
		d.note(at.expr, v.String())
		return strconv.Quote(v.String())
	case v.Kind() == reflect.Bool:
		text = strconv.FormatBool(v.Bool())
	case v.CanInt():
		text = strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		text = strconv.FormatUint(v.Uint(), 10)
	case v.Kind() == reflect.Float32:
		text = fmt.Sprint(float32(v.Float()))
	case v.CanFloat():
		text = fmt.Sprint(v.Float())
	default:
		text = fmt.Sprint(v.Complex())
	}
	d.note(at.expr, text)
	if text == "-0" && !d.textOnly { // the sign of zero is no difference
		d.facts[len(d.facts)-1] = Fact{at.expr, "0", text}
	}
	return text
}

func (d *describer) list(v reflect.Value, at path) string {
	if v.Kind() == reflect.Slice && v.Type().Elem() == byteType {
		d.note("string("+at.expr+")", string(v.Bytes()))
		return fmt.Sprintf("%s(%q)", d.table.name(v.Type()), v.Bytes())
	}
	d.note("len("+at.expr+")", strconv.Itoa(v.Len()))
	if v.Len() > LongestListed && isNumber(v.Type().Elem()) && v.Kind() == reflect.Slice && v.CanInterface() {
		return d.table.name(v.Type()) + d.checksum(v, at)
	}
	var items []string
	for i := 0; i < v.Len() && d.parts <= d.partLimit(); i++ {
		items = append(items, d.value(v.Index(i), at.then("["+strconv.Itoa(i)+"]")))
	}
	return d.table.name(v.Type()) + braced(items)
}

// isNumber leaves out the types that may print themselves.
func isNumber(t reflect.Type) bool { return t.Kind() <= reflect.Float64 && t.NumMethod() == 0 }

// checksum stands for the elements of a list that is too long to spell out.
func (d *describer) checksum(v reflect.Value, at path) string {
	t := reflect.SliceOf(v.Type().Elem())
	sum := fmt.Sprint(crc32.ChecksumIEEE(fmt.Append(nil, v.Convert(t).Interface())))
	d.note(fmt.Sprintf("crc32.ChecksumIEEE([]byte(fmt.Sprint(%s(%s))))", d.table.name(t), at.expr), sum)
	return fmt.Sprintf("{%d elements with the checksum %s}", v.Len(), sum)
}

func braced(items []string) string { return "{" + strings.Join(items, ", ") + "}" }

// entries describes a map in the order of its keys' texts.
func (d *describer) entries(v reflect.Value, at path) string {
	d.note("len("+at.expr+")", strconv.Itoa(v.Len()))
	if v.Len() > d.partLimit() {
		return "{…}"
	}
	values, twins := map[string]reflect.Value{}, map[string]bool{}
	for key, value := range v.Seq2() {
		keyDescriber := describer{table: d.table, limits: limits{size: d.size}, textOnly: true}
		text := keyDescriber.value(addressable(key), path{depth: at.depth + 1})
		_, twins[text] = values[text] // NaNs, or pointers to equal values, which have no order
		values[text] = value
	}
	keys := slices.Sorted(maps.Keys(values))
	list := func() string {
		var items []string
		for _, key := range keys {
			if !twins[key] {
				items = append(items, key+": "+d.value(addressable(values[key]), at.then("["+key+"]")))
			}
		}
		return braced(items)
	}
	if !isScalar(v.Type().Key().Kind()) {
		return d.whole(v, at, list)
	}
	d.whole(v, at, func() string { return braced(keys) })
	return list()
}

// whole makes one fact of a value whose parts a test has no way to name.
func (d *describer) whole(v reflect.Value, at path, describe func() string) string {
	n := len(d.facts)
	text := describe()
	d.facts = d.facts[:n]
	d.note(at.expr, text)
	if d.detail {
		d.facts[n].Printed = fmt.Sprint(v.Interface())
	}
	return text
}

func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

func (d *describer) pointer(v reflect.Value, at path) string {
	if slices.Contains(d.open, v.UnsafePointer()) {
		return "a cycle"
	}
	d.open = append(d.open, v.UnsafePointer())
	defer func() { d.open = d.open[:len(d.open)-1] }()
	if v.Elem().Kind() != reflect.Struct {
		at.expr = "(*" + at.expr + ")"
	}
	text := d.value(v.Elem(), at.then(""))
	if name := d.table.name(v.Type().Elem()); v.Elem().Kind() == reflect.Struct && !strings.HasPrefix(text, name+"{") {
		return text // a summary, and no literal
	}
	return "&" + text
}

// dynamic describes what an interface holds.
func (d *describer) dynamic(v reflect.Value, at path) string {
	if err, ok := v.Interface().(error); ok {
		return d.describeError(err, at)
	}
	inner := addressable(v.Elem())
	named := inner.Type()
	withElem := []reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map, reflect.Array}
	for slices.Contains(withElem, named.Kind()) && named.Name() == "" {
		named = named.Elem()
	}
	own := named.PkgPath() == d.table.Path
	isOpaque := !own || inner.Kind() == reflect.Func
	isKnownByMethods := v.NumMethod() > 0 && isOpaque
	if d.table.Hidden[qualified(named)] || isKnownByMethods {
		return "a " + d.table.name(v.Type())
	}
	d.noteType(inner.Type(), at)
	if own || named.PkgPath() == "" {
		return d.value(inner, at.then(".("+d.table.name(inner.Type())+")"))
	}
	return d.whole(v, at, func() string { return d.value(inner, at.then("")) })
}

// describeError describes an error by its message and by what errors.Is and errors.As
// can find, since the standard library's own error types cannot be named.
func (d *describer) describeError(err error, at path) string {
	d.note(at.expr+".(error).Error()", err.Error())
	text := fmt.Sprintf("error(%q)", err.Error())
	for _, name := range slices.Sorted(maps.Keys(d.table.Errors)) {
		is := errors.Is(err, *d.table.Errors[name])
		d.note("errors.Is("+at.expr+".(error), "+name+")", strconv.FormatBool(is))
		if is {
			text += " that is " + name
		}
	}
	for errors.Unwrap(err) != nil && !isPublic(reflect.TypeOf(err)) {
		err, at.expr = errors.Unwrap(err), "errors.Unwrap("+at.expr+".(error))"
	}
	d.noteType(reflect.TypeOf(err), at)
	if isPublic(reflect.TypeOf(err)) {
		text += " of type " + d.table.name(reflect.TypeOf(err))
	}
	return text
}

// noteType notes a dynamic type. Those that other packages cannot name count as one.
func (d *describer) noteType(t reflect.Type, at path) {
	fact := Fact{Expr: `fmt.Sprintf("%T", ` + at.expr + ")", Printed: t.String()}
	if isPublic(t) {
		fact.Value = t.String()
	}
	d.facts = append(d.facts, fact)
}

func isPublic(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.PkgPath() == "" {
		return true
	}
	return 'A' <= t.Name()[0] && t.Name()[0] <= 'Z'
}
