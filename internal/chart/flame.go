package chart

import (
	"fmt"
	"hash/crc32"
	"math"

	"github.com/whet/whet/internal/prof"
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
	thinnestBox  = 0.3 // in pixels; those beneath it are left out
	boxCharWidth = 6.3
)

// A box is a node of the tree, with the sums of its subtree.
type box struct{ size, after, before float64 }

// SVG gives each box its name and cost as a tooltip.
func (f Flame) SVG() string {
	tree, summary := f.View.Tree(), f.View.Summary()
	boxes := sumBoxes(tree)
	var c canvas
	deepest := uint32(0)
	starts := []float64{margin} // where the next box of each depth goes
	for i, b := range boxes {
		depth, w := tree.Depth[i], (flameWidth-2*margin)*b.size/boxes[0].size
		x := starts[depth]
		starts = append(starts[:depth], x+w, x)
		if b.size == 0 || w < thinnestBox {
			continue
		}
		name := tree.Functions[tree.Function[i]].Name
		if i == 0 {
			name = "all"
		}
		y := top + flameRow*float64(depth)
		c.add(`<g><title>%s&#10;%s</title><rect x="%.1f" y="%.0f" width="%.1f" height="%.0f" rx="1" fill="%s"/>`,
			escape(name), escape(summary.Describe(b.after, b.before)), x, y, max(w-0.5, thinnestBox), flameRow-1, b.fill(name, summary))
		if room := int((w - 6) / boxCharWidth); room >= 4 {
			c.add(`<text x="%.1f" y="%.1f" class="box">%s</text>`, x+3, y+12.5, escape(shorten(prof.ShortName(name), room)))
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
	}
	return c.finishWide(f.Title, subtitle, flameWidth, top+flameRow*float64(deepest+1)+margin)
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
	if summary.Base == nil {
		tints := [...]string{"#9ccbe8", "#f5cf7a", "#8fd4bf", "#e6b8d2", "#f0ad85", "#ebe48f", "#b9c0ea", "#c5ccd3"}
		return tints[crc32.ChecksumIEEE([]byte(prof.PackageOf(name)))%uint32(len(tints))]
	}
	const orange, blue = 28, 207
	hue, change := orange, (b.after-b.before)/b.size
	if change < 0 {
		hue = blue
	}
	strength := math.Sqrt(math.Abs(change))
	return fmt.Sprintf("hsl(%d,%.0f%%,%.0f%%)", hue, 90*strength, 86-24*strength)
}
