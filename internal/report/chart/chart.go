// Package chart draws SVG that stands alone or inside HTML, on a light or a dark
// page. Each mark has a label of its own, so that none depends on colour alone.
package chart

import (
	"encoding/xml"
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Chart can draw itself.
type Chart interface {
	// SVG returns one svg element, with all text escaped.
	SVG() string
}

const (
	width     = 800.0
	margin    = 16.0
	top       = 62.0 // below the titles
	charWidth = 7.0  // a generous mean, as the reader's font is unknown
	colours   = 7
)

// The series' colours are Okabe and Ito's, which colour-blind readers can tell
// apart. The rules are scoped, since inline SVG shares the page's style sheet.
const style = `.chart{--bg:#fff;--ink:#1f2328;--dim:#59636e;--rule:#dde1e6;--band:#eef0f3;` +
	`--blue:#0072b2;--red:#c85200;font:12px system-ui,sans-serif}
@media (prefers-color-scheme:dark){.chart{--bg:#14181e;--ink:#e6eaef;--dim:#9aa4af;--rule:#323943;` +
	`--band:#232932;--blue:#3d9be0;--red:#f0803c}}
.chart text{fill:var(--ink,#000)}.chart .dim{fill:var(--dim,#555)}` +
	`.chart .title{font-size:15px;font-weight:600}.chart .bold{font-weight:600}
.chart .box{fill:#1f2328;font-size:11px}.chart .end{text-anchor:end}.chart .mid{text-anchor:middle}
.chart .bg{fill:var(--bg,#fff)}.chart .band{fill:var(--band,#eee)}` +
	`.chart .rule{stroke:var(--rule,#ddd)}.chart .axis{stroke:var(--dim,#555)}
.chart .mark{fill:currentColor}.chart .line{fill:none;stroke:currentColor;stroke-width:2;stroke-linejoin:round}
.chart .dash1{stroke-dasharray:7 4}.chart .dash2{stroke-dasharray:2 3}
.chart .c0,.chart .good{color:var(--blue,#0072b2)}.chart .c1{color:#e69f00}` +
	`.chart .c2{color:#009e73}.chart .c3{color:#cc79a7}
.chart .c4{color:#56b4e9}.chart .c5,.chart .bad{color:var(--red,#c85200)}` +
	`.chart .c6,.chart .neutral{color:var(--dim,#555)}`

// A canvas gathers a chart's elements.
type canvas struct{ strings.Builder }

// add passes format on untouched, or go vet would not check its callers.
func (c *canvas) add(format string, args ...any) {
	fmt.Fprintf(c, format, args...)
	c.WriteByte('\n')
}

func (c *canvas) text(x, y float64, class, text string) {
	c.add(`<text x="%.1f" y="%.1f" class="%s">%s</text>`, x, y+4, class, escape(text))
}

func (c *canvas) line(x1, y1, x2, y2 float64, class string) {
	c.add(`<path d="M%.1f %.1fL%.1f %.1f" class="%s"/>`, x1, y1, x2, y2, class)
}

func (c *canvas) rect(x, y, w, h float64, class string) {
	c.add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" class="%s"/>`, x, y, w, h, class)
}

// marker draws one of a few shapes, by series.
func (c *canvas) marker(x, y float64, shape int, class string) {
	shapes := [...]string{
		"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-3.5-3.5h7v7h-7z", "m0-5l5 9h-10z",
		"m0-5l5 5l-5 5l-5-5z", "m0 5l5-9h-10z",
	}
	c.add(`<path d="M%.1f %.1f%s" class="mark %s"/>`, x, y, shapes[shape%len(shapes)], class)
}

// finish puts the elements under their titles, in an svg element.
func (c *canvas) finish(title, subtitle string, height float64) string {
	return c.finishWide(title, subtitle, width, height)
}

func (c *canvas) finishWide(title, subtitle string, width, height float64) string {
	var svg canvas
	svg.add(`<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" `+
		`width="%.0f" height="%.0f" viewBox="0 0 %.0f %.0f">`, width, height, width, height)
	svg.add("<title>%s</title>\n<style>%s</style>", escape(title), style)
	svg.rect(0, 0, width, height, "bg")
	svg.text(margin, 20, "title", shorten(title, int(width*0.11)))
	svg.text(margin, 40, "dim", shorten(subtitle, int(width*0.15)))
	return svg.String() + c.String() + "</svg>\n"
}

func escape(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text)) // a Builder can't fail
	return b.String()
}

// shorten cuts out the middle, as names tend to differ at their ends.
func shorten(text string, limit int) string {
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	return string(runes[:limit/3]) + "…" + string(runes[len(runes)-(limit-limit/3-1):])
}

func textWidth(text string) float64 { return charWidth * float64(utf8.RuneCountInString(text)) }

func colour(series int) string { return fmt.Sprintf("c%d", series%colours) }
