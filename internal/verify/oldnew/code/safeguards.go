package code

import (
	"go/ast"
	"go/types"
	"slices"
)

// This file finds where a change gives up a guarantee that results do not show.

const (
	strongRandom = "crypto/rand"
	weakRandom   = "math/rand\nmath/rand/v2"
	constantTime = "crypto/subtle ConstantTime*\ncrypto/hmac Equal"
)

// weakenings returns the doubts about a function that has lost a safeguard, or draws weak random
// numbers beside strong ones.
func (p *Pair) weakenings(d *Decl) (doubts []Doubt) {
	for _, guard := range []struct{ list, what, next string }{
		{strongRandom, "no longer draws from crypto/rand, so what it gives may be predictable", "Keep crypto/rand, perhaps behind a buffer"},
		{constantTime, "no longer compares in constant time, so how long it takes may give a secret away", "Keep the comparison as it was"},
		{"os File.Sync", "no longer syncs its file, so a crash may lose what it wrote", "Keep the call of Sync"},
	} {
		if was := p.Old.Decl(d.Key); was != nil && p.editedCodeUses(p.Old, was, guard.list) && !p.New.reachUses(d, guard.list) {
			doubts = append(doubts, Doubt{guard.what, guard.next})
		}
	}
	if len(doubts) == 0 && p.editedCodeUses(p.New, d, weakRandom) && p.Old.usedOnlyStrongRandom(d.Path) {
		what := "now draws from math/rand, in a package that drew only from crypto/rand, so what it gives may be predictable"
		doubts = append(doubts, Doubt{what, "Keep crypto/rand, perhaps behind a buffer"})
	}
	return doubts
}

// editedCodeUses reports whether something on a list is named by a function that was edited, by an
// edited variable that it names, or by a declaration that it names in one version only.
func (p *Pair) editedCodeUses(v *Version, d *Decl, list string) bool {
	if p.Edited(d.Key) && d.mentionsAny(list) {
		return true
	}
	twin := p.other(v).Decl(d.Key)
	for key := range d.summary().keys {
		if !v.IsOwn(key.Path) || v.Decl(key) == nil || !v.Decl(key).mentionsAny(list) {
			continue
		}
		isEditedVariable := v.Decl(key).Func() == nil && p.Edited(key)
		if isEditedVariable || twin != nil && !twin.Mentions(key) {
			return true
		}
	}
	return false
}

func (v *Version) reachUses(d *Decl, list string) bool {
	return slices.ContainsFunc(v.Reach().With([]Key{d.Key}).Decls(), func(d *Decl) bool { return d.mentionsAny(list) })
}

func (v *Version) usedOnlyStrongRandom(path string) bool {
	uses := func(list string) bool {
		return slices.ContainsFunc(v.Package(path).Decls, func(d *Decl) bool { return d.mentionsAny(list) })
	}
	return uses(strongRandom) && !uses(weakRandom)
}

// plainComparisons finds those of two strings or lists of bytes, in a function that also compares in
// constant time. One that comes first undoes that.
func plainComparisons(_ *Version, d *Decl) (found []suspect) {
	if !d.mentionsAny(constantTime) {
		return nil
	}
	for n := range ast.Preorder(d.Node) {
		test, isTest := n.(*ast.BinaryExpr)
		isPlain := isTest && d.comparesVariables(test) && d.hasKind(test.X, types.String, types.Uint8)
		if isPlain || listed("bytes Equal Compare HasPrefix\nstrings Compare EqualFold\nslices Equal", d.calleeKey(n)) {
			what := "may give a secret away by how long it takes, as it now has " + d.Package.textOf(n) + " beside a comparison in constant time"
			found = append(found, suspect{Doubt{what, "Compare only in constant time"}, n})
		}
	}
	return found
}
