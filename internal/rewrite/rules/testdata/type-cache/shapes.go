package fixture

import (
	"errors"
	"fmt"
	"reflect"
	"sort"
	"strings"
)

type inner struct{ Z, A int }

type outer struct {
	inner
	Name string `db:"name,omitempty"`
}

// unhashable is a reflect.Type that package reflect did not make.
type unhashable struct {
	reflect.Type
	notes []string
}

func typeAt(n int) reflect.Type {
	return []reflect.Type{reflect.TypeOf(inner{}), reflect.TypeOf(outer{}), reflect.TypeOf(0), unhashable{Type: reflect.TypeOf(outer{})}, nil, nil}[n]
}

type column struct{ name string }

var errNoStruct = errors.New("not a struct")

// columnsOf lists a struct's columns.
func columnsOf(t reflect.Type) (columns []column, err error) { // want "keep the result of columnsOf for each type, in columnsOfCache"
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%v: %w", t.Kind(), errNoStruct)
	}
	for i := range t.NumField() {
		field := t.Field(i)
		if field.Anonymous {
			nested, _ := columnsOf(field.Type)
			nested[0].name += "!"
			columns = append(columns, nested...)
			continue
		}
		name, _, _ := strings.Cut(field.Tag.Get("db"), ",")
		columns = append(columns, column{field.Name + name})
	}
	sort.Slice(columns, func(i, j int) bool { return columns[i].name < columns[j].name })
	return columns, nil
}

func Columns(n int) (text string) {
	columns, err := columnsOf(typeAt(n))
	for _, c := range columns {
		text += c.name
	}
	return fmt.Sprint(text, err)
}

var stringer = reflect.TypeOf((*fmt.Stringer)(nil)).Elem()

func prints(t reflect.Type) bool { return t.Field(0).Type.Implements(stringer) } // want "keep the result of prints"

func Prints(n int) bool { return prints(typeAt(n)) }

func names(t reflect.Type) []string { // want "assumes that no caller of names changes its result"
	return []string{t.Field(0).Name}
}

func Names(n int) []string { return names(typeAt(n)) }
