package rules

// This file says which rewrites win at any size: those whose gain on a test's tiny input
// still holds when that is scaled up, to more elements and more turns of its loops. A loss
// that only the smallest inputs have does not count, since the test measures that end.

import (
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// A Scaling says how a rule's candidates fare on larger inputs than the measured one.
type Scaling struct {
	// MayLose names the inputs on which they cost more than the old code, and reads on
	// from "it may lose". It is "" if all of them win at any size.
	MayLose string `json:"may_lose,omitempty"`
	// Except names the candidates that win at any size all the same, if there are any.
	Except string `json:"except,omitempty"`
}

func winsAtAnySize() Scaling { return Scaling{} }

func mayLose(where string) Scaling { return Scaling{MayLose: where} }

// except is for a rule whose changes each call [change.winsIf].
func (s Scaling) except(which string) Scaling {
	s.Except = which
	return s
}

// String says which candidates win at any size, and where the others may lose.
func (s Scaling) String() string {
	switch {
	case s.MayLose == "":
		return "yes"
	case s.Except == "":
		return "no: it may lose " + s.MayLose
	}
	return "only " + s.Except + "; otherwise it may lose " + s.MayLose
}

// of returns where a change may lose, or "". One that has not said is taken to.
func (s Scaling) of(c *change) string {
	if s.Except != "" && len(c.wins) > 0 && !slices.Contains(c.wins, false) {
		return ""
	}
	return s.MayLose
}

// winsIf says whether an edit of the change wins at any size. The change does if all do.
func (c *change) winsIf(wins bool) *change {
	c.wins = append(c.wins, wins)
	return c
}

// mayBeLong reports whether the input decides the length of the piece, without bound.
func (p piece) mayBeLong(fn *facts.Func) bool {
	if p.form == formPadded {
		p = p.unpadded()
	}
	if p.operand == nil || fn.IsConstant(p.operand) {
		return false
	}
	_, isArray := fn.Underlying(p.operand).(*types.Array)
	return !isArray && slices.Contains([]form{formString, formBytes, formQuote}, p.form)
}

// isLongRecoding reports whether the piece needs a temporary that grows with the input,
// where fmt has a pooled buffer.
func (p piece) isLongRecoding(fn *facts.Func) bool {
	return p.mayBeLong(fn) && (p.inHex || p.form == formQuote)
}

// needLongTemporary reports whether some pieces take memory in step with the input on their
// way to a buffer. If they are put together first, any long one does.
func needLongTemporary(fn *facts.Func, pieces []piece, putTogether bool) bool {
	return slices.ContainsFunc(pieces, func(p piece) bool { return p.isLongRecoding(fn) || putTogether && p.mayBeLong(fn) })
}
