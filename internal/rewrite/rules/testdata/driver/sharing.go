package main

import (
	"reflect"
	"slices"
	"unsafe"
)

// newSharing compares two outcomes that look alike. It says how the new results
// could come to share memory where the old could not, or returns "".
func newSharing(before, after outcome) string {
	was, is := leaves(before.results...), leaves(after.results...)
	for i := range min(len(was), len(is)) {
		switch old, now := was[i], is[i]; {
		case now.Kind() == reflect.Slice && now.Cap() > now.Len() && now.Cap() != old.Cap():
			return "a result has other spare capacity"
		case now.Kind() == reflect.String && views(now, after.args) && !views(old, before.args):
			return "a result is no longer a copy"
		}
	}
	return ""
}

// leaves returns the strings and slices in values, in a fixed order.
func leaves(values ...reflect.Value) (all []reflect.Value) {
	for _, v := range values {
		switch v.Kind() {
		case reflect.String:
			all = append(all, v)
		case reflect.Pointer, reflect.Interface:
			all = append(all, leaves(v.Elem())...)
		case reflect.Struct:
			for i := range v.NumField() {
				all = append(all, leaves(v.Field(i))...)
			}
		case reflect.Slice:
			all = append(all, v)
			for i := range v.Len() {
				all = append(all, leaves(v.Index(i))...)
			}
		}
	}
	return all
}

// views reports whether the string s lies in a string among args. Strings of one
// byte are left out, since the runtime takes them from a table.
func views(s reflect.Value, args []reflect.Value) bool {
	address := func(v reflect.Value) uintptr { return uintptr(unsafe.Pointer(unsafe.StringData(v.String()))) }
	return s.Len() > 1 && slices.ContainsFunc(leaves(args...), func(arg reflect.Value) bool {
		return arg.Kind() == reflect.String && address(s)-address(arg) < uintptr(arg.Len())
	})
}
