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

// A Disassembly is machine code, with the cost of each instruction.
type Disassembly struct {
	Routines []Routine `json:"routines"` // first those in which the matching functions cost most
	// Notes say which profiled builds are left out, and why.
	Notes []string `json:"notes,omitempty"`
}

// A Routine is a function as a binary has it, with all that was inlined into it.
type Routine struct {
	Name string `json:"name"`
	// Only is OnlyHead or OnlyBase where the two profiles are of different binaries.
	Only string `json:"only,omitempty"`
	// Inlined names the matching functions that it holds, unless it matches itself.
	Inlined []string `json:"inlined,omitempty"`
	prof.Costs
	Passages []Passage `json:"passages"`

	weight float64 // of the matching functions in it, on the heavier side
}

// Whose costs a routine has.
const (
	OnlyHead = "head"
	OnlyBase = "base"
)

// A Passage is a run of instructions from one line of source.
type Passage struct {
	Path         string        `json:"path"`
	Line         int           `json:"line"`
	Source       string        `json:"source"` // "" if it was not found, or has changed
	Instructions []Instruction `json:"instructions"`
}

// An Instruction has, if it is a call, the cost of what it calls in its total.
type Instruction struct {
	Address string `json:"address"` // in the binary, in hexadecimal
	Text    string `json:"text"`
	// Inlined marks one that has samples in a function of its routine's Inlined.
	Inlined bool `json:"inlined,omitempty"`
	prof.Costs
}

// Disassemble returns the routines that hold the matching functions of one of the
// subject's views: themselves, or those that they were inlined into. It is an
// error if some match and no binary fits.
func (s *Subject) Disassemble(view *prof.View, match func(function string) bool) (Disassembly, error) {
	holders := map[string]bool{}
	for _, in := range view.Instructions(match) {
		holders[holderOf(in)] = true
	}
	isHolder := func(function string) bool { return holders[function] }
	all := slices.DeleteFunc(view.Instructions(isHolder), func(in prof.Instruction) bool { return !holders[holderOf(in)] })

	var sheets sheets
	refusals := sheets.charge(s.head, all, OnlyHead)
	if s.Base != nil {
		for _, err := range sheets.charge(s.base, all, OnlyBase) {
			refusals = append(refusals, fmt.Errorf("for the base, %w", err))
		}
	}
	if len(sheets) == 0 && len(refusals) > 0 {
		return Disassembly{}, refusals[0]
	}
	d := Disassembly{Routines: []Routine{}}
	for _, err := range refusals {
		if note := fmt.Sprintf("Some costs are left out: %v.", err); !slices.Contains(d.Notes, note) {
			d.Notes = append(d.Notes, note)
		}
	}
	sameBuild := len(refusals) == 0 && !slices.ContainsFunc(sheets, func(other *sheet) bool { return other.binary != sheets[0].binary })
	for _, sheet := range sheets {
		routine := sheet.routine(match)
		if s.Base != nil && (!sameBuild || s.base.tree != nil) {
			routine.Only = sheet.only
		}
		d.Routines = append(d.Routines, routine)
	}
	sortRoutines(d.Routines)
	return d, nil
}

// sortRoutines keeps the versions of a function together, the base's first.
func sortRoutines(routines []Routine) {
	weights := map[string]float64{}
	for _, r := range routines {
		weights[r.Name] = max(weights[r.Name], r.weight)
	}
	slices.SortStableFunc(routines, func(a, b Routine) int {
		return cmp.Or(cmp.Compare(weights[b.Name], weights[a.Name]), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Only, b.Only))
	})
}

func holderOf(in prof.Instruction) string { return in.Frames[len(in.Frames)-1].Function }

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
			if s.sampled = append(s.sampled, in); s.only != wanted.only {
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
