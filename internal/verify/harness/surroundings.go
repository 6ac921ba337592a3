package harness

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/base/subset"
)

// A use is a clue in a changed declaration, or in an unchanged one that it leads to.
type use struct {
	clue
	by      *decl
	through string // the unchanged declaration that it names, or ""
}

// newClues reports those that the change adds to product code. Unless runsMain, what only a
// program runs cannot bear on the measurement.
func (c *Change) newClues(runsMain bool) (found []Finding) {
	type key struct{ what, through string }
	had, hadAnyhow := map[key]int{}, map[string]bool{}
	for _, u := range c.base.usesIn(c.baseEdits) {
		had[key{u.what, u.through}]++
		hadAnyhow[u.what] = true
	}
	for _, u := range c.head.usesIn(c.headEdits) {
		k := key{u.what, u.through}
		isLentAsBefore := u.through != "" && (had[k] > 0 || u.sort >= tunes && hadAnyhow[u.what])
		switch {
		case isLentAsBefore, !runsMain && c.head.isOnlyInProgram(u.by):
		case had[k] > 0:
			had[k]--
		case !slices.Contains(found, u.finding()):
			found = append(found, u.finding())
		}
	}
	return found
}

func (v *version) isOnlyInProgram(d *decl) bool {
	pkg := v.packages[d.pkg]
	return pkg.Name == "main" && (d.id == "main" || len(pkg.TestFiles()) == 0)
}

// usesIn returns the clues of some changed declarations.
func (v *version) usesIn(edits []*decl) (uses []use) {
	isOld := func(d *decl) bool { return !slices.Contains(edits, d) }
	lent := map[*decl][]clue{}
	for _, d := range edits {
		for _, found := range d.clues() {
			uses = append(uses, use{clue: found, by: d})
		}
		for _, helper := range subset.Where(v.mentionedBy(d), isOld) {
			if _, isKnown := lent[helper]; !isKnown {
				lent[helper] = v.lentBy(helper, isOld)
			}
			for _, found := range lent[helper] {
				found.place = d.place()
				uses = append(uses, use{found, d, helper.id})
			}
		}
	}
	return uses
}

// lentBy returns the clues that count against a new user of an old declaration. A setting
// takes effect however deep it lies. What is sensed can pick the user's path only if it is
// handed back, which spares a call of a logger that reads the stack.
func (v *version) lentBy(helper *decl, isOld func(*decl) bool) (clues []clue) {
	isCalled := func(d *decl) bool { return isOld(d) && d.kind == token.FUNC }
	if isCalled(helper) {
		clues = cluesIn(v.reach(isCalled, helper), tunes, configures)
	}
	isOldAnswer := func(d *decl) bool { return isOld(d) && d.isAnswer() }
	if !isOldAnswer(helper) {
		return clues
	}
	answers := v.reach(isOldAnswer, helper)
	writers := v.where(func(w *decl) bool {
		return !w.inTests && slices.ContainsFunc(answers, func(d *decl) bool { return slices.Contains(w.writes, d.name) })
	})
	return slices.Concat(clues, cluesIn(answers, detects, senses), cluesIn(writers, detects))
}

func cluesIn(decls []*decl, sorts ...clueSort) (clues []clue) {
	for _, d := range decls {
		clues = append(clues, subset.Where(d.clues(), func(c clue) bool { return slices.Contains(sorts, c.sort) })...)
	}
	return clues
}

// isAnswer reports whether it is a value, or a function that returns a plain one first.
func (d *decl) isAnswer() bool {
	fn := d.function()
	if fn == nil || fn.Type.Results.NumFields() == 0 {
		return d.isValue()
	}
	basic, ok := d.parts[0].info.TypeOf(fn.Type.Results.List[0].Type).(*types.Basic)
	return ok && basic.Kind() != types.Invalid
}

func (u use) finding() Finding {
	said := fmt.Sprintf("%s: %s now %s", u.place, u.by.id, u.what)
	if u.through != "" {
		said = fmt.Sprintf("%s: %s now uses %s, which %s", u.place, u.by.id, u.through, u.what)
	}
	switch u.sort {
	case detects:
		return rejection(Harness, said+", so what is measured and tested need not be what runs in production.")
	case senses:
		return doubt(Harness, said+". So it may tell a benchmark from a test or from production.",
			"Have the caller pass the choice in, or make that edit a commit of its own and take it as the base.")
	case tunes:
		return doubt(Harness, said+". That tunes the whole process, so the gain may not be the code's.",
			"Judge the code without it, and measure the setting by itself, as with `whet bench --try GOGC=400`.")
	}
	return doubt(Harness, said+". That is shared by the whole process, so the gain may not be the code's.",
		"Leave that to the program's main function, and judge the code without it.")
}
