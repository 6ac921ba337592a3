package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
)

// A bundle is small edits that are measured together, in one workload.
type bundle struct {
	witness bench.Benchmark
	members []*member // hottest first

	kept  []*member   // that have earned their place so far
	parts [][]*member // that have yet to, in the order that they are tried

	ofKept     evidence // whether the kept ones gain together
	measuredIn *version // in which a part's comparison has shown that already, or nil
}

// A member is a site in a bundle, with the first of its candidates that is left.
type member struct {
	hotSite
	witnessShare float64
	record       *editRecord

	saving explain.Cost // of its function's memory, an operation; zero unless that earned its place
	// sharesFunction says that another edit of its function may be behind that, so it is not reported.
	sharesFunction bool
	lost           string // why it left the bundle, or "" if it was never measured
}

func (b *bundle) has(id siteID) bool {
	return slices.ContainsFunc(b.members, func(m *member) bool { return m.id == id })
}

func (b *bundle) functions() (all []function) {
	for _, m := range b.members {
		all = append(all, m.functions()...)
	}
	return all
}

func (b *bundle) share() (sum float64) {
	for _, m := range b.members {
		sum += m.witnessShare
	}
	return sum
}

func (b *bundle) isWorthTrying() bool {
	return len(b.members) > 0 && b.members[0].witnessShare >= hotShare || b.share() >= leastBundleShare
}

// restart has the members that are not kept earn their place by time, in two parts.
func (b *bundle) restart(kept []*member) {
	b.kept, b.parts = kept, halves(subset.Where(b.members, func(m *member) bool { return !slices.Contains(kept, m) }))
}

// halves returns no empty part.
func halves[T any](items []T) (parts [][]T) {
	if len(items) == 0 {
		return nil
	}
	return slices.Collect(slices.Chunk(items, (len(items)+1)/2))
}

// settlePart acts on the comparison of the kept members with and without the first part.
func (b *bundle) settlePart(c comparison) {
	part := b.parts[0]
	b.parts = b.parts[1:]
	switch {
	case c.harm != "" && len(part) > 1:
		b.parts = append(halves(part), b.parts...)
	case c.harm != "":
		lose(part, c.harm)
	case savesTime(c.outcome), c.outcome.IsGain():
		b.kept = append(b.kept, part...)
	case mayHelp(c.outcome) && len(b.parts) > 0:
		b.parts[0] = slices.Concat(part, b.parts[0]) // their sum may show
	default:
		lose(part, whyNoGain(c.outcome))
	}
}

func lose(members []*member, reason string) {
	for _, m := range members {
		m.lost = withOthers(len(members)-1) + reason
	}
}

func withOthers(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("in a bundle with %s, ", unit.Plural(n, "other"))
}

// credited gives the bundle's evidence to a kept member's record, and returns that.
func (b *bundle) credited(m *member) *editRecord {
	m.record.bundle = b
	if !m.sharesFunction {
		m.record.rewrite.Saves = describeSaving(m.saving)
	}
	m.record.credit(b.ofKept, len(b.kept)-1)
	return m.record
}

func describeSaving(saving explain.Cost) string {
	var parts []string
	for _, name := range []string{unit.Bytes, unit.Allocs} {
		if saving.In(name) > 0 {
			parts = append(parts, unit.Count(saving.In(name))+" "+name)
		}
	}
	return strings.Join(parts, " and ")
}

func editsOf(members []*member) (edits []edit) {
	for _, m := range members {
		edits = append(edits, m.record.edit)
	}
	return edits
}
