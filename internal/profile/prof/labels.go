package prof

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A labelTest is a condition on a sample's labels.
type labelTest struct {
	text string // as it was typed
	key  string // "" for any

	// With a key, one of the patterns must match its value. Without, each must
	// match some key:value.
	patterns []*regexp.Regexp

	isExact   bool // as in key==value
	isRange   bool
	low, high float64
	value     string // a text label that equals it is in range too
}

func newLabelTest(text string) (*labelTest, error) {
	t := &labelTest{text: text, value: text}
	if key, value, ok := strings.Cut(text, "="); ok {
		t.key = key
		t.value, t.isExact = strings.CutPrefix(value, "=")
	}
	if t.isExact {
		return t, nil
	}
	if t.low, t.high, t.isRange = parseRange(t.value); t.isRange {
		return t, nil
	}
	for expr := range strings.SplitSeq(t.value, ",") {
		re, err := regexp.Compile(expr)
		if err != nil {
			return nil, fmt.Errorf("%q is not a regular expression: %w", expr, err)
		}
		t.patterns = append(t.patterns, re)
	}
	return t, nil
}

// parseRange reads 4kb, 4kb:, :4kb or 1kb:4kb.
func parseRange(text string) (low, high float64, ok bool) {
	from, to, isPair := strings.Cut(text, ":")
	if !isPair {
		to = from
	}
	low, lowOK := parseAmount(from, math.Inf(-1))
	high, highOK := parseAmount(to, math.Inf(1))
	return low, high, lowOK && highOK && from+to != ""
}

func parseAmount(text string, absent float64) (float64, bool) {
	if text == "" {
		return absent, true
	}
	digits := strings.TrimRight(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz")
	number, err := strconv.ParseInt(digits, 10, 64)
	size, known := unitSize(strings.ToLower(text)[len(digits):])
	return float64(number) * size, err == nil && known
}

// unitSize returns a unit in bytes or nanoseconds; 1 if it is neither.
func unitSize(unit string) (size float64, known bool) {
	base, size := baseUnit(unit)
	return size, unit == "" || base == bytesUnit || base == nanoseconds
}

func (t *labelTest) holds(labels []label, texts []string) bool {
	some := func(test func(key, text string, l label) bool) bool {
		return slices.ContainsFunc(labels, func(l label) bool {
			return (t.key == "" || texts[l.key] == t.key) && test(texts[l.key], texts[l.text], l)
		})
	}
	if t.isExact {
		return some(func(_, text string, l label) bool {
			return text == t.value && text != "" || text == "" && strconv.FormatInt(l.number, 10) == t.value
		})
	}
	if t.isRange {
		return some(func(_, text string, l label) bool {
			size, _ := unitSize(texts[l.unit])
			amount := float64(l.number) * size
			return text == t.value || text == "" && t.low <= amount && amount <= t.high
		})
	}
	if t.key != "" {
		return slices.ContainsFunc(t.patterns, func(re *regexp.Regexp) bool {
			return some(func(_, text string, _ label) bool { return text != "" && re.MatchString(text) })
		})
	}
	return !slices.ContainsFunc(t.patterns, func(re *regexp.Regexp) bool {
		return !some(func(key, text string, _ label) bool { return text != "" && re.MatchString(key+":"+text) })
	})
}

// A LabelCost is the cost of the samples that have one text label.
type LabelCost struct {
	Key   string  `json:"key"`
	Value string  `json:"value"`
	Total float64 `json:"total"`
}

// Filter returns a condition for [Query.Labels] that holds for just this label,
// and that can be typed on one line.
func (l LabelCost) Filter() string {
	filter := l.Key + "==" + l.Value
	if !strings.Contains(l.Key, "=") && filter == strings.TrimSpace(printable(filter)) {
		return filter
	}
	// A pattern with no key is matched against key:value.
	var pattern strings.Builder
	for _, r := range regexp.QuoteMeta(l.Key + ":" + l.Value) {
		if r == '=' || r == ',' || !unicode.IsGraphic(r) {
			fmt.Fprintf(&pattern, `\x{%x}`, r)
		} else {
			pattern.WriteRune(r)
		}
	}
	return "^" + pattern.String() + "$"
}

// Labels returns the text labels of the samples that pass the filters, by key
// and then heaviest first. The base's are left out.
func (v *View) Labels() []LabelCost { return v.sides[0].labelCosts() }

func (v *View) labelRows() []Row {
	rows, names := []Row{{}}, newSet[key, string]()
	for i, s := range v.sides {
		for _, l := range s.labelCosts() {
			k := names.intern(l.Key + "=" + l.Value)
			rows = reaching(rows, k)
			rows[k].Name, *rows[k].of(i) = names.items[k], Cost{l.Total, l.Total}
		}
	}
	return rows[1:]
}

func (s *side) labelCosts() []LabelCost {
	byList := make([]int64, len(s.labels.ends))
	for i, sample := range s.samples {
		if s.keeps(sample) {
			byList[sample.labels] += s.valuesOf(i)[s.column]
		}
	}
	sums := map[label]int64{}
	for id, sum := range byList {
		for _, l := range s.labels.at(listID(id)) {
			if l.text != 0 && sum != 0 && !s.marksBase(l) {
				sums[label{key: l.key, text: l.text}] += sum
			}
		}
	}
	var costs []LabelCost
	for l, sum := range sums {
		costs = append(costs, LabelCost{s.strings[l.key], s.strings[l.text], s.amount(sum)})
	}
	slices.SortFunc(costs, func(a, b LabelCost) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(b.Total, a.Total), cmp.Compare(a.Value, b.Value))
	})
	return costs
}
