package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/rewrite/fix"
	"github.com/whet/whet/internal/rewrite/rules"
)

// chooseRules reads --rule and --skip.
func chooseRules(only, skip []string) ([]*rules.Rule, error) {
	if err := errors.Join(checkRuleNames("rule", only), checkRuleNames("skip", skip)); err != nil {
		return nil, err
	}
	chosen := slices.DeleteFunc(rules.All(), func(r *rules.Rule) bool {
		isWanted := len(only) == 0 || slices.Contains(only, r.Name)
		return !isWanted || slices.Contains(skip, r.Name)
	})
	if len(chosen) == 0 {
		return nil, errors.New("--skip leaves no rule to try; take a name out of it")
	}
	return chosen, nil
}

var place = lazy.Regexp(`\.go:\d+$`)

// checkAssumptions takes the names that --assume gives.
func checkAssumptions(names []string) error {
	for _, name := range names {
		switch {
		case name == fix.AssumeAll, place().MatchString(name):
		case strings.Contains(name, ".go"):
			return fmt.Errorf("--assume %s: give the file and the line as the report does, such as parse.go:12", name)
		default:
			if err := checkRuleNames("assume", []string{name}); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkRuleNames(flag string, names []string) error {
	for _, name := range names {
		_, err := rules.Named(name)
		switch near := rulesNear(name); {
		case err == nil:
		case flag == "skip" && strings.Contains(name, "Benchmark"):
			return fmt.Errorf("--skip: %w\nto leave out a benchmark, use --skip-bench", err)
		case len(near) > 0:
			return fmt.Errorf("--%s: %w\ndid you mean %s?", flag, err, strings.Join(near, " or "))
		default:
			return fmt.Errorf("--%s: %w", flag, err)
		}
	}
	return nil
}

// rulesNear returns the rules that a name is a slip for, or else those that hold
// one of its words.
func rulesNear(name string) []string {
	const slips, shortestWord = 2, 3
	name = strings.ToLower(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_ ", r) })
	var mistyped, related []string
	for _, rule := range rules.All() {
		isInName := func(word string) bool { return len(word) >= shortestWord && strings.Contains(rule.Name, word) }
		switch {
		case unit.EditDistance(name, rule.Name) <= slips:
			mistyped = append(mistyped, rule.Name)
		case slices.ContainsFunc(words, isInName):
			related = append(related, rule.Name)
		}
	}
	if len(mistyped) > 0 {
		return mistyped
	}
	return related
}
