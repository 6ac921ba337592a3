package rules

//go:generate go run ./manual ../../../docs/rules.md

import (
	"embed"
	"fmt"

	"github.com/whet/whet/internal/gocode/facts"
)

// A Rule is one kind of rewrite.
type Rule struct {
	Name    string `json:"name"`    // as users see it: "hoist-regexp"
	Summary string `json:"summary"` // what to do, in a few imperative words
	Doc     string `json:"doc"`     // an example and the preconditions, in Markdown, from doc/NAME.md

	Scaling Scaling `json:"scaling"`
	// IsShallow says that it saves nothing of the user's functions that a site's lines call.
	IsShallow bool `json:"-"`

	find func(*facts.Func) []finding
}

//go:embed doc/*.md
var docs embed.FS

func docFile(rule string) string { return "doc/" + rule + ".md" }

func newRule(name, summary string, find func(*facts.Func) []finding, scaling Scaling) *Rule {
	doc, _ := docs.ReadFile(docFile(name)) // a test holds that each rule has one
	return &Rule{Name: name, Summary: summary, Doc: string(doc), Scaling: scaling, find: find}
}

// shallow marks a rule that only makes calls, copies or allocations on its own lines cheaper.
func (r *Rule) shallow() *Rule {
	r.IsShallow = true
	return r
}

// A Site is a place in a file that has the shape that a rule looks for.
type Site struct {
	Rule     *Rule
	File     string // absolute
	Function string // the enclosing declaration: "Parse", "Tree.Search"
	Line     int    // where a reader should look
	Lines    []int  // the lines of File whose cost the rewrite would cut
	// Elsewhere has such lines in the package's other files, by absolute path.
	Elsewhere map[string][]int
	// Costly has the statements and expressions that those lines are the lines of.
	Costly []Span

	// WordsFailure says that the site only builds the message of a panic or an error.
	WordsFailure bool

	// Key names the site within its package. It stays the same while other
	// sites are rewritten, wherever that moves the lines.
	Key string

	// Candidates are alternatives: at most one can be applied. There are none
	// when a precondition fails, and then Refusal says which, in plain words.
	Candidates []Candidate
	Refusal    string
}

// A Span is a piece of source, by its offsets in a file whose path is absolute.
type Span struct {
	File       string
	Start, End int
}

// A Candidate is one way to rewrite a site.
type Candidate struct {
	Title string // "compile `^\w*$` once, as colorRE"
	// Shared says that calls would share a new package variable.
	Shared bool
	// MayLose is "" if the candidate wins at any size, and otherwise its rule's [Scaling.MayLose].
	MayLose string
	// Assumes is "" for a safe candidate. Otherwise it is the one thing that must hold of the
	// program and that whet cannot show, and it reads on from "it assumes that".
	Assumes string
	// AlsoEdits has the declarations that it changes beside the site's own.
	AlsoEdits []Declaration

	// Apply returns the whole of each file that it edits, by absolute path: rewritten and
	// formatted, with its imports put right.
	Apply func() (map[string][]byte, error)
}

// A Declaration is a function, variable or type at the top level of a file.
type Declaration struct {
	File string // absolute
	Name string // "Parse", "Tree.Search"
}

// All returns the rules. Where two fit one line, the one that tends to gain more
// comes first.
func All() []*Rule {
	return []*Rule{
		literalRegexp, hoistRegexp, loopRegexp, binaryRead, splitNonEmpty, reuseCall, splitSeq,
		stringBuilder, sprintfConcat, joinBuilder, sliceCapacity, mapSize,
		fprintfWrite, splitWrite, strconvAppend, formatInto, dropConversion, bufferGrow, writeChar,
		constantSwitch, // a switch is faster to search than the table that hoistLiteral would keep
		hoistLiteral, deepEqual, sliceInsert, sortSlice, fillLoop, copyLoop, rangeValue, rangeIndex,
		hoistReplacer, binaryWrite, binarySize, lengthOnly, splitCut, equalFold, firstRune, rangeRunes,
		smallBigInt, indexAny, bufferedRead, signedShift,

		// Repairs of escapes.
		lateEscape, directCase, reuseInterface, callerAllocates, stackSlice,
		coldClone, returnBytes, constantBox, shareLiteral,

		// Guards, with the old code behind them.
		guardFormat, guardCall, formatMethod,

		// Pure work, moved or dropped.
		skipCall, sinkValue, hoistCall, compareParts, reuseLookup, cheapFirst,

		// Tables, and readers over bytes in memory.
		classRegexp, guardSearch, // a guard is for the patterns that need their Regexp
		memoryReader, charTable, copyRuns, trimSet,

		// Calling conventions.
		queueHead, pointerReceiver, inlineCompare, pointerParameter, localPointer, openDefer, declareFunction,

		// Fewer small allocations.
		allocateTogether, appendTwin, stackBuilder, firstGrowth,

		// Those that need an assumption.
		typeCache, channelQueue, bufferPool, fieldGrowth, constantWrite, assumedCapacity,
	}
}

// Named returns the rule that users know by a name.
func Named(name string) (*Rule, error) {
	for _, rule := range All() {
		if rule.Name == name {
			return rule, nil
		}
	}
	return nil, fmt.Errorf("there is no rule %q; `whet rules` lists them", name)
}

// Imports lists the standard packages that a rewrite may start to import.
func Imports() []string {
	return []string{
		"bufio", "bytes", "cmp", "encoding/binary", "encoding/hex", "io", "maps", "math", "math/big",
		"reflect", "regexp", "slices", "strconv", "strings", "sync", "time", "unicode", "unicode/utf8",
	}
}
