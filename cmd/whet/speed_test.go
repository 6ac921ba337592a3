//go:build unix

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"
	"time"
)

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
