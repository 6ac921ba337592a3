package collect

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/whet/whet/internal/profile/prof"
)

// maxConfigBytes bounds what is decoded. A client's few sample types take under a kilobyte.
const maxConfigBytes = 64 << 10

// Pyroscope's words for how a sample type is combined over time.
const (
	summed   = "sum"
	averaged = "average"
)

// typeClaims are what a sender says of a profile's sample types.
type typeClaims struct {
	aggregation string // of the types that config leaves open
	config      map[string]typeConfig
}

// A typeConfig is one entry of Pyroscope's sample_type_config.
type typeConfig struct {
	DisplayName string `json:"display-name"`
	Aggregation string `json:"aggregation"`
	Cumulative  *bool  `json:"cumulative"`
}

func (c *claims) configure(config []byte) error {
	if len(config) > maxConfigBytes || json.Unmarshal(config, &c.types.config) != nil {
		return invalid("sample_type_config must be a JSON object of at most %d KiB, "+
			"with an object for each sample type", maxConfigBytes>>10)
	}
	contentions, delay := c.types.config["contentions"], c.types.config["delay"]
	c.kind = cmp.Or(c.kind, waitKind(contentions.DisplayName), waitKind(delay.DisplayName))
	return nil
}

// waitKind reads Pyroscope's names for the two kinds that have the same sample types.
func waitKind(profileType string) prof.Kind {
	prefix, _, _ := strings.Cut(profileType, "_")
	if kind := prof.Kind(prefix); kind == prof.Mutex || kind == prof.Block {
		return kind
	}
	return ""
}

// goName returns Go's name for what another profiler measures, or "". Node.js has
// objects and space; the rest are Datadog's, some of which Pyroscope's clients share.
func goName(t prof.SampleType) string {
	switch strings.ReplaceAll(t.Name, "_", "-") + "/" + t.Unit {
	case "objects/count", "inuse-objects/count", "heap-live-samples/count":
		return "inuse_objects"
	case "space/bytes", "inuse-space/bytes", "heap-space/bytes", "heap-live-size/bytes":
		return "inuse_space"
	case "alloc-objects/count", "alloc-samples/count":
		return "alloc_objects"
	case "alloc-space/bytes", "alloc-size/bytes":
		return "alloc_space"
	case "cpu-time/nanoseconds":
		return "cpu"
	}
	return ""
}

// withGoNames renames p's types where the sender has not given them another meaning.
func (c typeClaims) withGoNames(p *prof.Profile) *prof.Profile {
	types := p.Types()
	hasSize := slices.Contains(types, prof.SampleType{Name: "space", Unit: "bytes"})
	for column, t := range types {
		said := c.config[t.Name]
		displayed := prof.SampleType{Name: said.DisplayName, Unit: t.Unit}
		renamed := prof.SampleType{Name: cmp.Or(goName(displayed), goName(t)), Unit: t.Unit}
		_, isTaken := p.TypeIndex(renamed.Name)
		isCounter := strings.EqualFold(said.Aggregation, summed) || said.isCumulative()
		isVague := t.Name == "objects" && !hasSize && goName(displayed) == "" // Only beside their size are they a heap.
		isContradicted := renamed.IsGauge() && isCounter
		if renamed.Name != "" && !isTaken && !isVague && !isContradicted {
			p = p.WithTypeName(column, renamed.Name)
		}
	}
	return p
}

func (t typeConfig) isCumulative() bool { return t.Cumulative != nil && *t.Cumulative }

// roles sorts the names of a profile's types by how their values are to be taken.
type roles struct {
	gauges, counters []string
	cumulative       []string // the counters that are said to count from the start of the process
	subtracted       []string // those that are taken to, if there is a profile before
}

// rolesOf takes p after withGoNames, and the types that it was sent with.
func (c typeClaims) rolesOf(p *prof.Profile, sent []prof.SampleType) (r roles) {
	for column, t := range p.Types() {
		said := c.config[sent[column].Name]
		aggregation := said.Aggregation
		if aggregation == "" && !isGoCounter(t, p.Kind()) {
			aggregation = c.aggregation
		}
		if t.IsGauge() || strings.EqualFold(aggregation, averaged) {
			r.gauges = append(r.gauges, t.Name)
			continue
		}
		r.counters = append(r.counters, t.Name)
		if said.isCumulative() {
			r.cumulative = append(r.cumulative, t.Name)
		}
		mayBeCumulative := said.Cumulative == nil && p.Kind() != prof.CPU
		if said.isCumulative() || mayBeCumulative {
			r.subtracted = append(r.subtracted, t.Name)
		}
	}
	return r
}

// isGoCounter finds the types that one aggregation for a whole profile can't mean.
func isGoCounter(t prof.SampleType, kind prof.Kind) bool {
	if t.Name == "samples" {
		return kind == prof.CPU
	}
	return slices.Contains([]string{"cpu", "alloc_objects", "alloc_space", "contentions", "delay"}, t.Name)
}
