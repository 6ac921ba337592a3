package compiler

import (
	"slices"
	"strings"
)

// An escape is the compiler's account of how the address of one value reaches
// something that outlives it. In the log it reads:
//
//	make([]byte, n) escapes to heap
//	  flow: buf ← &{storage for make([]byte, n)}:
//	    from make([]byte, n) (spill)
//	    from buf := make([]byte, n) (assign)
//	  flow: {heap} ← buf:
//	    from c.data = buf (assign)
type escape struct {
	subject  string
	variable bool // subject is a variable, not an expression's result
	site     site
	steps    []step // never empty
}

// A step is one "from" line, with the two ends of its flow.
type step struct {
	expr, why string
	site      site
	from, to  string
	final     bool // the last step of its flow
}

const heap = "{heap}"

// parseEscape reports false unless e explains an escape.
func parseEscape(e entry) (escape, bool) {
	subject, ok := strings.CutSuffix(e.message, " escapes to heap")
	isEscape := e.code == "escape" || e.code == "escapes"
	if !ok || !isEscape {
		return escape{}, false
	}
	steps := parseSteps(e.details)
	if len(steps) == 0 {
		return escape{}, false
	}
	return escape{subject: subject, variable: steps[0].from == subject, site: e.site, steps: steps}, true
}

func parseSteps(details []detail) []step {
	var steps []step
	var from, to string
	for i, d := range details {
		final := i+1 == len(details) || strings.HasPrefix(details[i+1].text, "flow: ")
		if flow, ok := strings.CutPrefix(d.text, "flow: "); ok {
			from, to = parseFlow(flow)
			if final && len(steps) > 0 {
				steps[len(steps)-1].to = to // A flow with no steps only passes the last one on.
			}
			continue
		}
		expr, why := parseFrom(d.text)
		steps = append(steps, step{expr: expr, why: why, site: d.site, from: from, to: to, final: final})
	}
	return steps
}

func parseFlow(flow string) (from, to string) {
	to, from, ok := cutOutside(flow, " ← ")
	if !ok {
		to, from, _ = cutOutside(flow, " = ") // before Go 1.25
	}
	return strings.TrimLeft(strings.TrimSuffix(from, ":"), "&*"), to
}

func parseFrom(text string) (expr, why string) {
	text = strings.TrimSuffix(strings.TrimPrefix(text, "from "), ")")
	open := strings.LastIndex(text, " (")
	if open < 0 {
		return text, ""
	}
	return text[:open], text[open+len(" ("):]
}

// container returns the expression whose memory s flows into, if it does.
func (s step) container() (expr string, ok bool) {
	expr, ok = strings.CutPrefix(s.to, "{storage for ")
	return strings.TrimSuffix(expr, "}"), ok
}

// entersBox reports whether s ends in the copy that an interface holds.
func (s step) entersBox() bool {
	_, ok := s.container()
	return ok && s.final && s.why == "interface-converted"
}

// entersCallee reports whether s ends in a parameter of the called function.
// For most calls the flow skips the callee, and goes to the heap or the result.
func (s step) entersCallee() bool {
	return s.why == "call parameter" && s.final && isName(s.to)
}

// leavesCallee reports whether s takes its value from a function's result.
func (s step) leavesCallee(previous step) bool {
	if !previous.final {
		return false
	}
	if previous.why == "return" {
		return true
	}
	// A named result is the only variable that a statement reads without naming it.
	statement := s.why == "return" || strings.HasPrefix(s.why, "assign")
	return statement && isName(s.from) && !slices.Contains(dottedName().FindAllString(s.expr, -1), s.from)
}
