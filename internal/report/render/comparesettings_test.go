package render

import (
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/grid"
)

const command = `./cmd/app -in=a/n=1 'two words' -8`

func withResources() bench.Run {
	return bench.Run{Samples: []driver.Sample{{N: 1, Time: 2e7, CPU: 3e7, Peak: 5 << 20}}, HasResources: true}
}

func tradeOff(setting, name string) *bench.Report {
	peak := comparison(name, unit.Peak, 2, bench.Worse)
	peak.Base, peak.Head = 5<<20, 10<<20
	return &bench.Report{
		Base: "the working tree", Head: setting, Runs: map[bench.Benchmark][2]bench.Run{benchmark(name): {withResources(), withResources()}},
		Comparisons: []bench.Comparison{
			comparison(name, unit.Time, 0.8, bench.Better), comparison(name, unit.Bytes, 1, bench.Same),
			comparison(name, unit.CPU, 1, bench.Same), peak,
		},
	}
}

func TestASettingShowsItsTradeOffInEveryFormat(t *testing.T) {
	r := Tried([]*bench.Report{tradeOff("GOGC=400", "TestParse"), tradeOff("-pgo", "TestParse")})
	const tally = "time better; CPU same; peak memory worse"
	wantInOrder(t, written(t, asText, r), "Trying GOGC=400", "time", "CPU", "100 ns", "peak memory", "5 MiB", "10 MiB", tally, "Trying -pgo")
	wantInOrder(t, written(t, asMarkdown, r), "GOGC=400", tally, "| test |", "without", "CPU", "peak memory", "-pgo")
	wantInOrder(t, written(t, asHTML, r), "GOGC=400", tally, "<svg", "peak memory", "-pgo")
	wantInOrder(t, written(t, asCSV, r), "verdict,setting", "peak-B", "worse,GOGC=400")
	wantInOrder(t, written(t, asJSON, r), `"comparisons"`, `"setting": "GOGC=400"`, `"setting": "-pgo"`)
	wantInOrder(t, written(t, GoText, r), "setting: GOGC=400\nversion: base", "BenchmarkTestParse", "cpu-ns/op", "5242880 peak-B", "setting: -pgo")
}

func TestACommandIsCalledOneAndKeepsItsName(t *testing.T) {
	wantInOrder(t, written(t, asMarkdown, Compared(tradeOff("head", command))), "1 command got worse", "| command |", "CPU")

	m := bench.Measurement{
		Benchmark: benchmark(command), NsPerOp: 2e7, Low: 2e7, High: 2e7, Run: withResources(),
		Metrics: map[string]float64{unit.CPU: 3e7, unit.Peak: 5 << 20},
	}
	if _, err := grid.Plan([]bench.Benchmark{m.Benchmark}, grid.Options{Columns: "n"}); err == nil {
		t.Error("a command's argument was taken for a key")
	}
	r := Measured(&bench.Survey{Benchmarks: []bench.Measurement{m}}, nil)
	wantInOrder(t, written(t, asMarkdown, r), "1 command measured", "CPU/op", "peak memory", "30.0 ms", "5 MiB")

	reader := benchfmt.NewReader(strings.NewReader(written(t, GoText, r)), "text")
	var names []string
	for reader.Scan() {
		if result, ok := reader.Result().(*benchfmt.Result); ok {
			names = append(names, result.Name.String())
		}
	}
	if len(names) != 1 || names[0] != "Command_cmd_app_in_a_n_1_two_words_8" {
		t.Errorf("benchstat would read %q", names)
	}
}
