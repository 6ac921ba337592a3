package probe

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// name spells a type as its package's tests would.
func (t *Table) name(typ reflect.Type) string {
	name, known := t.names[typ]
	if !known {
		if t.names == nil {
			t.names = map[reflect.Type]string{}
		}
		name = " " + strings.ReplaceAll(typ.String(), "[]uint8", "[]byte")
		for _, lead := range strings.Split(" *[](,", "") {
			name = strings.NewReplacer(lead+t.Path+".", lead, lead+t.Name+".", lead).Replace(name)
		}
		name = name[1:]
		t.names[typ] = name
	}
	return name
}

func qualified(t reflect.Type) string {
	name, _, _ := strings.Cut(t.Name(), "[")
	return t.PkgPath() + "." + name
}

func (d *describer) structure(v reflect.Value, at path) string {
	t := v.Type()
	if text, ok := d.standard(v, at); ok {
		return text
	}
	foreign := false // whether it has a field that the package's tests cannot name
	fields := func() string {
		var items []string
		for i := range t.NumField() {
			field := t.Field(i)
			isStandardPrivate := !field.IsExported() && isStandard(t.PkgPath(), d.table)
			if isStandardPrivate || field.Name == "_" || d.table.Hidden[qualified(t)+"."+field.Name] {
				continue
			}
			next := at.then("." + field.Name)
			if !field.IsExported() {
				next.private = at.private || isPublic(t)
				foreign = foreign || field.PkgPath != d.table.Path
			}
			items = append(items, field.Name+": "+d.value(open(v.Field(i)), next))
		}
		return d.table.name(t) + braced(items)
	}
	n := len(d.facts)
	text := fields()
	if foreign {
		d.facts = d.facts[:n]
		d.whole(v, at, func() string { return text })
	}
	return text
}

// open lifts the ban on reading an unexported field.
func open(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// isStandard goes by the go command's rule, save that the user's module may have no dot either.
func isStandard(path string, table *Table) bool {
	root, _, _ := strings.Cut(path, "/")
	own, _, _ := strings.Cut(table.Path, "/")
	return path != "" && root != own && !strings.Contains(root, ".")
}

// standard describes the types of the standard library that keep their value private.
func (d *describer) standard(v reflect.Value, at path) (text string, ok bool) {
	t := v.Type()
	if !isStandard(t.PkgPath(), d.table) {
		return "", false
	}
	switch name := qualified(t); {
	case name == "net/http.Request":
		return "a request", true // what a handler leaves in it is its own affair
	case name == "net/http/httptest.ResponseRecorder":
		return d.response(v, at), true
	case name == "sync/atomic.Bool":
		text = strconv.FormatBool(v.FieldByName("v").Uint() != 0)
		d.note(at.expr+".Load()", text)
		return text, true
	case slices.Contains([]string{"sync/atomic.Int32", "sync/atomic.Int64", "sync/atomic.Uint32", "sync/atomic.Uint64"}, name):
		return d.value(open(v.FieldByName("v")), at.then(".Load()")), true
	}
	stringer, ok := v.Addr().Interface().(fmt.Stringer)
	if !ok {
		return "", false
	}
	d.note(at.expr+".String()", stringer.String())
	return fmt.Sprintf("%s(%q)", t, stringer.String()), true
}

// response describes what a client would get: headers that are set too late don't count.
func (d *describer) response(recorder reflect.Value, at path) string {
	status := d.value(recorder.FieldByName("Code"), at.then(".Code"))
	header := recorder.FieldByName("HeaderMap")
	if sent := recorder.FieldByName("snapHeader"); sent.IsValid() && !sent.IsNil() {
		header = open(sent)
	}
	headers := strings.TrimSuffix(fmt.Sprint(header.Interface())[len("map["):], "]")
	// The recorder starts with an empty Content-Type, so that it guesses none.
	headers = strings.TrimSpace(strings.Replace(headers, "Content-Type:[]", "", 1))
	d.facts = append(d.facts, Fact{at.expr + ".Result().Header", headers, fmt.Sprint(header.Interface())})
	body := fmt.Sprint(recorder.FieldByName("Body").Interface())
	d.note(at.expr+".Body", body)
	if headers != "" {
		status += " with " + headers
	}
	return fmt.Sprintf("status %s and body %q", status, body)
}
