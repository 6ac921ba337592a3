package inspect

import (
	"cmp"
	"fmt"
	"slices"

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
	all := slices.DeleteFunc(view.Instructions(isHolder), func(in prof.Instruction) bool {
		return !holders[holderOf(in)]
	})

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
	isOtherBinary := func(other *sheet) bool { return other.binary != sheets[0].binary }
	isRevision := s.Base != nil && s.base.tree != nil
	sidesDiffer := isRevision || len(refusals) > 0 || slices.ContainsFunc(sheets, isOtherBinary)
	marksSides := s.Base != nil && sidesDiffer
	for _, sheet := range sheets {
		routine := sheet.routine(match)
		if marksSides {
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
		byWeight := cmp.Compare(weights[b.Name], weights[a.Name])
		return cmp.Or(byWeight, cmp.Compare(a.Name, b.Name), cmp.Compare(a.Only, b.Only))
	})
}

func holderOf(in prof.Instruction) string { return in.Frames[len(in.Frames)-1].Function }
