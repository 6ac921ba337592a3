//go:build unix

package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"sort"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"
)

var (
	corpusDir      = flag.String("corpus", "", "keep the benchmarks' profiles in this `folder`, and reuse them")
	corpusPackages = flag.String("corpus.packages", "net/http go/types runtime cmd/compile/internal/ssagen", "profile the compiler on these `packages`")
)

// A corpus is real stacks: the compiler's, as it allocates while building big packages.
type corpus struct {
	large string   // all of them, about 200,000
	many  []string // 1,000 CPU profiles of about 50 kB, drawn from those by weight
}

func openCorpus(b *testing.B) corpus {
	dir := *corpusDir
	if dir == "" {
		dir = b.TempDir()
	}
	c := corpus{large: filepath.Join(dir, "large.pb.gz")}
	for i := range 1000 {
		c.many = append(c.many, filepath.Join(dir, fmt.Sprintf("%04d.pb.gz", i)))
	}
	if _, err := os.Stat(c.large); err == nil {
		return c
	}
	must(b, os.MkdirAll(dir, 0o777))
	large := profileCompiler(b)
	draw := sampler(large)
	for i, file := range c.many {
		writeProfile(b, file, draw(i))
	}
	writeProfile(b, c.large, large)
	return c
}

func must(b testing.TB, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func profileCompiler(b *testing.B) *profile.Profile {
	dir := b.TempDir()
	for pkg := range strings.FieldsSeq(*corpusPackages) {
		goCommand(b, "build", "-gcflags=-memprofilerate=2048 -memprofile="+dir+"/", pkg)
	}
	files, err := filepath.Glob(filepath.Join(dir, "*"))
	must(b, err)
	var parts []*profile.Profile
	for _, file := range files {
		data, err := os.ReadFile(file)
		must(b, err)
		part, err := profile.ParseData(data)
		must(b, err)
		parts = append(parts, part)
	}
	merged, err := profile.Merge(parts)
	must(b, err)
	return merged
}

// sampler returns a maker of 10 s CPU profiles, a minute apart.
func sampler(from *profile.Profile) func(n int) *profile.Profile {
	const draws, period = 1000, int64(10 * time.Millisecond)
	var sums []int64
	var sum int64
	for _, s := range from.Sample {
		sum += s.Value[0]
		sums = append(sums, sum)
	}
	random := rand.New(rand.NewPCG(1, 2))
	return func(n int) *profile.Profile {
		cpu := &profile.ValueType{Type: "cpu", Unit: "nanoseconds"}
		p := &profile.Profile{
			SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}, cpu}, PeriodType: cpu, Period: period,
			TimeNanos: time.Date(2026, 1, 1, 0, n, 0, 0, time.UTC).UnixNano(), DurationNanos: int64(10 * time.Second), Mapping: from.Mapping,
		}
		for range draws {
			at := random.Int64N(sum)
			stack := from.Sample[sort.Search(len(sums), func(i int) bool { return sums[i] > at })].Location
			p.Sample = append(p.Sample, &profile.Sample{Location: stack, Value: []int64{1, period}})
		}
		return p.Compact()
	}
}

func writeProfile(b *testing.B, path string, p *profile.Profile) {
	file, err := os.Create(path)
	must(b, err)
	must(b, p.Write(file))
	must(b, file.Close())
}

func goCommand(b *testing.B, args ...string) string {
	b.Helper()
	cmd := exec.Command("go", args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	must(b, err)
	return strings.TrimSpace(string(out))
}
