package input

import (
	"hash/adler32"
	"hash/crc32"
	"hash/fnv"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// A cache or a set that has a hash for its key is wrong only for two texts with one hash, which
// random programs never meet. So such pairs are worked out for the usual hashes of 32 bits.

// maxCollidingWords bounds the words of a text that are tried, and maxCollisionPrefix what may
// stand before one, which is hashed again for each try.
const maxCollidingWords, maxCollisionPrefix = 2, 64

var hashes = []func([]byte) uint32{
	func(b []byte) uint32 { h := fnv.New32a(); h.Write(b); return h.Sum32() },
	func(b []byte) uint32 { h := fnv.New32(); h.Write(b); return h.Sum32() },
	crc32.ChecksumIEEE,
	adler32.Checksum,
	polynomial(31),
	polynomial(33),
}

// fnv64Collision is two words with one 64-bit FNV-1a hash, which takes too long to search for.
var fnv64Collision = [2]string{"gMPflVXtwGDXbIhP73TX", "LtHf1prlU1bCeYZEdqWf"}

// polynomial hashes two texts of one length alike, or not, whatever the value that it starts from.
func polynomial(factor uint32) func([]byte) uint32 {
	return func(b []byte) (sum uint32) {
		for _, c := range b {
			sum = sum*factor + uint32(c)
		}
		return sum
	}
}

// colliding returns two words of one length that give the same hash after a prefix. These hashes
// then stay equal whatever follows. By the birthday bound that takes about 80,000 tries.
func colliding(hash func([]byte) uint32, prefix string) [2]string {
	const spread = 0x9e3779b97f4a7c15 // since words that differ in few letters seldom collide
	word := func(b []byte, n uint64) []byte {
		return strconv.AppendUint(append(b, 'k'), n*spread>>4|1<<60, 32)
	}
	seen := map[uint32]uint64{}
	for n, text := uint64(0), []byte(prefix); ; n++ {
		text = word(text[:len(prefix)], n)
		sum := hash(text)
		if earlier, ok := seen[sum]; ok {
			return [2]string{string(word(nil, earlier)), string(word(nil, n))}
		}
		seen[sum] = n
	}
}

// Collisions yields a program with two words of one hash in the place of one of its own: in two
// turns of the program, and in two copies of the word's line. It tries the hash of the word alone,
// and of the whole text.
func (p *Plan) Collisions(original probe.Program) iter.Seq[probe.Program] {
	return func(yield func(probe.Program) bool) {
		alone := [][2]string{fnv64Collision}
		for _, hash := range hashes {
			alone = append(alone, colliding(hash, ""))
		}
		for _, at := range longestTexts(p.slots(original)) {
			for pair := range collidingTexts(p.slots(original)[at].Text, alone) {
				with := func(text string) probe.Program {
					program := probe.Program(clone(original))
					p.slots(program)[at].Text = text
					return program
				}
				first, second := with(pair[0]), with(pair[1])
				joined := with(strings.TrimSuffix(pair[0], "\n") + "\n" + pair[1])
				if !yield(Numbered(slices.Concat(first, second))) || !yield(Numbered(joined)) || !yield(Numbered(onOneReceiver(first, second))) {
					return
				}
			}
		}
	}
}

// onOneReceiver makes the last root's calls of two programs on that of the first.
func onOneReceiver(first, second probe.Program) probe.Program {
	joined, last := probe.Program(clone(first)), len(first)-1
	joined[last].Then = slices.Concat(joined[last].Then, second[last].Then)
	return joined
}

// collidingTexts yields pairs of versions of a text. alone has pairs of words with one hash.
func collidingTexts(text string, alone [][2]string) iter.Seq[[2]string] {
	return func(yield func([2]string) bool) {
		if slices.ContainsFunc(alone, func(words [2]string) bool { return !yield(words) }) {
			return
		}
		// The word is also put at the end, which leaves a text that has none, such as a number, intact.
		all, tried := append(tokens(text), ""), 0
		for i, token := range all {
			if token != "" && (!isWord(token) || tried == maxCollidingWords) {
				continue
			}
			tried++
			before, after := strings.Join(all[:i], ""), strings.Join(all[i+1:], "")
			pairs := slices.Clone(alone)
			if before != "" && len(before) <= maxCollisionPrefix {
				for _, hash := range hashes {
					pairs = append(pairs, colliding(hash, before))
				}
			}
			for _, words := range pairs {
				if !yield([2]string{before + words[0] + after, before + words[1] + after}) {
					return
				}
			}
		}
	}
}

// MayHash reports whether a declaration calls one of the usual hashes, or names the factor of one.
func MayHash(d *code.Decl) bool {
	const fnv32Prime, fnv64Prime = 16777619, 1099511628211
	for _, name := range strings.Fields("fnv.New32 fnv.New32a fnv.New64a crc32.ChecksumIEEE crc32.NewIEEE adler32.Checksum adler32.New") {
		pkg, function, _ := strings.Cut(name, ".")
		if d.Mentions(code.Key{Path: "hash/" + pkg, Name: function}) {
			return true
		}
	}
	return slices.ContainsFunc(d.Numbers(), func(n int64) bool { return slices.Contains([]int64{31, 33, 5381, fnv32Prime, fnv64Prime}, n) })
}
