package explain

import (
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/profile/prof"
)

// An activity is what a line was doing in a sample, in words. In cause, "{f}"
// has been replaced by the function that it called, and "{n}" stands for how
// many times an operation it allocated.
type activity struct {
	kind          kind
	cause, advice string
}

// A kind marks the activities that other evidence can say more about.
type kind int

const (
	other      kind = iota
	computing       // in the line's own instructions
	allocating      // a variable, new or make
	boxing
	growing // a slice
	locking
	signalling  // by a channel
	buffering   // making or growing a library's buffer
	loading     // a file, a template or the like
	calculating // in package math
	spawning    // goroutines
	coding      // JSON
	comparing
	copying
)

// classify names the activity of the frames beneath a user's line, leaf first.
func classify(beneath []prof.Frame) activity {
	if len(beneath) == 0 {
		return computingActivity
	}
	called := beneath[len(beneath)-1].Call().Origin()
	found := activity{other, "calls {f}", adviseFewer}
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
	found.cause = strings.ReplaceAll(found.cause, "{f}", name)
	return found
}

func classifyCall(function string) activity { return classify([]prof.Frame{{Function: function}}) }

// whenStartingUp rewords an activity that a package's initialisation does, and so only once.
func whenStartingUp(act activity, stack []prof.Frame) activity {
	isInitialising := func(f prof.Frame) bool { return strings.HasPrefix(f.Function, "runtime.doInit") }
	if strings.Contains(act.cause, eachCall) && slices.ContainsFunc(stack, isInitialising) {
		act.cause = strings.Replace(act.cause, eachCall, " at start-up", 1)
		act.advice = "if some runs have no use for it, leave it until the first use, with sync.OnceValue"
	}
	return act
}

const eachCall = " on each call"
