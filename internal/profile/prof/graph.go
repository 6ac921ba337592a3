package prof

import (
	"cmp"
	"math"
	"slices"
)

// A Graph is the functions that matter most, and the calls between them.
type Graph struct {
	Summary
	Nodes   []Row  `json:"nodes"` // heaviest first
	Calls   []Call `json:"calls"` // heaviest first
	Omitted int    `json:"omitted"`
}

// A Call joins two nodes of a graph, by their indices. A pair may have two: the
// direct one, whose cost is that of a [Neighbour], and an indirect one.
type Call struct {
	Caller   int     `json:"caller"`
	Callee   int     `json:"callee"`
	Total    float64 `json:"total"`
	Base     float64 `json:"base,omitempty"`
	Indirect bool    `json:"indirect,omitempty"` // through omitted functions
	Inlined  bool    `json:"inlined,omitempty"`  // always
}

// Shares of the kept cost below which a graph leaves things out.
const (
	leastNodeShare = 0.005
	leastCallShare = 0.001
)

// Graph returns at most limit functions, and the calls between them.
func (v *View) Graph(limit int) Graph {
	rows := v.rows(ByFunction, nil)
	whole := v.summary.whole()
	nodes := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return larger(r.Total, r.Base.Total) < leastNodeShare*whole })
	// Self counts for more, or a long chain of callers would crowd out the hot code.
	weight := func(r Row) float64 {
		return larger(r.Total, r.Base.Total) + 10*larger(r.Self, r.Base.Self)
	}
	SortRows(nodes, true)
	slices.SortStableFunc(nodes, func(a, b Row) int { return cmp.Compare(weight(b), weight(a)) })
	nodes = nodes[:min(max(limit, 0), len(nodes))]
	SortRows(nodes, true)
	return Graph{v.summary, nodes, withoutMinor(v.calls(nodes, nil), leastCallShare*whole), len(rows) - len(nodes)}
}

func larger(a, b float64) float64 { return max(math.Abs(a), math.Abs(b)) }

// withoutMinor keeps the heaviest call of each function, so that none is cut off.
func withoutMinor(calls []Call, least float64) []Call {
	called := map[int]bool{}
	return slices.DeleteFunc(calls, func(c Call) bool {
		minor := called[c.Callee] && larger(c.Total, c.Base) < least
		called[c.Callee] = true
		return minor
	})
}

// calls sums the calls between the given functions, passing over other frames,
// for the pairs that are wanted, or for all if that is nil.
func (v *View) calls(nodes []Row, wanted func(caller, callee int) bool) []Call {
	numbers := make(map[string]key, len(nodes))
	for i, n := range nodes {
		numbers[n.Name] = key(i + 1)
	}
	nodeKeyer := byLine(func(s *side, loc location, id lineID) key { return numbers[s.frame(loc, id).Function] })
	type edge struct {
		caller, callee key
		indirect       bool
	}
	edges := newSet[key, edge]()
	calls := []Call{{}}
	costs := v.tally(func(s *side) func(step) key {
		type above struct {
			node     key
			indirect bool
		}
		nodeOf, path := nodeKeyer(s), []above{{}}
		return func(frame step) key {
			caller, callee := path[frame.depth], nodeOf(frame)
			if callee == 0 {
				path = append(path[:frame.depth+1], above{caller.node, true})
				return 0
			}
			path = append(path[:frame.depth+1], above{node: callee})
			if caller.node == 0 || caller.node == callee || wanted != nil && !wanted(int(caller.node-1), int(callee-1)) {
				return 0
			}
			k := edges.intern(edge{caller.node, callee, caller.indirect})
			if int(k) == len(calls) {
				calls = append(calls, Call{Caller: int(caller.node - 1), Callee: int(callee - 1), Indirect: caller.indirect, Inlined: !caller.indirect})
			}
			calls[k].Inlined = calls[k].Inlined && frame.line+1 < s.locations[frame.location].end
			return k
		}
	})
	for k, cost := range costs {
		calls[k].Total, calls[k].Base = cost.Total, cost.Base.Total
	}
	calls = calls[1:]
	slices.SortStableFunc(calls, func(a, b Call) int {
		return cmp.Or(cmp.Compare(larger(b.Total, b.Base), larger(a.Total, a.Base)), cmp.Compare(a.Caller, b.Caller), cmp.Compare(a.Callee, b.Callee))
	})
	return calls
}

// A Neighbourhood is a function with those that call it and those that it
// calls, heaviest first. Calls to itself are left out.
type Neighbourhood struct {
	Row
	Callers []Neighbour `json:"callers"`
	Callees []Neighbour `json:"callees"`
}

// A Neighbour is the other end of a call, with the cost of that call.
type Neighbour struct {
	Name    string  `json:"name"`
	Total   float64 `json:"total"`
	Base    float64 `json:"base,omitempty"`
	Inlined bool    `json:"inlined,omitempty"`
}

// Neighbourhoods returns the functions that match, heaviest first.
func (v *View) Neighbourhoods(match func(function string) bool) []Neighbourhood {
	rows := v.rows(ByFunction, nil)
	SortRows(rows, true)
	found := []Neighbourhood{}
	at := make([]int, len(rows)) // 1 + the position in found
	for i, row := range rows {
		if match(row.Name) {
			found = append(found, Neighbourhood{row, []Neighbour{}, []Neighbour{}})
			at[i] = len(found)
		}
	}
	for _, c := range v.calls(rows, func(caller, callee int) bool { return at[caller]+at[callee] > 0 }) {
		if i := at[c.Callee] - 1; i >= 0 {
			found[i].Callers = append(found[i].Callers, Neighbour{rows[c.Caller].Name, c.Total, c.Base, c.Inlined})
		}
		if i := at[c.Caller] - 1; i >= 0 {
			found[i].Callees = append(found[i].Callees, Neighbour{rows[c.Callee].Name, c.Total, c.Base, c.Inlined})
		}
	}
	return found
}
