package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/whet/whet/internal/profile/prof"
)

// VersionLabel is the label that tells a service's builds apart.
const VersionLabel = "version"

// A stream is the profiles of a service that have the same traits and dictionary.
type stream struct {
	id, dictionary   int64
	earliest, latest int64 // starts of its profiles
	*shape
}

func compareEarliest(a, b *stream) int { return cmp.Compare(a.earliest, b.earliest) }

func compareIDs(a, b *stream) int { return cmp.Compare(a.id, b.id) }

// traits are stored as JSON.
type traits struct {
	Kind    prof.Kind         `json:"kind"`
	Types   []prof.SampleType `json:"types"`
	Labels  map[string]string `json:"labels,omitempty"`
	Timed   bool              `json:"timed"`           // its profiles have durations
	Counted bool              `json:"counted"`         // and say how much work was done
	InTurns bool              `json:"turns,omitempty"` // of gauges; see [Upload]
	// Averaged says that its types are gauges, though not all are named as one.
	Averaged bool `json:"averaged,omitempty"`
}

func (t traits) isGauge(column int) bool { return t.Averaged || t.Types[column].IsGauge() }

// labelsIn returns the labels of encoded traits.
func labelsIn(encoded []byte) (map[string]string, error) {
	var t struct {
		Labels map[string]string `json:"labels"`
	}
	err := json.Unmarshal(encoded, &t)
	return t.Labels, err
}

func withoutKey(labels map[string]string, key string) map[string]string {
	rest := maps.Clone(labels)
	delete(rest, key)
	return rest
}

func streamID(dictionary int64, service, traits string) int64 {
	return hashID(strconv.FormatInt(dictionary, 10), service, traits)
}

func (t traits) encode() string {
	encoded, _ := json.Marshal(t) // It is only text.
	return string(encoded)
}

// A share is the columns of an upload that go to one stream.
type share struct {
	traits
	columns []int
}

// sharesOf parts counters from gauges. An instance's gauges must all be in one
// stream to be averaged, whatever came with them, or they would be added.
func sharesOf(u *Upload) []share {
	kind := cmp.Or(u.Kind, u.Profile.Kind())
	counters := share{traits: traits{Kind: kind, Labels: u.Labels, Timed: u.Duration > 0, Counted: u.Counted}}
	gauges := share{traits: traits{Kind: kind, Labels: u.Labels, InTurns: u.InTurns}}
	for column, t := range u.Profile.Types() {
		s := &counters
		if t.IsGauge() || slices.Contains(u.Gauges, t.Name) {
			s, gauges.Averaged = &gauges, gauges.Averaged || !t.IsGauge()
		}
		s.Types, s.columns = append(s.Types, t), append(s.columns, column)
	}
	return slices.DeleteFunc([]share{counters, gauges}, func(s share) bool { return s.columns == nil })
}

// sampleName is what selections call a type. Mutex and block profiles have the
// same types, so theirs are named apart.
func (t traits) sampleName(column int) string {
	switch name := t.Types[column].Name; {
	case t.Kind == prof.Mutex || t.Kind == prof.Block:
		return string(t.Kind) + "_" + name
	case name == "goroutines":
		return "goroutine"
	default:
		return name
	}
}

// streamsWhere returns the streams that meet a condition.
func streamsWhere(t tx, condition string, args ...any) (streams []*stream, err error) {
	var row stream
	var encoded []byte
	shapes, shapeID := map[int64]*shape{}, int64(0)
	err = t.each([]any{&row.id, &row.dictionary, &shapeID, &encoded}, func() (err error) {
		s := row
		s.shape = shapes[shapeID]
		if s.shape == nil {
			s.shape = &shape{id: shapeID}
			shapes[shapeID], err = s.shape, json.Unmarshal(encoded, &s.traits)
		}
		streams = append(streams, &s)
		return err
	}, `SELECT id, dictionary, shape, (SELECT traits FROM whet_shapes WHERE id = shape)
		FROM whet_streams WHERE `+condition, args...)
	return streams, err
}

// isText reports whether PostgreSQL can hold s.
func isText(s string) bool { return utf8.ValidString(s) && !strings.Contains(s, "\x00") }

// digest is stored, and so must never change.
func digest(parts ...string) []byte {
	var joined []byte
	for _, part := range parts {
		joined = fmt.Appendf(joined, "%d:%s", len(part), part)
	}
	sum := sha256.Sum256(joined)
	return sum[:16]
}

func hashID(parts ...string) int64 { return int64(binary.BigEndian.Uint64(digest(parts...)) >> 1) }
