package prof

import (
	"fmt"
	"slices"
)

// marks say which of a query's patterns match a frame, or some frame of a stack.
type marks uint8

const (
	focused marks = 1 << iota
	ignored
	hidden
	shown
	started // by show-from, at a frame that is visible
	visible // neither hidden nor left out by show
)

// A filter is the compiled form of a query's patterns and label tests.
type filter struct {
	patterns             []markedPattern
	given                marks // of the patterns
	labels, ignoreLabels []*labelTest
}

type markedPattern struct {
	*Pattern
	param string
	mark  marks
}

func newFilter(q Query) (f filter, err error) {
	for _, p := range []struct {
		param, text string
		mark        marks
	}{{"focus", q.Focus, focused}, {"ignore", q.Ignore, ignored}, {"hide", q.Hide, hidden}, {"show", q.Show, shown}, {"show-from", q.ShowFrom, started}} {
		if p.text == "" {
			continue
		}
		pattern, err := NewPattern(p.text)
		if err != nil {
			return f, fmt.Errorf("%s: %w", p.param, err)
		}
		f.patterns, f.given = append(f.patterns, markedPattern{pattern, p.param, p.mark}), f.given|p.mark
	}
	if f.labels, err = newLabelTests("label", q.Labels); err != nil {
		return f, err
	}
	f.ignoreLabels, err = newLabelTests("ignore-label", q.IgnoreLabels)
	return f, err
}

func newLabelTests(param string, texts []string) (tests []*labelTest, err error) {
	for _, text := range texts {
		if text == "" {
			continue
		}
		test, err := newLabelTest(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", param, err)
		}
		tests = append(tests, test)
	}
	return tests, nil
}

// A sieve is a filter applied to a profile.
type sieve struct {
	*Profile
	lineMarks                 []marks // nil if the filter has no patterns
	locationMarks, stackMarks []marks // the unions of their lines'
	needed                    marks   // by a stack that is kept
	labelsPass                []bool  // for each list
	matched                   marks   // by some frame
}

func (f *filter) apply(p *Profile) sieve {
	s := sieve{Profile: p, labelsPass: make([]bool, len(p.labels.ends))}
	for id := range s.labelsPass {
		labels := p.labels.at(listID(id))
		holds := func(t *labelTest) bool { return t.holds(labels, p.strings) }
		fails := func(t *labelTest) bool { return !holds(t) }
		s.labelsPass[id] = !slices.ContainsFunc(f.labels, fails) && !slices.ContainsFunc(f.ignoreLabels, holds)
	}
	if f.given == 0 {
		return s
	}
	s.needed = focused | started | visible
	s.markLines(f)
	s.stackMarks = make([]marks, len(p.stacks))
	s.stackMarks[0] = (focused | started) &^ f.given
	for id := 1; id < len(p.stacks); id++ {
		s.stackMarks[id] = s.stackMarks[p.stacks[id].caller] | s.locationMarks[p.stacks[id].leaf]
	}
	return s
}

func (s *sieve) markLines(f *filter) {
	byString := make([]marks, len(s.strings))
	for id := 1; id < len(s.strings); id++ {
		for _, p := range f.patterns {
			if p.Match(s.strings[id]) {
				byString[id] |= p.mark
			}
		}
	}
	s.lineMarks = make([]marks, len(s.lines))
	s.locationMarks = make([]marks, len(s.locations))
	for id, loc := range s.locations {
		for l := loc.first; l < loc.end; l++ {
			fn := s.functions[s.lines[l].function]
			m := byString[fn.name] | byString[fn.file] | byString[s.mappings[loc.mapping].file]
			s.matched |= m
			if m&hidden == 0 && m&shown == f.given&shown {
				m |= visible
			} else {
				m &^= started
			}
			s.lineMarks[l] = m
			s.locationMarks[id] |= m
		}
	}
}

// keeps reports whether a sample passes the filter.
func (s *sieve) keeps(sample sample) bool {
	return s.labelsPass[sample.labels] && (s.stackMarks == nil || s.stackMarks[sample.stack]&(s.needed|ignored) == s.needed)
}

// appendVisible appends what the filter leaves of the lines of a stack's last
// call, outermost first.
func (s *sieve) appendVisible(lines []lineID, id stackID) []lineID {
	call := s.stacks[id]
	loc := &s.locations[call.leaf]
	if s.lineMarks == nil {
		for l := loc.end; l > loc.first; l-- {
			lines = append(lines, l-1)
		}
		return lines
	}
	seen := s.stackMarks[call.caller]
	for l := loc.end; l > loc.first; l-- {
		if seen |= s.lineMarks[l-1]; seen&started != 0 && s.lineMarks[l-1]&visible != 0 {
			lines = append(lines, l-1)
		}
	}
	return lines
}

// lastVisible returns a stack that is kept, without the calls at its end that
// the filter leaves nothing of.
func (s *sieve) lastVisible(id stackID) stackID {
	for s.lineMarks != nil && s.locationMarks[s.stacks[id].leaf]&visible == 0 {
		id = s.stacks[id].caller
	}
	return id
}
