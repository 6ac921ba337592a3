package probe

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
)

// A Varied is a value of a [Step] that differs in each turn. A number has the turn added to it.
type Varied struct {
	ID            int
	Text, IsFloat bool
	// Shift drops low bits of the turn, so that several bytes together can count past 255.
	Shift int
}

// A Way says how a text varies. Each keeps the shape of most texts, so that what was valid input
// stays so, and gets as far as a cache of results.
type Way int

// The ways. A word is a run of letters or of digits, and is lengthened with more of its kind.
const (
	LastWord Way = iota
	FirstWord
	MiddleWord
	Redrawn  // some letters and digits become others, as a date or a UUID needs
	Suffixed // digits follow the whole
	Ways     // how many there are
)

// Vary gives the step's calls, in place, the values that they have in one turn.
func (s Step) Vary(turn int) { newVarier(s).vary(turn) }

// A varier changes the values of a step in place.
type varier struct {
	way    Way
	leaves []leaf
}

type leaf struct {
	Varied
	value    *Value
	original Value
}

func newVarier(step Step) varier {
	v := varier{way: step.Way}
	var visit func(values []Value)
	visit = func(values []Value) {
		for i := range values {
			value := &values[i]
			if at := slices.IndexFunc(step.Varied, func(v Varied) bool { return v.ID == value.ID }); at >= 0 {
				v.leaves = append(v.leaves, leaf{step.Varied[at], value, *value})
			}
			visit(value.Items)
			visit(value.Then)
		}
	}
	visit(step.Calls)
	return v
}

// vary keeps equal values equal, so that what one call of a step adds, the next can remove.
func (v varier) vary(turn int) {
	for _, l := range v.leaves {
		switch {
		case l.Text:
			l.value.Text = v.way.Apply(l.original.Text, turn)
		case l.IsFloat:
			l.value.Bits = math.Float64bits(math.Float64frombits(l.original.Bits) + float64(turn))
		default:
			l.value.Bits = l.original.Bits + uint64(turn>>l.Shift)
		}
	}
}

// Apply returns what a text is in one turn.
func (w Way) Apply(text string, turn int) string {
	if w == Redrawn {
		return redraw(text, turn)
	}
	var ends []int // of the words
	for i := range len(text) {
		if kind := kindOf(text[i]); kind != "" && (i+1 == len(text) || kindOf(text[i+1]) != kind) {
			ends = append(ends, i+1)
		}
	}
	if w == Suffixed || len(ends) == 0 {
		return text + strconv.Itoa(turn)
	}
	end := ends[[...]int{LastWord: len(ends) - 1, FirstWord: 0, MiddleWord: len(ends) / 2}[w]]
	return text[:end] + spell(turn, kindOf(text[end-1])) + text[end:]
}

const (
	digits       = "0123456789"
	smallLetters = "abcdefghijklmnopqrstuvwxyz"
	capitals     = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	hexLetters   = 6 // the first of each alphabet
)

// kindOf returns the alphabet that has a character, or "".
func kindOf(c byte) string {
	for _, alphabet := range [...]string{digits, smallLetters, capitals} {
		if alphabet[0] <= c && c <= alphabet[len(alphabet)-1] {
			return alphabet
		}
	}
	return ""
}

// spell writes a number in an alphabet, lowest digit first.
func spell(n int, alphabet string) string {
	text := []byte{alphabet[n%len(alphabet)]}
	for n /= len(alphabet); n > 0; n /= len(alphabet) {
		text = append(text, alphabet[n%len(alphabet)])
	}
	return string(text)
}

// redraw replaces from a half to a sixteenth of the letters and digits. The more it replaces, the
// likelier the text is new, and the less likely it is valid.
func redraw(text string, turn int) string {
	const seed = 0x9e3779b97f4a7c15 // any that spreads consecutive turns apart
	random := rand.NewPCG(uint64(turn)*seed, seed)
	odds := uint64(2) << (random.Uint64() % 4)
	redrawn := []byte(text)
	for i, c := range redrawn {
		alphabet := kindOf(c)
		if alphabet == "" || random.Uint64()%odds != 0 {
			continue
		}
		if alphabet != digits && c-alphabet[0] < hexLetters {
			alphabet = alphabet[:hexLetters]
		}
		redrawn[i] = alphabet[random.Uint64()%uint64(len(alphabet))]
	}
	return string(redrawn)
}
