package explain

// This file words what the rules offer and refuse, for a reader who has no patch to look at.

import (
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/rewrite/rules"
)

// withoutPatch has remedies for the rules whose titles lean on the patch, as by naming
// what it declares.
var withoutPatch = map[string]string{
	"caller-allocates": "make the object in a wrapper that inlines, so that a caller that does not keep it has it on its stack",
	"char-table":       "work the test out once for each character, in a table, and look it up there",
	"constant-switch":  "its entries never change, so find them with a switch",
	"drop-conversion":  "use the form of the call that takes the string or the bytes as they are",
	"reuse-interface":  "pass on the interface that the value came from, which is boxed already",
}

// countsPlaces matches a title about "1 write" or "2 binary.Write calls".
var countsPlaces = lazy.Regexp(`(^| )(1 [a-z]+|\d+ ([\w.]+ )?[a-z]+s)\b`)

// remedyOf words a site's first candidate. Its title names the code, unless it only
// counts places, and then the rule's summary says more about this one.
func remedyOf(site *rules.Site) string {
	candidate := site.Candidates[0]
	remedy, isReworded := withoutPatch[site.Rule.Name]
	switch {
	case isReworded:
	case countsPlaces().MatchString(candidate.Title):
		remedy = site.Rule.Summary
	default:
		remedy = candidate.Title
	}
	// A profile does not show which inputs a call gets.
	if site.Rule.Name == "guard-call" || site.Rule.Name == "guard-search" {
		remedy += ", if that case is common"
	}
	if candidate.Assumes != "" {
		remedy += ", assuming that " + candidate.Assumes
	}
	return remedy
}

// refusalOf does not call a rule unsafe that only wants a newer Go.
func refusalOf(site *rules.Site) string {
	if version, ok := strings.CutPrefix(site.Refusal, "it needs go "); ok {
		return site.Rule.Name + " would need go " + version
	}
	return site.Rule.Name + " is not safe here: " + site.Refusal
}
