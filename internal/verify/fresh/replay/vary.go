package replay

import (
	"bytes"
	"math"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"strconv"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	fewLeaves = 8 // a value with no more texts and numbers than this has them all varied
	// A number moves by up to a quarter, or by this much if that is more.
	leastRange = 8
	// Numbers below this have too few neighbours to fill a longer collection with distinct ones.
	smallNumber = 1 << 12
)

// mix is the finaliser of SplitMix64, on a sum of two values.
func mix(a, b uint64) uint64 {
	x := a*0x9e3779b97f4a7c15 + b + 1
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// hashOf is FNV-1a, which unlike hash/maphash is the same in every process.
func hashOf[T string | []byte](text T) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * 1099511628211
	}
	return h
}

func scaled(n int, factor float64) int {
	if factor < 1 {
		return max(int(float64(n)*factor), 1)
	}
	return int(math.Ceil(float64(n) * factor))
}

// takes counts a text or a number, and reports whether it is to be varied. By turns that is a
// quarter of them, and only one or two, which is less likely to spoil a structure.
func (k *copier) takes(at place, content uint64) bool {
	v := k.variation
	if v == nil {
		k.leaves++
		return false
	}
	oneIn := uint64(1)
	if isPartial := v.Way != Every && v.Way != Heavy && v.Way != Mixed && at.round == 0; isPartial && k.leaves > fewLeaves {
		oneIn = [...]uint64{4, 1 << (bits.Len(uint(k.leaves)) - 2)}[v.Seed%2]
	}
	isTaken := mix(content, v.Seed)%oneIn == 0
	k.variedPrivate = k.variedPrivate || isTaken && at.private
	return isTaken
}

// number varies one that is data. Truth values, single bytes and named integers choose among a
// few cases, as do a lone 0 and -1, and so are left alone.
func (k *copier) number(v reflect.Value, at place) {
	t := v.Type()
	isEnum := t.PkgPath() != "" && !v.CanFloat() && t != reflect.TypeFor[time.Duration]() && t.PkgPath() != "math/big"
	var n float64
	switch {
	case isEnum || t.Size() == 1 || v.Kind() == reflect.Uintptr:
		return
	case v.CanInt():
		n = float64(v.Int())
	case v.CanUint():
		n = float64(v.Uint())
	case v.CanFloat():
		n = v.Float()
	default:
		return
	}
	if !at.inside && (n == 0 || n == -1) || math.IsNaN(n) || math.IsInf(n, 0) {
		return
	}
	if at.field {
		k.census.States++
		if k.variation == nil || k.variation.Way != Every || k.variation.Seed%2 == 0 {
			return
		}
	}
	k.census.Numbers++
	content := mix(math.Float64bits(n), uint64(at.index))
	if k.takes(at, content) {
		setNumber(v, k.moved(n, v.Kind(), at, mix(mix(k.variation.Seed, uint64(at.round)), content)))
	}
}

func (k *copier) moved(n float64, kind reflect.Kind, at place, random uint64) float64 {
	size, isWhole := math.Abs(n), n == math.Trunc(n)
	isRune := kind == reflect.Int32 && size <= unicode.MaxRune
	switch {
	case at.round > 0 && (at.key || size < smallNumber):
		return n + float64(at.round*at.elements)
	case k.resizes(at) && k.census.Size == 0 && !isRune:
		size = math.Ceil(size * k.variation.Factor)
	}
	reach := size / 4
	if isRune || isWhole && reach < leastRange {
		reach = leastRange
	}
	lowest := size - reach
	if isWhole {
		lowest = max(lowest, min(size, 1))
	}
	moved := lowest + (size+reach-lowest)*float64(random>>11)/(1<<53)
	if isWhole {
		moved = math.Floor(moved)
	}
	if isWhole && moved == size {
		moved++
	}
	return math.Copysign(moved, n)
}

// setNumber leaves a number as it is if its type cannot hold the new one.
func setNumber(v reflect.Value, n float64) {
	switch {
	case v.CanFloat():
		v.SetFloat(n)
	case v.CanInt() && math.Abs(n) < math.MaxInt64 && !v.OverflowInt(int64(n)):
		v.SetInt(int64(n))
	case v.CanUint() && n < math.MaxUint64 && !v.OverflowUint(uint64(n)):
		v.SetUint(uint64(n))
	}
}

func (k *copier) text(s string, at place) string {
	if s == "" {
		return s
	}
	k.census.Size += len(s)
	content := hashOf(s)
	isResized := k.resizes(at) && !at.private
	if isTaken := k.takes(at, content); !isTaken && !isResized {
		return s
	}
	v := k.variation
	random := rand.New(rand.NewPCG(v.Seed, content))
	text := []byte(s)
	switch {
	case at.round > 0:
		changeWords(text, mix(v.Seed, uint64(at.round)), 1, nil)
		if at.key {
			text = strconv.AppendInt(text, int64(at.round), 10)
		}
	case v.Way == Heavy:
		changeWords(text, v.Seed, 1<<(v.Seed%3), nil)
		changeFew(text, random)
	case v.Way == Mixed:
		changeWords(text, v.Seed, 1<<(v.Seed%3), k.occurrences)
	case v.Way == Foreign:
		text = withStranger(text, random)
	default:
		changeFew(text, random)
	}
	if isResized {
		text = resized(text, min(scaled(len(text), v.Factor), maxCopy/2), random)
	}
	return string(text)
}

