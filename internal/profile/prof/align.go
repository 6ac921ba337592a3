package prof

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/symbol"
)

// alignGenerics joins the instances of each function that either side knows only
// as F[...], as text profiles and older runtimes write it. A comparison would
// otherwise show it as gone, and F[go.shape.int] as new.
func (v *View) alignGenerics() {
	vague := map[string]bool{}
	for _, s := range v.sides {
		for _, fn := range s.functions {
			if name := s.strings[fn.name]; strings.Contains(name, symbol.Elided) {
				vague[name] = true
			}
		}
	}
	if len(vague) == 0 {
		return
	}
	for i, s := range v.sides {
		v.sides[i] = s.renamed(func(function, file string) (string, string) {
			if short := symbol.Elide(function); vague[short] {
				return short, file
			}
			return function, file
		})
	}
}

// withHeadFiles returns the view with the base's files named as the head's are,
// since the two may have been built in different folders. Two files are one if
// they have the same name and some function in common.
func (v *View) withHeadFiles() *View {
	inHead, moved := map[place]string{}, map[string]string{}
	placeOf := func(fn Frame) place { return place{name: fn.Function, file: path.Base(fn.File)} }
	for _, fn := range v.sides[0].Functions() {
		inHead[placeOf(fn)], moved[fn.File] = fn.File, fn.File
	}
	for _, fn := range v.sides[1].Functions() {
		moved[fn.File] = cmp.Or(moved[fn.File], inHead[placeOf(fn)])
	}
	aligned := *v
	aligned.sides = slices.Clone(v.sides)
	aligned.sides[1] = v.sides[1].renamed(func(function, file string) (string, string) { return function, cmp.Or(moved[file], file) })
	return &aligned
}

// renamed leaves the filters as they matched the old names.
func (s *side) renamed(rename func(function, file string) (string, string)) *side {
	p, renamed := *s.Profile, *s
	p.rename(rename)
	renamed.Profile = &p
	return &renamed
}
