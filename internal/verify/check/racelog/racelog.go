// Package racelog reads the reports of Go's race detector.
package racelog

import (
	"regexp"
	"strings"

	"github.com/whet/whet/internal/gocode/symbol"
)

// A Race is two accesses to the same memory, of which at least one is a write.
type Race [2]Access

// An Access is what one goroutine did.
type Access struct {
	Write, Atomic bool
	// Stack is innermost first. It is empty where the detector had lost it.
	Stack []symbol.Frame
	// Started is the stack of the go statement, and empty for the main goroutine.
	Started []symbol.Frame
}

// Parse returns the races in a log, in order. It passes over other text, and a
// report that is cut off before its second access.
func Parse(log string) (races []Race) {
	reports := strings.Split(strings.ReplaceAll(log, "\r\n", "\n"), "WARNING: DATA RACE\n")[1:]
	if len(reports) == 0 {
		return nil
	}
	p := parser{
		access:  regexp.MustCompile(`(?i)^(?:previous )?(atomic )?(read|write) at 0x[0-9a-f]+ by (?:goroutine (\d+)|main goroutine):$`),
		started: regexp.MustCompile(`^Goroutine (\d+) \(\w+\) created at:$`),
	}
	for _, report := range reports {
		report, _, _ = strings.Cut(report, "\n==================")
		if race, ok := p.parse(report); ok {
			races = append(races, race)
		}
	}
	return races
}

// A parser matches the headings of a report's paragraphs.
type parser struct{ access, started *regexp.Regexp }

func (p parser) parse(report string) (race Race, ok bool) {
	var goroutines []string
	for paragraph := range strings.SplitSeq(report, "\n\n") {
		heading, stack, _ := strings.Cut(paragraph, "\n")
		if m := p.access.FindStringSubmatch(heading); m != nil && len(goroutines) < len(race) {
			isAtomic, isWrite := m[1] != "", strings.EqualFold(m[2], "write")
			race[len(goroutines)] = Access{Atomic: isAtomic, Write: isWrite, Stack: symbol.ParseFrames(stack)}
			goroutines = append(goroutines, m[3])
		} else if m := p.started.FindStringSubmatch(heading); m != nil {
			for i, id := range goroutines {
				if id == m[1] {
					race[i].Started = symbol.ParseFrames(stack)
				}
			}
		}
	}
	return race, len(goroutines) == len(race)
}
