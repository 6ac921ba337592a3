package store

import (
	"maps"
	"slices"
)

// A fleet's level in a minute is the sum over the instances that were heard from
// in it. A range that cuts a minute misses some, and so does the minute that is
// still going on. For each of those a stand-in is counted: its latest profile of
// that minute, or if the minute is still going on, of the one before.

// A standIn is a profile that is counted in a minute of the range, but is not one
// of the range's profiles.
type standIn struct {
	id, start int64 // the profile's
	at        int64 // when it is counted
}

// standInReach is how far outside a range a stand-in can start.
const standInReach = 2 * minute

// findStandIns has the plan's scans visit those that a figure needs. A list of
// profiles needs none.
func (p *plan) findStandIns(now int64) error {
	addsWholeFleet := p.sample.Gauge && p.Mode != Mean && p.Profile == 0 && p.chosen == nil
	if !addsWholeFleet {
		return nil
	}
	p.standIns = map[int64][]standIn{}
	minutes := []int64{p.from - p.from%minute, p.to - p.to%minute, now - now%minute}
	slices.Sort(minutes)
	for _, start := range slices.Compact(minutes) {
		from, to, isOpen := max(p.from, start), min(p.to, start+minute), start == now-now%minute
		isSettled := to-from >= minute && !isOpen // neither cut by the range, nor still to be filled
		if from >= to || isSettled {
			continue
		}
		earliest := start
		if isOpen {
			earliest -= minute
		}
		if err := p.addStandIns(earliest, start+minute, from, to); err != nil {
			return err
		}
	}
	return nil
}

// addStandIns looks in [earliest, end) for the instances that are silent in [from, to).
func (p *plan) addStandIns(earliest, end, from, to int64) error {
	var streams []*stream
	// An instance stays the same one when it takes a new version.
	deployments := map[*stream]string{}
	err := p.eachStream(earliest, end, true, func(s *stream, labels map[string]string) {
		delete(labels, VersionLabel)
		streams, deployments[s] = append(streams, s), traits{Labels: labels}.encode()
	})
	if err != nil {
		return err
	}
	heard, latest := map[[2]string]bool{}, map[[2]string]part{}
	scan := scan{tx: p.tx, visit: func(part *part) error {
		sender := [2]string{deployments[part.stream], part.sender()}
		if part.start >= from && part.start < to {
			heard[sender] = true
		} else if part.start >= latest[sender].start {
			latest[sender] = *part
		}
		return nil
	}}
	if err := scan.run(streams, earliest, end); err != nil {
		return err
	}
	isFleet := slices.ContainsFunc(streams, func(s *stream) bool { return !s.InTurns })
	if len(heard) == 0 || !isFleet {
		return nil
	}
	maps.DeleteFunc(latest, func(sender [2]string, _ part) bool { return heard[sender] })
	for _, part := range latest {
		p.standIns[part.stream.id] = append(p.standIns[part.stream.id], standIn{part.id, part.start, from})
	}
	return nil
}

// visitStandIns has a scan visit those of some streams.
func (p *plan) visitStandIns(s scan, streams []*stream) error {
	byStart := map[int64][]*stream{} // of a minute
	byID := map[int64][]standIn{}
	for _, stream := range streams {
		for _, in := range p.standIns[stream.id] {
			start := in.start - in.start%minute
			if known := byStart[start]; len(known) == 0 || known[len(known)-1] != stream {
				byStart[start] = append(known, stream)
			}
			byID[in.id] = append(byID[in.id], in)
		}
	}
	visit := s.visit
	s.widest, s.ids = 0, map[int64]bool{}
	for id := range byID {
		s.ids[id] = true
	}
	s.visit = func(part *part) error {
		for _, in := range byID[part.id] {
			part.start, part.gaugeWeight, part.minutes = in.at, 1, minuteOf(in.at)
			part.profiles, part.seconds, part.work = 0, 0, 0
			if err := visit(part); err != nil {
				return err
			}
		}
		return nil
	}
	for start, streams := range byStart {
		if err := s.run(streams, start, start+minute); err != nil {
			return err
		}
	}
	return nil
}
