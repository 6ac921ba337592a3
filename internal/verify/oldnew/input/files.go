package input

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// A supply goes with every request, and its names are written before every call, so it stays small.
const maxFileNames, maxFileWords = 4, 24

// Files returns a supply for code that has this dictionary. Its names are the words that look like
// one. Its contents are some samples, the longest words of the package's dictionary, and its own
// words as lines.
func (d *Dictionary) Files(ofPackage *Dictionary, samples []string) *probe.FileSupply {
	supply := new(probe.FileSupply)
	fileName := regexp.MustCompile(`^[\w./-]*\.[a-z]\w*$`)
	for _, word := range d.words {
		if len(supply.Names) < maxFileNames && fileName.MatchString(word) && filepath.IsLocal(word) {
			supply.Names = append(supply.Names, path.Clean(word))
		}
	}
	longest := slices.Clone(ofPackage.words)
	slices.SortStableFunc(longest, func(a, b string) int { return len(b) - len(a) })
	own := d.words[:min(len(d.words), maxFileWords)]
	supply.Contents = slices.Concat(samples, longest[:min(len(longest), maxFileWords)],
		[]string{strings.Join(own, "\n") + "\n", strings.Join(own, " \r\n\r\n"), "a\nb", ""})
	return supply
}
