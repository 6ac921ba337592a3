// Package rules finds places where a safe rewrite may make code faster.
//
// A rule never judges a gain. It offers rewrites that keep behaviour, and the
// caller measures them. [Find] runs every rule on each function of a package, and
// returns a [Site] for each match: its candidates, or the reason for none.
//
// # Files
//
// A file named rule_NAME.go holds one rule, where NAME is the rule's name without
// its hyphens. A long rule goes on in files named rule_NAME_PART.go. Nothing outside
// a rule's files uses what they declare. Every other file is shared:
//
//	finder.go                 runs the rules, function by function
//	rules.go, sites.go        Rule, Site and the list; offer, refuse and the common refusals
//	scaling.go                which candidates win at any size
//	parts.go                  c.at, for edits to other functions and files
//	change.go                 edits: replace, above, remove and the like
//	dependencies.go           what new code needs: c.pkg for an import, c.helper for a function
//	naming.go                 c.local, for a name that is free
//	batch.go, calledits.go    one site for the small edits of a function, or of a block
//	purework.go               what the rules that move or skip pure work share
//	callers.go                the calls of a function whose type is to change
//	substitution.go           a callee's expression, in the terms of a call
//	guards.go                 c.guardWith, for a cheap test before a call; variables that keep their value
//	operands.go, types.go     small questions that package facts does not answer
//
// The rest serve a family of rules, and each opens with what it is for.
//
// # Adding a rule
//
// Take a rule "index-byte" that turns strings.Index(s, "/") into strings.IndexByte(s, '/').
// Run the commands from the repository's root.
//
// 1. Write rule_indexbyte.go. Open it with the rule's name and the shapes that it
// matches. Then match a shape, check that the rewrite is safe, and build the edits:
//
//	package rules
//
//	// index-byte searches for a byte in place of a string of one:
//	//
//	//	strings.Index(s, "/")    strings.IndexByte(s, '/')
//
//	import (
//		"fmt"
//		"go/ast"
//
//		"github.com/whet/whet/internal/gocode/facts"
//	)
//
//	var indexByte = newRule("index-byte", "search for a byte, not a string", findByteSearches,
//		winsAtAnySize())
//
//	func findByteSearches(fn *facts.Func) []finding {
//		b := batch{fn: fn}
//		for call := range facts.All[*ast.CallExpr](fn.Body) {
//			if fn.Call(call, "strings.Index") == nil {
//				continue
//			}
//			switch text, _ := fn.String(call.Args[1]); {
//			case len(text) != 1 || !isASCII(text): // not the shape
//			case !fn.Portable(call.Args[1]):
//				b.refuse(call, becauseBuilds)
//			default:
//				b.add(call, func(c *change) {
//					c.replace(call.Fun, c.pkg("strings")+".IndexByte")
//					c.replace(call.Args[1], fmt.Sprintf("%q", text[0]))
//				})
//			}
//		}
//		return b.findings("search for a byte in %s", "call")
//	}
//
// A rewrite must be safe for every input and in every build; docs/rules.md says what
// that covers, and the comment of package facts says which question to ask. The new
// code must not match the rule again. For a site at each match, return offer and
// refuse in place of a batch, as rule_sliceinsert.go does.
//
// The last argument of newRule decides whether a test's tiny input is evidence enough. If
// a larger input can make the new code the dearer, give mayLose("on such inputs"). If that
// holds for only some candidates, add except("for these"), and call winsIf on each change.
// Measure the old and the new code on large and sparse inputs before you say that it wins.
//
// A site's share counts the user's functions that its lines call. If the rule saves nothing of
// those, as when it passes an argument by its address, add .shallow().
//
// 2. In rules.go, add the variable to [All]. If the new code may import a package
// that [Imports] lacks, add that too.
//
// 3. Write doc/index-byte.md, which `whet rules` shows. It starts with a ```diff
// block, goes on with the preconditions, and ends with a paragraph that starts with
// "Memory: ". That is "Memory: it adds no allocation." or else states a bound.
//
// 4. Write the fixtures, in package fixture: testdata/index-byte/shapes.go with each
// shape, and refused.go with a case for each precondition. Mark the first line of each
// site with a part of its title or refusal, and with "assumes"
// if its first candidate is in the second tier. The tests call each exported function, old
// against new, on random arguments:
//
//	func Slash(s string) int {
//		return strings.Index(s, "/") // want "search for a byte"
//	}
//
// 5. Write the golden files and the manual, read what they gained, and run the tests.
// A new rule may also change the golden files under testdata/programs.
//
//	go test ./internal/rewrite/rules -run Fixtures -fixtures 'index-byte|programs' -update
//	go generate ./internal/rewrite/rules
//	go test ./internal/rewrite/rules/...
//
// To see the rule's diffs on real code, and check that they compile:
//
//	go test ./internal/rewrite/rules -run RealCodeType -v -sweep 'net/... go/...'
package rules
