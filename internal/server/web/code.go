package web

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"slices"

	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
)

// maxRoutines bounds the disassembly of a function that is inlined all over.
const maxRoutines = 8

func (s selection) isFunction(name string) bool { return name == s.function }

type listings struct {
	Listings []inspect.Listing `json:"listings"`
}

func sourceReply(_ context.Context, s selection) ([]byte, error) {
	return json.Marshal(listings{s.subject.Listings(s.view, s.isFunction)})
}

func disassemblyReply(_ context.Context, s selection) ([]byte, error) {
	d, err := s.subject.Disassemble(s.view, s.isFunction)
	if err != nil {
		return nil, &StatusError{http.StatusNotFound, err}
	}
	if all := len(d.Routines); all > maxRoutines {
		d.Routines = d.Routines[:maxRoutines]
		d.Notes = append(d.Notes, fmt.Sprintf("These are the heaviest %d of the %d routines that hold this code; "+
			"whet disasm prints all.", maxRoutines, all))
	}
	return json.Marshal(d)
}

type lineCause struct {
	Function string `json:"function"`
	Line     int    `json:"line"`
	*inspect.Cause
}

// causesReply is apart from the source, since its first answer compiles the module.
func causesReply(ctx context.Context, s selection) ([]byte, error) {
	const candidates = 300
	found := []lineCause{}
	hot := s.listingsOf(s.heaviest(candidates))
	if slices.ContainsFunc(hot, func(l inspect.Listing) bool { return l.Note == "" }) {
		causes, err := s.subject.Causes(ctx)
		if err != nil {
			return nil, &StatusError{http.StatusNotFound, err}
		}
		causes.Annotate(hot)
	}
	for _, listing := range hot {
		for _, line := range listing.Lines {
			if line.Why != nil {
				found = append(found, lineCause{listing.Name, line.Number, line.Why})
			}
		}
	}
	return json.Marshal(map[string][]lineCause{"causes": found})
}

func (s selection) listingsOf(functions []string) []inspect.Listing {
	wanted := map[string]bool{}
	for _, name := range functions {
		wanted[name] = true
	}
	return s.subject.Listings(s.view, func(name string) bool { return wanted[name] })
}

// heaviest returns at most n functions. Their own cost counts for more, and so
// does the user's code, which is what people come to read.
func (s selection) heaviest(n int) []string {
	const favour = 10
	rows := s.view.Top().Functions
	isOwn := ownCode(rows)
	weight := func(r prof.Row) float64 {
		w := math.Abs(r.Total) + math.Abs(r.Base.Total) + favour*(math.Abs(r.Self)+math.Abs(r.Base.Self))
		if isOwn(r) {
			return favour * w
		}
		return w
	}
	slices.SortStableFunc(rows, func(a, b prof.Row) int { return cmp.Compare(weight(b), weight(a)) })
	names := make([]string, min(n, len(rows)))
	for i := range names {
		names[i] = rows[i].Name
	}
	return names
}
