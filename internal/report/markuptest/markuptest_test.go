package markuptest

import (
	"strings"
	"testing"
)

const (
	drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="8" height="6" viewBox="0 0 8 6"><title>Info</title>` +
		`<rect x="-1.5" width="2" fill="hsl(28,90%,62%)"/><path d="M1 2l5-9h-10z"/><polyline points="1,2 3,4"/><text>5 ns</text></svg>`
	document = `<!doctype html><html><meta charset="utf-8"><p id="a"><a href="#a">50%</a><i style="width:2.5%"></i></p>` +
		`<code>math.NaN()</code><script type="application/json">{}</script>` + drawing + `</html>`
)

func TestEachKindOfFaultIsFound(t *testing.T) {
	if err := HTML(document); err != nil {
		t.Fatal(err)
	}
	for _, edit := range [][2]string{
		{"0 0 8 6", "0 0 %!f(BADINDEX) 6"}, {"0 0 8 6", "0 0 8"}, {` viewBox="0 0 8 6"`, ""}, {`width="2"`, `width="-2"`}, {`x="-1.5"`, `x=""`},
		{`x="-1.5"`, `x="1" x="2"`}, {"90%", "NaN%"}, {"l5-9", "l5"}, {"3,4", "3,+Inf"}, {"5 ns", "+Infx"}, {"5 ns", "a & b"}, {"</text>", ""}, {"</svg>", ""},
		{"<!doctype html>", ""}, {"</i>", ""}, {"</html>", ""}, {"50%", "50%!(NOVERB)"}, {"50%", "NaN%"}, {"2.5%", "ZgotmplZ%"}, {"2.5%", "%"},
		{`"#a"`, `"#b"`}, {"<i ", `<i id="a" `}, {"{}", "{"}, {"math.NaN()", "%!s(MISSING)"},
	} {
		if HTML(strings.Replace(document, edit[0], edit[1], 1)) == nil {
			t.Errorf("%q in place of %q passes", edit[1], edit[0])
		}
	}
	for _, text := range []string{"", drawing + drawing, drawing + "more"} {
		if SVG(text) == nil {
			t.Errorf("%q passes", text)
		}
	}
	if Files(t.TempDir()) == nil {
		t.Error("an empty folder passes")
	}
}
