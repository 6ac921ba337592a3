// Package racelog reads the reports of Go's race detector.
package racelog

import (
	"regexp"
	"strconv"
	"strings"
)

// A Race is two accesses to the same memory, of which at least one is a write.
type Race [2]Access

// An Access is what one goroutine did.
type Access struct {
	Write, Atomic bool
	// Stack is innermost first. It is empty where the detector had lost it.
	Stack []Frame
	// Started is the stack of the go statement, and empty for the main goroutine.
	Started []Frame
}

// A Frame is a call in a stack.
type Frame struct {
	Function string // "bytes.(*Buffer).Write"
	File     string // as the binary names it
	Line     int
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
			race[len(goroutines)] = Access{Atomic: m[1] != "", Write: strings.EqualFold(m[2], "write"), Stack: Frames(stack)}
			goroutines = append(goroutines, m[3])
		} else if m := p.started.FindStringSubmatch(heading); m != nil {
			for i, id := range goroutines {
				if id == m[1] {
					race[i].Started = Frames(stack)
				}
			}
		}
	}
	return race, len(goroutines) == len(race)
}

// Frames returns the frames in some text, in order. A frame is a line with a call
// and an indented one with its place, as in a race report or a panic's trace.
func Frames(text string) (frames []Frame) {
	previous := ""
	for line := range strings.Lines(text) {
		arguments := strings.LastIndexByte(previous, '(')
		if file, number, ok := parsePlace(line); ok && arguments > 0 && strings.HasSuffix(previous, ")") {
			frames = append(frames, Frame{previous[:arguments], file, number})
		}
		previous = strings.TrimSpace(line)
	}
	return frames
}

// parsePlace reads "\t/a/b.go:12 +0x1f". A path may hold spaces and colons.
func parsePlace(line string) (file string, number int, ok bool) {
	colon := strings.LastIndexByte(line, ':')
	if colon < 0 || line[0] != ' ' && line[0] != '\t' {
		return "", 0, false
	}
	digits, _, _ := strings.Cut(strings.TrimSpace(line[colon+1:]), " ")
	number, err := strconv.Atoi(digits)
	file = strings.TrimSpace(line[:colon])
	return file, number, err == nil && number > 0 && file != ""
}
