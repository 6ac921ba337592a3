// Package oldnew runs each changed function and its earlier self on the same
// generated inputs, and reports where they behave differently.
package oldnew

import (
	"regexp"
	"time"
)

// Options tune a comparison. The zero value gives the defaults.
type Options struct {
	// Budget is about how long inputs are tried for on an idle machine, over all functions.
	Budget time.Duration
	// Unsafe selects, by [Function.Name] or by import path, a dot and that name, the
	// functions to run although they may reach files, the network or other processes.
	Unsafe *regexp.Regexp
}

// A Report says what became of each changed function.
type Report struct {
	Functions []Function `json:"functions"` // by package, file and line
}

// Count returns how many functions had an outcome.
func (r *Report) Count(outcome Outcome) (n int) {
	for _, f := range r.Functions {
		if f.Outcome == outcome {
			n++
		}
	}
	return n
}

// An Outcome is the verdict on one function.
type Outcome string

// The outcomes.
const (
	Same        Outcome = "same" // on the inputs that were tried
	Differs     Outcome = "differs"
	NotCompared Outcome = "not compared"
)

// A Function is one whose code changed, or that uses a changed constant,
// variable or type.
type Function struct {
	Package string `json:"package"` // import path
	Name    string `json:"name"`    // Parse, Version.String for a method, or "package x" where all of one went uncompared
	File    string `json:"file"`    // relative to the module root, with slashes
	Line    int    `json:"line"`
	// Path is the file's scratch path in the head tree.
	Path string `json:"-"`

	Outcome Outcome `json:"outcome"`
	// Inputs is how many inputs both versions ran, for Same.
	Inputs int `json:"inputs,omitempty"`
	// Through names the callers that were run in the function's place, if any.
	Through []string `json:"through,omitempty"`
	// Unreached lists, for Same, the changed lines that no input reached.
	Unreached []int `json:"unreached,omitempty"`
	// Reason says why, for NotCompared: "it can reach os.Open". With Same it is a caveat, or empty.
	Reason string `json:"reason,omitempty"`
	// NeedsUnsafe is whether [Options.Unsafe] would lift the reason.
	NeedsUnsafe bool `json:"needs_unsafe,omitempty"`
	// Difference is set for Differs.
	Difference *Difference `json:"difference,omitempty"`
}

// A Difference reads "for Input the old code gives Old, the new gives New".
type Difference struct {
	Input string `json:"input"` // the shrunk call on one line, as Go: Slug("ſ")
	Old   string `json:"old"`   // such as `nil`, `a panic: index out of range` or `dst = []byte("a") afterwards`
	New   string `json:"new"`
	// Test is a whole _test.go file for the function's package, which passes on the
	// old code and fails on the new.
	Test string `json:"test"`
}

func (d *Difference) String() string {
	return "for " + d.Input + " the old code gives " + d.Old + ", the new gives " + d.New
}
