package saved

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/whet/whet/internal/measure/bench"
)

const (
	header = "goos: linux\ngoarch: arm64\npkg: shop/cart\ncpu: Fast One\n"
	sum    = "BenchmarkSum-4   \t    5000\t       210.5 ns/op\n"
	clean  = header + sum + "PASS\nok  \tshop/cart\t1.204s\n"
	gotSum = "shop/cart BenchmarkSum-4 210.5 ns/op"
)

func eachLine(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n"
}

func event(pkg, output string) string {
	line, _ := json.Marshal(map[string]string{"Action": "output", "Package": pkg, "Output": output})
	return string(line) + "\n"
}

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

var readCases = []struct {
	name, text     string
	results, notes []string
}{
	{"clean", clean, []string{gotSum}, nil},
	{"CRLF", strings.ReplaceAll(clean, "\n", "\r\n"), []string{gotSum}, nil},
	{"CR", strings.ReplaceAll(clean, "\n", "\r"), []string{gotSum}, nil},
	{"UTF-16LE", utf16(unicode.LittleEndian, clean), []string{gotSum}, nil},
	{"UTF-16BE", utf16(unicode.BigEndian, clean), []string{gotSum}, nil},
	{"UTF-8 mark", "\ufeffpkg: shop/cart\n" + sum, []string{gotSum}, nil},
	{"pasted", eachLine("    ", strings.ReplaceAll(clean, "\t", "  ")), []string{gotSum}, nil},
	{"colour", eachLine("\x1b[32m", strings.ReplaceAll(clean, "\t", "\x1b[0m\t")), []string{gotSum}, nil},
	{"GitHub", eachLine("2026-03-04T05:06:07.1234567Z ", header+sum), []string{gotSum}, nil},
	{"gh run view", eachLine("test\tRun BenchmarkAll\t2026-03-04T05:06:07.1234567Z ", header+sum), []string{gotSum}, nil},
	{"GitLab", eachLine("2026-03-04T05:06:07.123456Z 01O ", header+sum), []string{gotSum}, nil},
	{"Jenkins", eachLine("[2026-03-04T05:06:07.123Z] ", header+sum), []string{gotSum}, nil},
	{"ts", eachLine("Mar  4 05:06:07 ", header+sum), []string{gotSum}, nil},
	{"docker build", eachLine("#9 12.34 ", header+sum), []string{gotSum}, nil},
	{"another prefix", eachLine("app-1  | ", clean), []string{gotSum}, nil},
	{"no pkg line", sum + "ok  \tshop/cart\t1.2s\n", []string{gotSum}, nil},
	{"files named on the command line", sum + "ok  \tcommand-line-arguments\t1.2s\n", []string{" BenchmarkSum-4 210.5 ns/op"}, nil},
	{"two packages", clean + strings.ReplaceAll(clean, "cart", "till"), []string{gotSum, "shop/till BenchmarkSum-4 210.5 ns/op"}, nil},
	{"two packages under one header", header + sum + "pkg: shop/till\n" + sum, []string{gotSum, "shop/till BenchmarkSum-4 210.5 ns/op"}, nil},
	{"a printed pkg line", header + "pkg: fmt\n" + sum + "ok  \tshop/cart\t1.2s\n", []string{gotSum}, nil},
	{"printed lines", header + "BenchmarkSum-4 \t3 4 items\npkg: fmt\n7\t8 rows\nBenchmarking\tnow\n\n    5000\t       210.5 ns/op\n", []string{gotSum}, nil},
	{"its own name printed", header + "BenchmarkSum-4 \tBenchmarkSum\t100\nBenchmarkSum\t5000\n    5000\t       210.5 ns/op\n", []string{gotSum}, []string{"(f:6)"}},
	{"glued text", header + "warm 9BenchmarkSum-4 \twarm 9    5000\t       210.5 ns/op\n", []string{gotSum}, nil},
	{"a trimmed tab", header + "BenchmarkSum-4\nseed: 3\n    5000\t       210.5 ns/op\n", []string{gotSum}, nil},
	{"log lines that say ok", header + "migration ok in 1.2s\nBenchmarkSum-4 \tup\nINFO\tok\tdb\t0.5s\nchecks FAIL after 2.0s\n    5000\t       210.5 ns/op\n", []string{gotSum}, nil},
	{"a JSON log", header + "BenchmarkSum-4 \tup\n" + `{"Time":"noon","Level":"info"} and more` + "\n    5000\t       210.5 ns/op\n", []string{gotSum}, nil},
	{"a closing line with single spaces", sum + "ok shop/cart 1.2s\n", []string{gotSum}, nil},
	{"a printed result", header + "BenchmarkSum-4 \tBenchmarkOther 1 2 ns/op\n    5000\t       210.5 ns/op\n", []string{gotSum}, nil},
	{"logs", header + sum + "--- BENCH: BenchmarkSum-4\n    sum_test.go:9: " + sum + "        " + sum + sum, []string{gotSum, gotSum}, nil},
	{"-v", header + "BenchmarkSum\n    sum_test.go:9: 1\t2 ns/op\n        " + sum + sum, []string{gotSum}, nil},
	{
		"-json with packages in turn",
		event("shop/cart", "BenchmarkSum-4 \t") + event("shop/till", "BenchmarkPay \t") + event("shop/cart", "  5000\t 210.5 ns/op\n") + event("shop/till", "  1\t 9 ns/op\n"),
		[]string{gotSum, "shop/till BenchmarkPay 9 ns/op"}, nil,
	},
	{
		"broken -json",
		event("shop/cart", sum) + event("shop/cart", "BenchmarkPay-4 \t") + `{"Action":"outp` + "\n" + event("shop/cart", "  1\t 9 ns/op\n"),
		[]string{gotSum}, []string{"broken line of -json output (f:3)", "BenchmarkPay has no count and values that can be read after its name (f:2)", "(f:4)"},
	},
	{
		"odd values", header + "BenchmarkOdd \t 1\t 2e-06 sec/op\t NaN hit-%\t -Inf x/s\t -3.5 µ\t 1 µ\t 0 B/op\n",
		[]string{"shop/cart BenchmarkOdd 2000 ns/op -3.5 µ 0 B/op"}, []string{"NaN hit-%", "-Inf x/s", "µ twice"},
	},
	{
		"failure", header + "BenchmarkPay-4 \t--- FAIL: BenchmarkPay-4\n    pay_test.go:3: no\n" + sum + "FAIL\tshop/cart\t0.1s\nFAIL\tshop/till [build failed]\n",
		[]string{gotSum}, []string{"BenchmarkPay failed (f:5)", "shop/cart failed", "shop/till failed"},
	},
	{"panic", header + sum + "BenchmarkPay-4 \tpanic: no\n\nexit status 2\n" + clean, []string{gotSum, gotSum}, []string{"BenchmarkPay has no count and values that can be read after its name (f:6)"}},
	{"cut short", header + sum + "BenchmarkPay-4 \t  100\t  12", []string{gotSum}, []string{"(f:6)"}},
	{"numbers retyped", header + sum + "BenchmarkA \t 9\t 1,5 ns/op\t 8 B/op\nBenchmarkB \t 9\t 1 234 ns/op\n", []string{gotSum}, []string{"(f:6)", "(f:7)"}},
	{"numbers with no name", header + sum + "  100\t  12 ns/op\nBenchmarkA 9 1,5 ms\n", []string{gotSum}, []string{"(f:6)", "(f:7)"}},
	{"bad Unit lines", "Unit ns/op better=higher\nUnit x better=up\nUnit tests passed\n" + clean, []string{gotSum}, []string{"already better lower (f:1)", "higher or lower (f:2)"}},
}

