package prof

import (
	"fmt"
	"math"
	"strings"

	"github.com/whet/whet/internal/gocode/symbol"
)

// DOT returns the graph in Graphviz's language. Node i has the id "n" + i, and
// nodes and calls have a class for a style sheet: "heat0" to "heat4" by cost, or
// in a comparison "heat0", "more1" to "more4", or "less1" to "less4".
func (g Graph) DOT() string {
	var out strings.Builder
	caption := g.Caption()
	if g.Omitted > 0 {
		caption += fmt.Sprintf("; the %d functions that matter most, of %d", len(g.Nodes), len(g.Nodes)+g.Omitted)
	}
	fmt.Fprintf(&out, "digraph profile {\ngraph [label=%s labelloc=t fontname=Helvetica fontsize=12 nodesep=0.25 ranksep=0.3]\n", dotString(caption))
	out.WriteString("node [shape=box style=\"filled,rounded\" fontname=Helvetica color=\"#8b949e\"]\nedge [fontname=Helvetica fontsize=10 color=\"#6e7781\"]\n")
	for i, n := range g.Nodes {
		lines := []string{symbol.Short(n.Name), "total " + g.Describe(n.Total, n.Base.Total)}
		if n.Self != 0 || n.Base.Self != 0 {
			lines = append(lines, "self "+g.Describe(n.Self, n.Base.Self))
		}
		class, fill := g.shade(n.Total, n.Base.Total)
		size := 10 + 16*math.Sqrt(g.share(n.Self, n.Base.Self))
		fmt.Fprintf(&out, "n%d [id=n%[1]d class=%s label=%s tooltip=%s fontsize=%.0f fillcolor=%q]\n", i, class, dotString(lines...), dotString(n.Name), size, fill)
	}
	for _, c := range g.Calls {
		text, style := " "+g.signed(c.Total), "solid"
		if g.Base != nil {
			text = " " + g.Format(c.Base) + " →" + text
		}
		if c.Inlined {
			text += " (inlined)"
		}
		if c.Indirect {
			style = "dashed"
		}
		class, _ := g.shade(c.Total, c.Base)
		share := g.share(c.Total, c.Base)
		fmt.Fprintf(&out, "n%d -> n%d [class=%s label=%s style=%s penwidth=%.1f weight=%.0f]\n", c.Caller, c.Callee, class, dotString(text), style, 1+5*share, 1+100*share)
	}
	return out.String() + "}\n"
}

func (g Graph) share(value, base float64) float64 {
	whole := g.whole()
	if g.Difference { // Its changes may cancel.
		whole = g.Total
	}
	return min(1, ratio(larger(value, base), whole))
}

// shade uses orange for more and blue for less, which colour-blind readers can tell apart.
func (g Graph) shade(value, base float64) (class, fill string) {
	level := 0
	for _, least := range []float64{0.01, 0.05, 0.15, 0.4} {
		if g.share(value-base, 0) >= least {
			level++
		}
	}
	name, fills := "heat", [...]string{"#f3f4f6", "#fef0dc", "#fddcb0", "#fbbf7e", "#f59e52"}
	switch {
	case !g.ShowsChanges() || level == 0:
	case value > base:
		name = "more"
	default:
		name, fills = "less", [...]string{"", "#e1eefa", "#bfdcf5", "#94c4ee", "#68aae4"}
	}
	return fmt.Sprint(name, level), fills[level]
}

// dotString quotes lines of text. Graphviz reads HTML entities even in quotes,
// and refuses very long strings.
func dotString(lines ...string) string {
	const limit = 500
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	quoted := make([]string, len(lines))
	for i, line := range lines {
		quoted[i] = escaper.Replace(fmt.Sprintf("%.*s", limit, printable(line)))
	}
	return `"` + strings.Join(quoted, `\n`) + `"`
}