// classOf returns the bytes that may take the place of one, or "" for punctuation and the like.
func classOf(text []byte, i int) string {
	const digits, lower, upper = "0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	const hex = 6 // the first letters stay among themselves, as they may be digits too
	switch c := text[i]; {
	case c >= '0' && c <= '9':
		return digits
	case c >= 'a' && c <= 'f':
		return lower[:hex]
	case c >= 'g' && c <= 'z':
		return lower[hex:]
	case c >= 'A' && c <= 'F':
		return upper[:hex]
	case c >= 'G' && c <= 'Z':
		return upper[hex:]
	case !utf8.RuneStart(c) && (i+1 == len(text) || utf8.RuneStart(text[i+1])):
		first := c &^ 7 // the last byte of a character, whose neighbours are of its script
		return string([]byte{first, first + 1, first + 2, first + 3, first + 4, first + 5, first + 6, first + 7})
	}
	return ""
}

func changeByte(text []byte, i int, random uint64) {
	class := classOf(text, i)
	own := bytes.IndexByte([]byte(class), text[i])
	text[i] = class[(own+1+int(random%uint64(len(class)-1)))%len(class)]
}

// changeFew changes up to three characters. Binary data that has none gets another byte.
func changeFew(text []byte, random *rand.Rand) {
	for range 1 + random.IntN(3) {
		i, found := findWord(text, random)
		switch {
		case found:
			changeByte(text, i, random.Uint64())
		case text[i] < '\t' || text[i] >= utf8.RuneSelf:
			text[i] ^= byte(1 + random.IntN(255))
		}
	}
}

// findWord returns a random place in a word.
func findWord(text []byte, random *rand.Rand) (_ int, found bool) {
	start := random.IntN(len(text))
	for offset := range len(text) {
		if i := (start + offset) % len(text); classOf(text, i) != "" {
			return i, true
		}
	}
	return start, false
}

// changeWords changes one in so many words, and equal words alike, so that names still match.
// If it has a map to count their occurrences in, it changes those differently.
func changeWords(text []byte, seed, oneIn uint64, occurrences map[uint64]uint64) {
	for start := 0; start < len(text); {
		end := start
		for end < len(text) && classOf(text, end) != "" {
			end++
		}
		word := mix(seed, hashOf(text[start:end]))
		for i := start; i < end && word%oneIn == 0; i++ {
			changeByte(text, i, mix(word+occurrences[word]%Turns, uint64(i-start)))
		}
		if occurrences != nil {
			occurrences[word]++
		}
		start = end + 1
	}
}

// withStranger puts into a word a character that fast paths are apt to leave out.
func withStranger(text []byte, random *rand.Rand) []byte {
	strangers := []string{"é", "世", "\\", "\"", "<", "%", "\t", "Z", "-"}
	changeFew(text, random)
	i, _ := findWord(text, random)
	for i > 0 && !utf8.RuneStart(text[i]) {
		i--
	}
	return bytes.Join([][]byte{text[:i], text[i:]}, []byte(strangers[random.IntN(len(strangers))]))
}

// resized repeats or drops a piece of a text until it has about n bytes. Nothing is known of its
// grammar, so the piece is a guess, and only some variants will be valid.
func resized(text []byte, n int, random *rand.Rand) []byte {
	start, end := pieceOf(text, random)
	if n <= len(text) {
		if end-start < len(text)-n || end-start == len(text) {
			return text[:n]
		}
		return append(text[:start], text[end:]...)
	}
	longer := bytes.Clone(text[:end])
	oneIn := uint64(1) << random.IntN(8)
	for len(longer)+len(text)-end < n {
		piece := bytes.Clone(text[start:end])
		changeWords(piece, random.Uint64(), oneIn, nil)
		if start == 0 && end == len(text) {
			piece = piece[:min(len(piece), n-len(longer))]
		}
		longer = append(longer, piece...)
	}
	return append(longer, text[end:]...)
}

// pieceOf returns the whole, one character of a word, or what leads from a separator to the next such.
func pieceOf(text []byte, random *rand.Rand) (start, end int) {
	at, inWord := findWord(text, random)
	choice := random.IntN(4)
	if choice == 0 && inWord && text[at] < utf8.RuneSelf {
		return at, at + 1
	}
	if first := bytes.IndexAny(text[at:], "\n,;&/ "); choice > 1 && first >= 0 {
		start = at + first
		if next := bytes.IndexByte(text[start+1:], text[start]); next >= 0 {
			return start, start + 1 + next
		}
	}
	return 0, len(text)
}
