package check

// This file reads the comments by which an author says that a difference is meant.

import (
	"go/ast"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/verify/oldnew"
)

// WaiverDirective starts a waiver's comment, after the slashes.
const WaiverDirective = "whet:waive"

// A Waiver is a comment that the change adds to a declaration: //whet:waive [KINDS:] REASON.
// One that the base has too was about an earlier change, and counts for nothing.
type Waiver struct {
	explain.Place
	Reason string `json:"reason"`
	// Kinds are those that it names. With none, it is for any difference in what calls give or
	// do, and for code that could not be compared.
	Kinds []string `json:"kinds,omitempty"`
	// Covers has the message of each finding or gap that it lifts.
	Covers []string `json:"covers"`

	span source.Span // of the declaration
}

// uncheckedKind is what a waiver calls code that could not be compared.
const uncheckedKind = "unchecked"

func defaultWaived() []string {
	return []string{string(oldnew.Value), string(oldnew.Failure), string(oldnew.Sharing), string(oldnew.Emptiness), uncheckedKind}
}

// waivable leaves out races and tests, which nobody means to break.
func waivable() []string {
	return append(defaultWaived(), waivableFootprints()...)
}

func waivableFootprints() []string {
	return []string{string(Growth), string(Leak), string(StartUp), string(Background), string(Slower)}
}

// parseWaiver reads a comment with its slashes. Text before a colon is a list of kinds only
// if every word of it is one.
func parseWaiver(comment string) (w Waiver, ok bool) {
	text, ok := strings.CutPrefix(strings.TrimSpace(strings.TrimPrefix(comment, "//")), WaiverDirective)
	if !ok || text != "" && !strings.ContainsAny(text[:1], " \t:") {
		return w, false
	}
	w.Reason = strings.Trim(text, " \t:")
	head, rest, _ := strings.Cut(w.Reason, ":")
	words := strings.Fields(strings.ReplaceAll(head, ",", " "))
	if len(words) > 0 && len(subset.Where(words, func(word string) bool { return slices.Contains(waivable(), word) })) == len(words) {
		w.Kinds, w.Reason = words, strings.TrimSpace(rest)
	}
	return w, true
}

// waivers returns those of a file: the comments in a declaration, and in the group just above it.
func (v *version) waivers(file string) (found []Waiver) {
	f := v.File(file)
	if f.Syntax == nil {
		return nil
	}
	for _, group := range f.Syntax.Comments {
		for _, comment := range group.List {
			if w, ok := parseWaiver(comment.Text); ok {
				d := declarationOf(f, group)
				w.Place, w.span, w.Covers = explain.PlaceIn(v.Code, file, f.LineOf(comment.Pos()), d.Name), d.Span, []string{}
				found = append(found, w)
			}
		}
	}
	return found
}

func declarationOf(f *source.File, group *ast.CommentGroup) source.Declaration {
	last := f.LineOf(group.End())
	if d := f.DeclarationAt(last); d.Node != nil {
		return d
	}
	return f.DeclarationAt(last + 1)
}

// readWaivers finds those that the change adds or rewords.
func (c *checker) readWaivers() {
	var added, before []Waiver
	for _, file := range subset.Where(slices.Sorted(maps.Keys(c.diff.lines)), isCode) {
		added = append(added, c.head.waivers(file)...)
		before = append(before, c.base.waivers(c.head.tree.Twin(file, c.base.tree))...)
	}
	for _, w := range added {
		isOld := slices.ContainsFunc(before, func(old Waiver) bool { return old.Function == w.Function && old.Reason == w.Reason })
		switch {
		case isOld:
		case c.NoWaivers:
			c.ignoreWaiver(w, "waivers are turned off")
		case w.Reason == "":
			c.ignoreWaiver(w, "it gives no reason")
		case w.Function == "":
			c.ignoreWaiver(w, "it is not in a function or variable, nor just above one")
		default:
			c.report.Waivers = append(c.report.Waivers, w)
		}
	}
}

func (c *checker) ignoreWaiver(w Waiver, why string) {
	c.note(Finding{Kind: Behaviour, Place: w.Place, Message: "this waiver is ignored, as " + why})
}

// waives reports whether a waiver lifts something of a kind at a place, and if so lists it there.
func (c *checker) waives(at explain.Place, kind, message string) bool {
	for i := range c.report.Waivers {
		w := &c.report.Waivers[i]
		kinds := w.Kinds
		if kinds == nil {
			kinds = defaultWaived()
		}
		if w.Path == at.Path && w.span.First <= at.Line && at.Line <= w.span.Last && slices.Contains(kinds, kind) {
			w.Covers = append(w.Covers, message)
			return true
		}
	}
	return false
}

// applyWaivers moves the findings that are meant to their waivers, and then records what old
// against new left open.
func (c *checker) applyWaivers() {
	if c.base == nil {
		return
	}
	c.readWaivers()
	c.report.Findings = slices.DeleteFunc(c.report.Findings, func(f Finding) bool {
		kind := string(f.Kind)
		if f.Kind == Behaviour && f.Difference != nil {
			kind = string(f.Difference.Kind)
		}
		return c.waives(f.Place, kind, f.Message)
	})
	for _, fn := range c.report.Change.Functions {
		c.noteUncompared(fn)
	}
	c.noteUnmeasured()
}
