package compiler

import (
	"path"
	"slices"
	"strings"
)

const (
	returned = "it is returned"
	tooLarge = "it is too large for the stack"
)

// reason tells where e ends up, as seen from the function that holds its
// subject. It returns "" rather than guess.
func (log *escapeLog) reason(e escape) string {
	steps, returns := ownSteps(e.steps)
	if i := slices.IndexFunc(steps, func(s step) bool { return !s.site.within(e.site) }); i >= 0 {
		// The subject's function was inlined, and the rest happens in its caller.
		if isResult(steps[i].to) {
			return returned
		}
		return ""
	}
	if returns {
		return returned
	}
	last := ending{step: steps[len(steps)-1], qualifier: log.qualifier}
	if len(steps) > 1 {
		last.previous = steps[len(steps)-2]
	}
	last.inCallee = len(last.site) > len(e.site)
	if wrapper, ok := last.printWrapper(); ok {
		return "it is passed to " + wrapper
	}
	reason := last.describe()
	if last.inCallee && reason != "" && reason != returned {
		reason += " in an inlined call"
	}
	return reason
}

// ownSteps cuts a flow where it leaves its first function for good: by a call
// or, if returns is set, by a result. Flows do so because the compiler analyses
// recursive functions, and a function and its closures, as one.
func ownSteps(steps []step) (own []step, returns bool) {
	var calls []int // the steps that entered a function which has not returned
	for i, s := range steps {
		if i > 0 && s.leavesCallee(steps[i-1]) {
			if len(calls) == 0 {
				return steps[:i], true
			}
			calls = calls[:len(calls)-1]
		}
		if s.entersCallee() {
			calls = append(calls, i)
		}
	}
	if len(calls) > 0 {
		return steps[:calls[0]+1], false
	}
	return steps, false
}

// An ending is the last step of an escape, with what is needed to word it.
type ending struct {
	step
	previous  step
	inCallee  bool // in a call that was inlined into the subject's function
	qualifier qualifier
}

func (e ending) describe() string {
	container, contained := e.container()
	switch {
	case e.why == "return" || isResult(e.to):
		return returned
	case e.to == heap || e.entersCallee():
		return e.describeHeap()
	case container == funcLiteral && isTemporary(e.from):
		return "it is passed to a go or defer statement"
	case container == funcLiteral:
		return "it is captured by a closure"
	case container == variadicSlice || e.entersBox():
		return ""
	case contained:
		return e.storedIn(container, "")
	case e.bindsParameter():
		return ""
	default:
		// A named result, or a variable from outside a loop or closure.
		return e.storedIn(e.to, ", which outlives it")
	}
}

func (e ending) describeHeap() string {
	switch e.why {
	case "too large for stack":
		return tooLarge
	case "non-constant size": // before Go 1.25
		return "its size is not constant"
	case "send":
		return "it is sent on a channel"
	case "key of map put", "map literal key":
		return "it is used as a map key"
	case "map literal value":
		return "it is stored in a map"
	case "assign", "assign-pair", "assign-pair-func", "assign-pair-dot-type":
		return e.storedIn(e.target(), "")
	case "call parameter", "appendee slice", "appended slice...", "copied slice":
		return e.describeCall()
	case "spill":
		if e.expr == funcLiteral {
			return "it is run by a go statement, or deferred in a loop"
		}
	}
	return ""
}

func (e ending) describeCall() string {
	callee, args, ok := splitCall(e.expr)
	if !ok {
		return ""
	}
	storesInFirst := callee == "append" || callee == "copy"
	if storesInFirst && len(args) > 0 {
		return e.storedIn(args[0], "")
	}
	// Seen from outside, a package's functions need their qualifier, but its variables never do.
	local := e.qualifier.strip(callee, e.site)
	isOfVariable := strings.Contains(local, ".") && callee[0] != '('
	if !e.inCallee || isOfVariable {
		callee = local
	}
	callee = plainCallee(callee)
	if callee == "" {
		return ""
	}
	return "it is passed to " + callee
}

// printWrapper names the function of package fmt that was inlined here. The
// log names only the function that it calls in turn.
func (e ending) printWrapper() (string, bool) {
	if !e.inCallee || path.Base(path.Dir(e.site.innermost().file)) != "fmt" {
		return "", false
	}
	callee, _, _ := splitCall(e.expr)
	if callee == "fmt.errorf" {
		return "fmt.Errorf", true
	}
	suffix, ok := strings.CutPrefix(callee, "fmt.Fprint")
	return "fmt.Print" + suffix, ok
}

// target returns the left side that the subject is assigned to, or "".
func (e ending) target() string {
	targets, values := splitAssignment(e.expr)
	if len(targets) == 1 {
		return targets[0]
	}
	assigned := e.previous.expr
	if e.previous.final {
		assigned = e.from
	}
	i := slices.Index(values, assigned)
	if i < 0 || len(targets) != len(values) || slices.Contains(values[i+1:], assigned) {
		return ""
	}
	return targets[i]
}

// bindsParameter reports whether the step may be the assignment of arguments
// that stands for an inlined call. The source has no such variable here.
func (e ending) bindsParameter() bool {
	_, _, declares := cutOutside(e.expr, " := ")
	return e.why == "assign-pair" && declares
}

// storedIn returns "" if the source has no name for place.
func (e ending) storedIn(place, remark string) string {
	if place == "" || hasTemporary(place) {
		return ""
	}
	return "it is stored in " + plainExpr(e.qualifier.strip(place, e.site)) + remark
}
