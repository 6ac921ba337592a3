// Package layout puts the functions that two binaries share at the same addresses.
//
// A change moves every function that is linked after it, and that alone changes
// the time of identical code by several percent. Padding both binaries where they
// differ leaves only the changed functions to differ in place.
package layout

import (
	"debug/elf"
	"debug/gosym"
	"debug/macho"
	"errors"
	"slices"
)

// A Func is a function in a binary. Its size reaches to the next function.
type Func struct {
	Name string
	Size int
}

// Funcs returns the functions of a Go binary, stripped or not, in address order.
func Funcs(binary string) ([]Func, error) {
	data, err := lineTable(binary)
	if err != nil {
		return nil, err
	}
	table, err := gosym.NewTable(nil, gosym.NewLineTable(data, 0))
	if err != nil {
		return nil, err
	}
	funcs := make([]Func, len(table.Funcs))
	for i, f := range table.Funcs {
		funcs[i] = Func{f.Name, int(f.End - f.Entry)}
	}
	return funcs, nil
}

func lineTable(binary string) ([]byte, error) {
	if file, err := elf.Open(binary); err == nil {
		defer file.Close()
		for _, name := range []string{".gopclntab", ".data.rel.ro.gopclntab"} {
			if section := file.Section(name); section != nil {
				return section.Data()
			}
		}
	}
	if file, err := macho.Open(binary); err == nil {
		defer file.Close()
		if section := file.Section("__gopclntab"); section != nil {
			return section.Data()
		}
	}
	return nil, errors.ErrUnsupported
}

// Sizes holds, by name, the sizes to which functions are to be padded.
type Sizes map[string]int

// Match returns the padding for each of two binaries that puts their common
// functions level, if they are linked again with functions aligned as given.
// That must be a multiple of the alignment that they have.
func Match(funcs [2][]Func, align int) [2]Sizes {
	padding := [2]Sizes{{}, {}}
	anchors := anchors(funcs)
	for i := 1; i < len(anchors); i++ {
		var spans [2][]Func
		for side := range spans {
			spans[side] = funcs[side][anchors[i-1][side]:anchors[i][side]]
		}
		for side, span := range spans {
			if short := extent(spans[1-side], align) - extent(span, align); short > 0 {
				padding[side][span[0].Name] = extent(span[:1], align) + short
			}
		}
	}
	return padding
}

// AreLevel reports whether two binaries, which were linked with functions aligned as
// given, have their common functions at the same addresses.
func AreLevel(funcs [2][]Func, align int) bool {
	padding := Match(funcs, align)
	return len(padding[0]) == 0 && len(padding[1]) == 0
}

func extent(funcs []Func, align int) (size int) {
	for _, f := range funcs {
		size += (f.Size + align - 1) / align * align
	}
	return size
}

// anchors returns the indices of the longest series of functions that both
// binaries have once, and in the same order.
func anchors(funcs [2][]Func) [][2]int {
	type link struct {
		at       [2]int
		previous *link
	}
	inFirst, inSecond := positions(funcs[0]), positions(funcs[1])
	var ends []*link // of the series of each length that ends soonest
	for i, f := range funcs[0] {
		j, shared := inSecond[f.Name]
		if !shared || j < 0 || inFirst[f.Name] < 0 {
			continue
		}
		n, _ := slices.BinarySearchFunc(ends, j, func(l *link, j int) int { return l.at[1] - j })
		next := &link{at: [2]int{i, j}}
		if n > 0 {
			next.previous = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, nil)
		}
		ends[n] = next
	}
	series := make([][2]int, len(ends))
	for n := len(ends) - 1; n >= 0; n-- {
		series[n] = ends[n].at
		if n > 0 {
			ends[n-1] = ends[n].previous
		}
	}
	return series
}

// positions gives -1 for a name that is used twice, as by a function and its wrapper.
func positions(funcs []Func) map[string]int {
	at := make(map[string]int, len(funcs))
	for i, f := range funcs {
		if _, seen := at[f.Name]; seen {
			i = -1
		}
		at[f.Name] = i
	}
	return at
}
