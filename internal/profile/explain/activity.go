package explain

import (
	"go/token"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/profile/advice"
	"github.com/whet/whet/internal/profile/prof"
)

// An activity is what a line was doing in a sample, in words. In cause, "{f}"
// has been replaced by the function that it called, and "{n}" stands for how
// many times an operation it allocated.
type activity struct {
	work   advice.Work
	cause  string
	remedy string // "" unless the cause alone says what to do
	callee string // as an [advice.Symptom]'s
}

func working(work advice.Work, cause string) activity { return activity{work: work, cause: cause} }

func (act activity) remedied(remedy string) activity {
	act.remedy = remedy
	return act
}

// classify names the activity of the frames beneath a user's line, leaf first.
func classify(beneath []prof.Frame) activity {
	if len(beneath) == 0 {
		return computingActivity
	}
	called := beneath[len(beneath)-1].Call().Origin()
	found := working(advice.Other, "calls {f}")
	for _, p := range patterns {
		if p.fits(called, beneath) {
			found = p.activity
			break
		}
	}
	name := symbol.AsCalled(called)
	if _, cName, ok := strings.Cut(name, "._Cfunc_"); ok {
		name = "C." + cName
	}
	if stream := streamBeneath(called, beneath); stream != "" && found.isInCallee() {
		// It has no callee, since no change to the call would cut this.
		return working(advice.Other, "the cost is in "+stream+", beneath "+name)
	}
	found.cause = strings.ReplaceAll(found.cause, "{f}", name)
	if isWrittenCall(called) {
		found.callee = name[strings.LastIndexByte(name, '.')+1:]
	}
	return found
}

// isPlainCall reports whether nothing is known of an activity but what it calls.
func (act activity) isPlainCall() bool {
	return act.callee != "" && strings.HasPrefix(act.cause, "calls ") && strings.HasSuffix(act.cause, act.callee)
}

// isInCallee reports whether an activity is put down to the called function as a whole.
func (act activity) isInCallee() bool {
	return act.work == advice.Coding || act.work == advice.Other && !strings.HasPrefix(act.cause, "waits")
}

// isWrittenCall tells a call in the source from one that the compiler makes.
func isWrittenCall(called string) bool {
	name, inRuntime := strings.CutPrefix(called, "runtime.")
	if inRuntime {
		return token.IsExported(strings.TrimPrefix(name, "(*"))
	}
	return strings.Contains(called, ".") && !hasAnyPrefix(called, "type:", "internal/")
}

// streamBeneath names the reader or writer of another package in which a call's sample
// lies, such as a gzip writer under an encoder. Plain buffers count as part of the call.
func streamBeneath(called string, beneath []prof.Frame) string {
	for _, frame := range slices.Backward(beneath) {
		if !strings.HasSuffix(frame.Function, ".Write") && !strings.HasSuffix(frame.Function, ".Read") {
			continue
		}
		pkg := symbol.Package(frame.Function)
		isPartOfCall := pkg == symbol.Package(called) || strings.Contains(pkg, "internal/") ||
			slices.Contains([]string{"bufio", "bytes", "fmt", "io", "strings"}, pkg)
		if !isPartOfCall {
			return symbol.AsCalled(frame.Function)
		}
	}
	return ""
}

func classifyCall(function string) activity { return classify([]prof.Frame{{Function: function}}) }

// whenStartingUp rewords an activity that a package's initialisation does, and so only once.
func whenStartingUp(act activity, stack []prof.Frame) activity {
	isInitialising := func(f prof.Frame) bool { return strings.HasPrefix(f.Function, "runtime.doInit") }
	if strings.Contains(act.cause, eachCall) && slices.ContainsFunc(stack, isInitialising) {
		act.cause = strings.Replace(act.cause, eachCall, " at start-up", 1)
		act.remedy = "if some runs have no use for it, leave it until the first use, with sync.OnceValue"
		act.work, act.callee = advice.Other, "" // nothing else that mends loading applies
	}
	return act
}

const eachCall = " on each call"
