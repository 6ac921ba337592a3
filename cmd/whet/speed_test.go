//go:build unix

package main

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/store/storetest"
)

var history = flag.Int("history", 1000, "the `number` of profiles that BenchmarkServe stores, a minute apart")

func buildWhet(b *testing.B) string {
	path := filepath.Join(b.TempDir(), "whet")
	goCommand(b, "build", "-o", path, ".")
	return path
}

// timeCommand reports the time and the peak memory of a whole command.
func timeCommand(b *testing.B, name string, args ...string) {
	// On Linux a child's peak starts at its parent's, which making the corpus raises.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // Other systems have no such file.
	var peak int64
	for b.Loop() {
		cmd := exec.Command(name, args...)
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, out)
		}
		peak = max(peak, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	}
	if runtime.GOOS == "darwin" {
		peak >>= 10 // It counts bytes.
	}
	b.ReportMetric(float64(peak)/1024, "peak-MiB")
}

// BenchmarkCommands sets each command beside the pprof binary, with no go command before it.
func BenchmarkCommands(b *testing.B) {
	c, whet, pprof := openCorpus(b), buildWhet(b), goCommand(b, "tool", "-n", "pprof")
	out := filepath.Join(b.TempDir(), "out")
	const function = `ssa\.Compile$`
	for _, input := range []struct {
		name  string
		files []string
	}{{"small", c.many[:1]}, {"large", []string{c.large}}, {"many", c.many}} {
		for _, command := range []struct {
			name        string
			ours, peers []string
		}{
			{"top", []string{"top"}, []string{"-top"}},
			{"list", []string{"list", function}, []string{"-list", function}},
			{"callers", []string{"callers", function}, []string{"-peek", function}},
			{"dot", []string{"export", "-o", out + ".dot"}, []string{"-dot", "-output", out}},
			{"pprof", []string{"export", "-o", out + ".pprof"}, []string{"-proto", "-output", out}},
		} {
			name := fmt.Sprintf("input=%s/command=%s/impl=", input.name, command.name)
			b.Run(name+"whet", func(b *testing.B) { timeCommand(b, whet, slices.Concat(command.ours, input.files)...) })
			b.Run(name+"pprof", func(b *testing.B) { timeCommand(b, pprof, slices.Concat(command.peers, input.files)...) })
		}
	}
}

// startViewer returns the first URL that a command prints.
func startViewer(b *testing.B, name string, args ...string) (*exec.Cmd, string) {
	r, w, err := os.Pipe()
	must(b, err)
	cmd := exec.Command(name, args...)
	cmd.Stdout, cmd.Stderr = w, w
	must(b, cmd.Start())
	must(b, w.Close())
	b.Cleanup(func() {
		_ = cmd.Process.Kill() // It may have ended.
		_ = cmd.Wait()
		r.Close()
	})
	for lines := bufio.NewScanner(r); lines.Scan(); {
		if address := regexp.MustCompile(`http://[\w.:]+`).FindString(lines.Text()); address != "" {
			go io.Copy(io.Discard, r) //nolint:errcheck // it ends with the server
			return cmd, address
		}
	}
	b.Fatalf("%s printed no URL", name)
	return nil, ""
}

func call(method, address string, body []byte) error {
	req, err := http.NewRequest(method, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if _, err := io.Copy(io.Discard, resp.Body); err != nil || resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s: %w", address, resp.Status, err)
	}
	return nil
}

