package doc_test

import (
	"strings"
	"testing"

	"github.com/whet/whet/internal/report/doc"
)

type fruit struct {
	name   string
	weight *float64
}

func fruitColumns() []doc.Column[fruit] {
	return []doc.Column[fruit]{
		{Name: "name", Cell: func(f fruit) doc.Phrase { return doc.Code.Of(f.name) }},
		{
			Name: "weight", Layout: doc.Right,
			Cell: func(f fruit) doc.Phrase {
				if f.weight == nil {
					return nil
				}
				return doc.Plain.Sprintf("%.0f g", *f.weight)
			},
			Fields: []doc.Field[fruit]{doc.NumberField("grams", func(f fruit) *float64 { return f.weight })},
		},
		{NoCSV: true, Cell: func(fruit) doc.Phrase { return nil }},
		{Fields: []doc.Field[fruit]{doc.TextField("kind", func(fruit) string { return "fruit" })}},
	}
}

func TestOneListOfColumnsServesEveryFormat(t *testing.T) {
	fruits := []fruit{{"梨", new(150.25)}, {"melon", nil}}
	report := doc.Untitled(doc.TableOf(fruits, fruitColumns()))
	wantText(t, written(t, terminalOf(0), report), `
  name   weight
  梨      150 g
  melon
`)
	wantText(t, written(t, doc.Markdown, report), "| name | weight |\n|:--|--:|\n| `梨` | 150 g |\n| `melon` |  |\n")
	wantInOrder(t, written(t, doc.HTML, report), `<th class="r"><span>weight</span></th></tr>`, "梨", "150 g", "melon")
	wantText(t, csvOf(t, fruits...), "name,grams,kind\n梨,150.25,fruit\nmelon,,fruit\n")
}

func csvOf(t *testing.T, fruits ...fruit) string {
	t.Helper()
	var out strings.Builder
	if err := doc.CSV(&out, fruits, fruitColumns()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestUsersTextStaysTextInCSV(t *testing.T) {
	wantText(t, csvOf(t, fruit{"=1+1", new(-1.0)}, fruit{"\t@a", nil}, fruit{"a,\"b\"\x07", nil}), `
name,grams,kind
'=1+1,-1,fruit
' @a,,fruit
"a,""b"" ",,fruit
`)
}

func TestATerminalPutsEachCellWhereItsLayoutSays(t *testing.T) {
	table := doc.Table{Headless: true, Bullet: doc.Good.Of("+"), Header: []doc.Header{
		{Layout: doc.Right, MinWidth: 3}, {Layout: doc.Aside}, {Layout: doc.Flow},
		{Layout: doc.Margin}, {Layout: doc.Below},
	}}
	text := doc.Plain.Of
	table.Add(text("1"), text("aside"), text("flow"), text("margin"), text("below"))
	table.Add(text("22"), nil, text("f"), text("m"))
	table.Rows[1].Details = []doc.Block{paragraph("detail")}
	wantText(t, written(t, terminalOf(0), doc.Untitled(table)), `
  +   1  flow margin (aside)
         below
  +  22  f m
      detail
`)
}

func TestAFittedTableKeepsTheEndOfAName(t *testing.T) {
	const long = "example.com/a/very/long/path.Function"
	table := doc.Table{Header: []doc.Header{{Layout: doc.Name}, {Layout: doc.Aside}}}
	table.Add(doc.Code.Of(long), doc.Plain.Of("new"))
	table.Add(doc.Faint.Of(long))
	report := doc.Untitled(table)
	report.Fitted = true
	wantText(t, written(t, terminalOf(30), report), `
  …ry/long/path.Function (new)
  example.com/a/very/long/pat…
`)
}

func TestRivalsLineUpAndAreDealtOutToFit(t *testing.T) {
	standing := func(value, ratio string) doc.Phrase {
		return doc.Standing(doc.Span{Text: value}, doc.Span{Text: ratio}, doc.Span{})
	}
	table := doc.Table{Rivals: true, Header: []doc.Header{
		{}, {Name: doc.Code.Of("a"), Layout: doc.Right}, {Name: doc.Code.Of("b"), Layout: doc.Right},
	}}
	table.Add(doc.Code.Of("n=1"), standing("5", "1x"), standing("50", "10x"))
	table.Add(doc.Code.Of("n=2"), standing("10", "1x"), standing("20", "2x"))
	wantText(t, written(t, terminalOf(20), doc.Untitled(table)), `
             a
  n=1     5 1x
  n=2    10 1x

              b
  n=1    50 10x
  n=2    20  2x
`)
	wantText(t, written(t, doc.Markdown, doc.Untitled(table.Turned())),
		"|  | `n=1` | `n=2` |\n|:--|--:|--:|\n| `a` | 5 1x | 10 1x |\n| `b` | 50 10x | 20 2x |\n")
}
