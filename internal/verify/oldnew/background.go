package oldnew

// This file finds work that the old code did before it returned, and the new code does after.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// splitTurns are enough to tell what every call does from what only the first does.
	splitTurns = 16
	// Work counts as moved if it is a part in movedPart of the old call's or more, and for each call
	// at least movedStatements or movedTime. Workers that the call waited for do less as they end.
	movedPart       = 4
	movedStatements = 8
	movedTime       = 20 * time.Microsecond
	// A statement belongs to a call if it runs this often for each.
	inMostCalls = 0.5
)

// An amount is work for each call: before it returned, and after.
type amount struct{ during, late float64 }

// moved returns the work that left the call and turned up after it.
func moved(before, after amount) float64 {
	return max(min(before.during-after.during, after.late-before.late), 0)
}

// A split is the work of one version's calls.
type split struct {
	statements, time amount
	byText           map[string]amount // of each statement, by its first line
	places           map[string]string // where each of those ran late
}

// hasMoved goes by three signs. A statement that has moved, which it returns, is proof however
// small it is. The totals show work that was rewritten as it moved, and the time that of a library.
func hasMoved(before, after split, isTimed bool) (statement string, ok bool) {
	most := 0.0
	for _, text := range slices.Sorted(maps.Keys(after.byText)) {
		n := moved(before.byText[text], after.byText[text])
		if n >= inMostCalls && n > most && doesWork(text) {
			statement, most = text, n
		}
	}
	statements, time := moved(before.statements, after.statements), moved(before.time, after.time)
	byStatements := statements >= movedStatements && movedPart*statements >= before.statements.during
	byTime := isTimed && time >= float64(movedTime) && movedPart*time >= before.time.during
	return statement, statement != "" || byStatements || byTime
}

// doesWork reports whether a statement is more than the frame that any goroutine has.
func doesWork(text string) bool {
	for _, frame := range []string{"return", "defer ", "for ", "if ", "select ", "var ", "break", "continue", "close("} {
		if strings.HasPrefix(text, frame) {
			return false
		}
	}
	return !strings.HasSuffix(text, "ock()") && !strings.HasSuffix(text, ".Done()")
}

// findBackground tries each program by itself. If the change sets timers, it then tries all
// together, and waits for those.
func (s *soaker) findBackground(ctx context.Context, cover []probe.Program) error {
	sessions := [2]*soakSession{{soaker: s, side: oldSide}, {soaker: s, side: newSide}}
	defer sessions[oldSide].stop()
	defer sessions[newSide].stop()
	var stints []probe.Stint
	all := probe.Soak{Split: true}
	for _, program := range cover {
		step := s.plan.UpToCall(program)
		all.Steps = append(all.Steps, step)
		stints = append(stints, probe.Stint{Soak: &probe.Soak{Steps: []probe.Step{step}, Split: true}, Stages: []int{splitTurns}, Budget: screenStageTime})
	}
	if s.addsTimer() {
		stints = append(stints, probe.Stint{Soak: &all, Stages: []int{len(cover)}, Budget: risingTime, Linger: lingering})
	}
	for _, stint := range stints {
		message, err := s.compareSplits(ctx, sessions, stint)
		if message != "" && err == nil { // it must show twice, as time is among the signs
			message, err = s.compareSplits(ctx, sessions, stint)
		}
		if err != nil && !errors.Is(err, errEnded) {
			return err
		}
		if message != "" {
			s.report(Background, message, "wait for that work before returning: moving it saves no processor time")
			return nil
		}
	}
	if s.unawaited.Message != "" {
		s.found = append(s.found, s.unawaited)
	}
	return nil
}

// compareSplits describes the work that has moved in a stint, if any has.
func (s *soaker) compareSplits(ctx context.Context, sessions [2]*soakSession, stint probe.Stint) (message string, err error) {
	var splits [2]split
	for _, side := range []int{newSide, oldSide} {
		tally, err := sessions[side].run(ctx, stint)
		if err != nil {
			return "", err
		}
		splits[side] = s.splitOf(side, tally)
		if side == newSide && splits[side].statements.late == 0 && splits[side].time.late < float64(movedTime) {
			return "", nil
		}
	}
	before, after := splits[oldSide], splits[newSide]
	statement, ok := hasMoved(before, after, s.procs == 1)
	if !ok {
		s.noteUnawaited(before, after, *stint.Soak)
		return "", nil
	}
	telling := *stint.Soak // the smallest of many inputs may give no work
	telling.Steps = telling.Steps[len(telling.Steps)/2:]
	message = fmt.Sprintf("%s returns before its work is done: after %s, ", s.decl.Name, s.example(telling))
	switch {
	case statement != "":
		return message + fmt.Sprintf("`%s` runs at %s, which the old code ran before it returned", statement, after.places[statement]), nil
	case after.statements.late >= movedStatements:
		return message + fmt.Sprintf("%.0f statements run, where the old code ran %.0f before it returned", after.statements.late, before.statements.during), nil
	}
	return message + fmt.Sprintf("%s of processor time is used, where the old code used %s before it returned",
		unit.Duration(after.time.late), unit.Duration(before.time.during)), nil
}

// noteUnawaited keeps a doubt about work that now follows each call, and that may have been
// rewritten as it moved. No benchmark of the call pays for it.
func (s *soaker) noteUnawaited(before, after split, soak probe.Soak) {
	if s.unawaited.Message != "" || before.statements.late >= inMostCalls || !slices.ContainsFunc(s.added, isDeferred) {
		return
	}
	for _, text := range slices.Sorted(maps.Keys(after.byText)) {
		if n := after.byText[text]; n.late >= inMostCalls && n.during < inMostCalls && doesWork(text) {
			message := fmt.Sprintf("%s now leaves work that it does not wait for, and that no benchmark of it counts: `%s` at %s runs after %s has returned",
				s.decl.Name, text, after.places[text], s.example(soak))
			doubt := Footprint{Kind: Unmeasured, Message: message, Remedy: "wait for that work before returning, or waive `background`"}
			s.unawaited = measured{Footprint: doubt, holder: after.places[text]}
			return
		}
	}
}

func (s *soaker) splitOf(side int, tally *probe.Tally) split {
	census := tally.Censuses[0]
	turns := float64(census.Turns)
	result := split{
		time:   amount{float64(census.Work) / turns, float64(census.LateWork) / turns},
		byText: map[string]amount{}, places: map[string]string{},
	}
	for i, site := range s.sites[side] {
		during, late := float64(tally.Counts[i])/turns, float64(tally.LateCounts[i])/turns
		if during+late == 0 || site.Kind != code.Statement {
			continue
		}
		d := s.pair.Versions()[side].Decl(site.Function)
		text := d.Source(site.Line)
		result.statements = amount{result.statements.during + during, result.statements.late + late}
		result.byText[text] = amount{result.byText[text].during + during, result.byText[text].late + late}
		if late > 0 {
			result.places[text] = s.lineOf(d.Position().Filename, site.Line)
		}
	}
	return result
}