// BenchmarkView sets each reply of the API beside the page of pprof's server that holds the same.
func BenchmarkView(b *testing.B) {
	c := openCorpus(b)
	_, ours := startViewer(b, buildWhet(b), "view", "--no-open", c.large)
	_, peers := startViewer(b, goCommand(b, "tool", "-n", "pprof"), "-no_browser", "-http=localhost:", c.large)
	for deadline := time.Now().Add(10 * time.Second); call("GET", peers+"/ui/top", nil) != nil && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond) // It prints its URL before it listens.
	}
	const function = "cmd/compile/internal/ssa.Compile"
	for _, reply := range [][3]string{{"top", "top", "top"}, {"flame", "tree", "flamegraph"}, {"source", "source?function=" + function, "source?f=" + function + "$"}} {
		for _, impl := range [][2]string{{"whet", ours + "/api/v1/" + reply[1]}, {"pprof", peers + "/ui/" + reply[2]}} {
			b.Run("reply="+reply[0]+"/impl="+impl[0], func(b *testing.B) {
				for b.Loop() {
					must(b, call("GET", impl[1], nil))
				}
			})
		}
	}
}

// BenchmarkServe needs -benchtime=1x. Its yardstick is pprof's merge of the 1,000 files.
func BenchmarkServe(b *testing.B) {
	c, whet := openCorpus(b), buildWhet(b)
	b.Run("pprof", func(b *testing.B) {
		timeCommand(b, goCommand(b, "tool", "-n", "pprof"), append([]string{"-top"}, c.many...)...)
	})
	var files [][]byte
	for _, file := range c.many {
		data, err := os.ReadFile(file)
		must(b, err)
		files = append(files, data)
	}
	start := time.Now().Truncate(24 * time.Hour).Add(-time.Duration(*history) * time.Minute)
	b.Run("ingest-by-1", func(b *testing.B) {
		_, address := startViewer(b, whet, "serve", "--listen", "localhost:0", "--data", storetest.Place(b))
		ingest(b, address, files, len(files), 1, start)
	})
	place := storetest.Place(b)
	server, address := startViewer(b, whet, "serve", "--listen", "localhost:0", "--data", place)
	b.Run("ingest-by-8", func(b *testing.B) {
		b.ReportMetric(float64(ingest(b, address, files, *history, 8, start))/(1<<20), "uploads-MiB")
		reportPeak(b, server)
	})
	time.Sleep(15 * time.Second) // for the last hours and days to be summed
	for _, reply := range []string{"top", "tree", "timeline"} {
		b.Run(reply, func(b *testing.B) {
			const ranges = 10
			for i := range ranges { // No two are alike, and none ends on an hour.
				margin := time.Duration(1+7*i) * time.Minute
				from, to := start.Add(margin).UTC(), start.Add(time.Duration(*history)*time.Minute-margin).UTC()
				must(b, call("GET", address+"/api/v1/"+reply+"?service=shop&sample=cpu&from="+from.Format(time.RFC3339)+"&to="+to.Format(time.RFC3339), nil))
			}
			b.ReportMetric(float64(b.Elapsed())/ranges, "ns/op")
			reportPeak(b, server)
			reportDisk(b, place)
		})
	}
}

// ingest uploads the files over and over, and returns their size in all.
func ingest(b *testing.B, address string, files [][]byte, count, clients int, start time.Time) (size int) {
	http.DefaultTransport.(*http.Transport).MaxIdleConnsPerHost = clients
	var group errgroup.Group
	group.SetLimit(clients)
	b.ResetTimer()
	for i := range count {
		file, from := files[i%len(files)], start.Unix()+60*int64(i)
		size += len(file)
		group.Go(func() error {
			return call("POST", fmt.Sprintf("%s/ingest?name=shop&format=pprof&from=%d&until=%d", address, from, from+10), file)
		})
	}
	must(b, group.Wait())
	b.StopTimer()
	return size
}

// reportPeak does nothing where there is no /proc.
func reportPeak(b *testing.B, cmd *exec.Cmd) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
	if m := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status); m != nil {
		peak, _ := strconv.ParseFloat(string(m[1]), 64)
		b.ReportMetric(peak/1024, "peak-MiB")
	}
}

func reportDisk(b *testing.B, place string) {
	if strings.Contains(place, "://") {
		return
	}
	var size int64
	must(b, filepath.Walk(place, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	}))
	b.ReportMetric(float64(size)/(1<<20), "disk-MiB")
}