func TestReadRecoversResultsAndNotesTheRest(t *testing.T) {
	for _, c := range readCases {
		t.Run(c.name, func(t *testing.T) {
			f := mustRead(t, "f", c.text)
			var results []string
			for _, r := range f.results {
				text := r.pkg + " " + r.printed
				for _, v := range r.values {
					text += fmt.Sprintf(" %v %s", v.amount, v.unit)
				}
				results = append(results, text)
			}
			if !slices.Equal(results, c.results) {
				t.Errorf("results are %q, want %q", results, c.results)
			}
			if !slices.EqualFunc(f.notes, c.notes, func(n bench.Note, want string) bool { return strings.Contains(n.String(), want) }) {
				t.Errorf("notes are %q, want %q", f.notes, c.notes)
			}
		})
	}
}

func TestReadErrorsNameTheFile(t *testing.T) {
	for want, r := range map[string]io.Reader{
		"old.txt has no benchmark results": strings.NewReader(""),
		"BenchmarkPay failed (old.txt:1)":  strings.NewReader("--- FAIL: BenchmarkPay\n"),
		"old.txt:2: the line is over":      strings.NewReader(sum + strings.Repeat("x", maxLine+1)),
	} {
		if _, err := Read("old.txt", r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error is %v, want %q", err, want)
		}
	}
}

func TestFaultsPastTheLimitAreCounted(t *testing.T) {
	notes := mustRead(t, "f", sum+strings.Repeat("--- FAIL: BenchmarkPay\n", maxNotes+7)).allNotes()
	if last := notes[len(notes)-1].Message; len(notes) != maxNotes+1 || !strings.Contains(last, "7 more") {
		t.Errorf("%d notes end with %q", len(notes), last)
	}
}

func FuzzReadAndCompare(f *testing.F) {
	for _, c := range readCases {
		f.Add(c.text, clean)
	}
	f.Fuzz(func(t *testing.T, oldText, newText string) {
		older, err := Read("old", strings.NewReader(oldText))
		if err != nil {
			return
		}
		itself, err := Compare(older, older, bench.Gate{})
		if err != nil {
			t.Fatalf("a file has nothing in common with itself: %v", err)
		}
		if v := bench.Overall(itself.Comparisons); v == bench.Better || v == bench.Worse {
			t.Errorf("a file is %s than itself", v)
		}
		checkBounds(t, itself)
		if newer, err := Read("new", strings.NewReader(newText)); err == nil {
			if report, err := Compare(older, newer, bench.Gate{}); err == nil {
				checkBounds(t, report)
			}
		}
	})
}

// checkBounds holds what scripts rely on in --json.
func checkBounds(t *testing.T, report *bench.Report) {
	t.Helper()
	if _, err := json.Marshal(report); err != nil {
		t.Fatal(err)
	}
	for _, c := range report.Comparisons {
		if (c.Ratio == nil) != (c.Base == 0) || c.Ratio != nil && (*c.Low > *c.Ratio || *c.Ratio > *c.High) {
			t.Errorf("the bounds don't hold the ratio: %+v", c)
		}
	}
}

func mustRead(t *testing.T, name, text string) *File {
	t.Helper()
	f, err := Read(name, strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return f
}
