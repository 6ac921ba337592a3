package chart

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/profile/prof"
)

// Flame is a flame graph, with callers above what they call. Colour tells
// packages apart. Beside a base, width is before plus after, so that code which
// vanished shows too, and colour is the change.
type Flame struct {
	Title string
	View  *prof.View
}

const (
	flameWidth   = 1400.0
	flameRow     = 18.0
	thinnestBox  = 0.3    // in pixels; those beneath it are left out
	mostBoxes    = 50_000 // that a browser opens with ease; the thinnest and deepest give way
	boxCharWidth = 6.6
)

// A box is a node of the tree, with the sums of its subtree.
type box struct{ size, after, before float64 }

// SVG gives each box its name and cost as a tooltip.
func (f Flame) SVG() string {
	tree, summary := f.View.Tree(), f.View.Summary()
	boxes := sumBoxes(tree)
	cutOff := firstLeftOut(boxes, tree.Depth)
	var c canvas
	deepest := uint32(0)
	starts := []float64{margin} // where the next box of each depth goes
	for i, b := range boxes {
		depth, w := tree.Depth[i], (flameWidth-2*margin)*b.size/boxes[0].size
		x := starts[depth]
		starts = append(starts[:depth], x+w, x)
		if (rank{b.size, depth}).compare(cutOff) >= 0 {
			continue
		}
		name := tree.Functions[tree.Function[i]].Name
		if i == 0 {
			name = "all"
		}
		y := top + flameRow*float64(depth)
		c.add(`<g><title>%s&#10;%s</title><rect x="%.1f" y="%.0f" width="%.1f" height="%.0f" rx="1" fill="%s"/>`,
			escape(name), escape(summary.Describe(b.after, b.before)),
			x, y, max(w-0.5, thinnestBox), flameRow-1, b.fill(name, summary))
		if room := int((w - 6) / boxCharWidth); room >= 4 {
			c.add(`<text x="%.1f" y="%.1f" class="box">%s</text>`, x+3, y+12.5, escape(boxLabel(name, room)))
		}
		c.add("</g>")
		deepest = max(deepest, depth)
	}
	if boxes[0].size == 0 {
		c.text(margin, top+8, "dim", "No samples.")
	}
	subtitle := summary.Caption()
	if summary.Base != nil {
		subtitle += ". Orange grew, blue shrank; width is before plus after"
	} else if summary.Difference {
		subtitle += ". Orange grew, blue shrank; width is the size of the changes"
	}
	if cutOff.depth > 0 {
		subtitle += ". The thinnest and deepest boxes are left out"
	}
	return c.finishWide(f.Title, subtitle, flameWidth, top+flameRow*float64(deepest+1)+margin)
}

// A rank orders boxes by width and then by depth, so callers come before callees.
type rank struct {
	size  float64
	depth uint32
}

func (r rank) compare(other rank) int {
	return cmp.Or(cmp.Compare(other.size, r.size), cmp.Compare(r.depth, other.depth))
}

// firstLeftOut returns the rank from which boxes are not drawn.
func firstLeftOut(boxes []box, depths []uint32) rank {
	cutOff := rank{size: boxes[0].size * thinnestBox / (flameWidth - 2*margin)}
	var best []rank
	for i, b := range boxes {
		if r := (rank{b.size, depths[i]}); r.compare(cutOff) < 0 {
			best = append(best, r)
		}
		// Sorting only when the list has doubled, and once at the end, keeps it short and the sorts few.
		endsOver := i == len(boxes)-1 && len(best) > mostBoxes
		if len(best) > 2*mostBoxes || endsOver {
			slices.SortFunc(best, rank.compare)
			cutOff, best = best[mostBoxes], best[:mostBoxes]
		}
	}
	return cutOff
}

// boxLabel gives up the package, then the receiver, and then the end of a name.
func boxLabel(function string, room int) string {
	label := []rune(symbol.Short(function))
	if len(label) > room {
		label = []rune(symbol.Unqualified(function))
	}
	if _, method, ok := strings.Cut(string(label), ")."); ok && len(label) > room {
		label = []rune(method)
	}
	if len(label) > room {
		return string(label[:room-1]) + "…"
	}
	return string(label)
}

func sumBoxes(tree *prof.Tree) []box {
	boxes := make([]box, len(tree.Depth))
	var beneath []box // for each depth, the siblings met since their caller's last
	for i := len(boxes) - 1; i >= 0; i-- {
		b, depth := box{after: float64(tree.Self[i]) * tree.Scale}, int(tree.Depth[i])
		if tree.BaseSelf != nil {
			b.before = float64(tree.BaseSelf[i]) * tree.BaseScale
		}
		b.size = math.Abs(b.after) + math.Abs(b.before)
		beneath = append(beneath, make([]box, max(0, depth+2-len(beneath)))...)
		boxes[i] = b.plus(beneath[depth+1])
		beneath[depth], beneath[depth+1] = beneath[depth].plus(boxes[i]), box{}
	}
	return boxes
}

func (b box) plus(other box) box {
	return box{b.size + other.size, b.after + other.after, b.before + other.before}
}

func (b box) fill(name string, summary prof.Summary) string {
	if !summary.ShowsChanges() {
		tints := [...]string{"#9ccbe8", "#f5cf7a", "#8fd4bf", "#e6b8d2", "#f0ad85", "#ebe48f", "#b9c0ea", "#c5ccd3"}
		return tints[crc32.ChecksumIEEE([]byte(symbol.Package(name)))%uint32(len(tints))]
	}
	const orange, blue = 28, 207
	hue, change := orange, (b.after-b.before)/b.size
	if change < 0 {
		hue = blue
	}
	strength := math.Sqrt(math.Abs(change))
	return fmt.Sprintf("hsl(%d,%.0f%%,%.0f%%)", hue, 90*strength, 86-24*strength)
}
