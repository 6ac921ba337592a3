package inspect

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/whet/whet/internal/gocode/compiler"
	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/profile/prof"
)

// A sheet gathers the costs in one function of one binary.
type sheet struct {
	compiler.Function
	binary  *compiler.Binary
	side    side
	only    string             // "" once both sides have costs in it
	sampled []prof.Instruction // with the binary's addresses
}

type sheets []*sheet

// charge adds one side's costs, and returns why some have no binary.
func (all *sheets) charge(s side, instructions []prof.Instruction, which string) (refusals []error) {
	var mappings []prof.Mapping
	byMapping := map[prof.Mapping][]prof.Instruction{}
	for _, in := range instructions {
		if which == OnlyBase {
			in.Cost, in.Outer.Cost = prof.Cost{}, prof.Cost{}
		} else {
			in.Base, in.Outer.Base = prof.Cost{}, prof.Cost{}
		}
		if in.Costs == (prof.Costs{}) {
			continue
		}
		if byMapping[in.Mapping] == nil {
			mappings = append(mappings, in.Mapping)
		}
		byMapping[in.Mapping] = append(byMapping[in.Mapping], in)
	}
	for _, mapping := range mappings {
		binary, err := s.binaries.find(byMapping[mapping])
		if err != nil {
			refusals = append(refusals, err)
			continue
		}
		for _, in := range byMapping[mapping] {
			in.Address = linked(binary, in)
			if fn, ok := binary.FunctionAt(in.Address); ok {
				all.add(sheet{Function: fn, binary: binary, side: s, only: which}, in)
			}
		}
	}
	return refusals
}

func (all *sheets) add(wanted sheet, in prof.Instruction) {
	// Instructions come by address, so it is most often the last.
	for _, s := range slices.Backward(*all) {
		if s.binary == wanted.binary && s.Start == wanted.Start {
			s.sampled = append(s.sampled, in)
			if s.only != wanted.only {
				s.only = ""
			}
			return
		}
	}
	wanted.sampled = []prof.Instruction{in}
	*all = append(*all, &wanted)
}

func (s *sheet) routine(match func(function string) bool) Routine {
	r := Routine{Name: s.Name}
	slices.SortStableFunc(s.sampled, func(a, b prof.Instruction) int { return cmp.Compare(a.Address, b.Address) })
	files, rest := s.files(), s.sampled
	var last compiler.Instruction
	var inlined prof.Costs
	for _, in := range s.binary.Disassemble(s.Function) {
		if len(r.Passages) == 0 || in.File != last.File || in.Line != last.Line {
			r.Passages = append(r.Passages, files.passage(in))
		}
		out := Instruction{Address: fmt.Sprintf("%#x", in.Address), Text: in.Text}
		// A caller's address lies within its call, so it is not the start of one.
		for ; len(rest) > 0 && rest[0].Address < in.Address+uint64(in.Size); rest = rest[1:] {
			out.Costs, r.Costs = sumBoth(out.Costs, rest[0].Costs), sumBoth(r.Costs, shareOfRoutine(rest[0]))
			if names := inlinedMatches(rest[0], match); len(names) > 0 {
				out.Inlined, r.Inlined, inlined = true, append(r.Inlined, names...), sumBoth(inlined, rest[0].Costs)
			}
		}
		passage := &r.Passages[len(r.Passages)-1]
		passage.Instructions, last = append(passage.Instructions, out), in
	}
	slices.Sort(r.Inlined)
	r.Inlined, r.weight = slices.Compact(r.Inlined), heavierSide(r.Costs)
	if len(r.Inlined) > 0 {
		r.weight = heavierSide(inlined)
	}
	return r
}

func heavierSide(c prof.Costs) float64 { return max(math.Abs(c.Total), math.Abs(c.Base.Total)) }

// inlinedMatches returns the matching functions at an instruction of one that does not match.
func inlinedMatches(in prof.Instruction, match func(function string) bool) (names []string) {
	if match(holderOf(in)) {
		return nil
	}
	for _, frame := range in.Frames {
		if match(frame.Function) {
			names = append(names, frame.Function)
		}
	}
	return names
}

// shareOfRoutine counts a sample once, however often the routine recurs.
func shareOfRoutine(in prof.Instruction) prof.Costs {
	in.Total, in.Base.Total = in.Outer.Total, in.Outer.Base.Total
	return in.Costs
}

func sumBoth(a, b prof.Costs) prof.Costs {
	return prof.Costs{Cost: sum(a.Cost, b.Cost), Base: sum(a.Base, b.Base)}
}

// routineFiles finds the source of a routine's instructions.
type routineFiles struct {
	side      side
	functions map[string]string // one in each file that the profile knows
	found     map[string]foundFile
}

type foundFile struct {
	*source.File // nil if it is missing, or has changed
	path         string
}

func (s *sheet) files() routineFiles {
	files := routineFiles{s.side, map[string]string{}, map[string]foundFile{}}
	for _, in := range s.sampled {
		for _, frame := range in.Frames {
			files.functions[frame.File] = frame.Function
		}
	}
	return files
}

func (f routineFiles) passage(in compiler.Instruction) Passage {
	file, ok := f.found[in.File]
	if !ok {
		function := f.functions[in.File]
		file.File, file.path = f.side.find(prof.Frame{Function: function, File: in.File})
		if file.File != nil && f.side.tree == nil && file.Drift(function, f.side.starts()) != (source.Drift{}) {
			file.File = nil
		}
		f.found[in.File] = file
	}
	passage := Passage{Path: file.path, Line: in.Line}
	if file.File != nil {
		passage.Source = file.Text(in.Line)
	}
	return passage
}
