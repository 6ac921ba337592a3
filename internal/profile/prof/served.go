package prof

import (
	"encoding/json"
	"fmt"
	"io"
)

// TermsHeader is the header in which whet serve sends [View.Terms], with a reply
// of [MediaType].
const TermsHeader = "Whet-Terms"

// terms are what turns a server's sums into its figures. pprof's format has no
// place for them, nor for the fractions of a mean. They travel beside the profile,
// so that no file or upload can claim any.
type terms struct {
	Scale    float64  `json:"scale"`
	Divisor  float64  `json:"divisor"`
	Per      string   `json:"per,omitempty"`
	PerCount float64  `json:"per_count,omitempty"`
	Basis    string   `json:"basis,omitempty"`
	Kind     Kind     `json:"kind,omitempty"`
	Window   bool     `json:"window,omitempty"`
	Omitted  []int64  `json:"omitted"`
	Folded   []string `json:"folded,omitempty"`
}

// Terms returns what [Open] needs, beside what [View.WriteSums] writes, to give
// exactly the figures of the view. Both leave out any base.
func (v *View) Terms() string {
	s := v.sides[0]
	t := terms{s.scale, s.divisor, s.per, s.perCount, s.basis, s.kind, s.window, make([]int64, len(s.types)), v.summary.Folded}
	for i, sample := range s.samples {
		if !s.keeps(sample) {
			for j, value := range s.valuesOf(i) {
				t.Omitted[j] += max(value, -value)
			}
		}
	}
	text, _ := json.Marshal(t) // Only a number that is not finite fails, and the reader refuses "".
	return string(text)
}

// WriteSums is [View.WritePprof] with the values as they are held, before any
// scaling would round them.
func (v *View) WriteSums(w io.Writer) error {
	head, p := *v.sides[0], *v.sides[0].Profile
	head.Profile, p.scale, p.divisor = &p, 1, 1
	return (&View{summary: v.summary, sides: []*side{&head}}).WritePprof(w)
}

// parseServed is the inverse of [View.WriteSums] and [View.Terms].
func parseServed(data []byte, text string) (*Profile, error) {
	p, err := Parse(data)
	if err != nil {
		return nil, err
	}
	var t terms
	if err := json.Unmarshal([]byte(text), &t); err != nil || t.Scale <= 0 || t.Divisor <= 0 || len(t.Omitted) != len(p.types) {
		return nil, fmt.Errorf("the reply's %s header is malformed; use the same version of whet as the server", TermsHeader)
	}
	p.scale, p.divisor, p.per, p.perCount, p.basis = t.Scale, t.Divisor, t.Per, t.PerCount, t.Basis
	p.kind, p.window, p.omitted, p.folded = t.Kind, t.Window, t.Omitted, t.Folded
	return p, nil
}
