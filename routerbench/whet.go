package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/routerbench/adapter"
	"github.com/whet/whet/routerbench/suite"
)

const module = "github.com/whet/whet/routerbench"

// A survey is what the summary takes from whet bench's JSON.
type survey struct {
	Machine struct {
		Go, GOOS, GOARCH, CPU string
		CPUs                  int
	}
	Benchmarks []measurement
	Tables     []timeTable
	Notes      []struct{ Name, Message string }
}

type measurement struct {
	Name   string
	Ns     float64 `json:"ns_per_op"`
	Allocs float64 `json:"allocs_per_op"`
}

// A timeTable has a best rival in each row only if its unit is time.
type timeTable struct {
	Name, Unit string
	Mean       *float64 `json:"best_rival_geomean"`
	Rows       []timeRow
}

type timeRow struct {
	Cells []*timeCell
	Best  *struct {
		Column string
		Ratio  float64
	} `json:"best_rival"`
}

type timeCell struct {
	Name    string
	Ratio   *float64
	Rank    int    // 0 for a harness
	Verdict string // against ours
}

// measure runs whet bench, which writes its own reports into the output folder.
func measure(ctx context.Context, c config, plan suite.Plan, stderr io.Writer) (*survey, error) {
	dir, err := moduleDir(ctx)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "routerbench-work-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	whet, err := whetBinary(ctx, c.whet, filepath.Dir(dir), scratch, stderr)
	if err != nil {
		return nil, err
	}
	planFile := filepath.Join(scratch, "plan.json")
	if err := writeJSON(planFile, plan); err != nil {
		return nil, err
	}
	out, err := output(ctx, dir, stderr, whet, slices.Concat(c.benchFlags(), []string{"./suite", "--", "-plan=" + planFile})...)
	if err != nil {
		return nil, err
	}
	var s survey
	if err := json.Unmarshal(out, &s); err != nil {
		return nil, fmt.Errorf("read the output of whet bench: %w", err)
	}
	return &s, os.WriteFile(filepath.Join(c.out, "results.json"), out, 0o666)
}

func (c config) benchFlags() []string {
	suites := mapped(c.suites, func(s suite.Suite) string { return s.Name })
	flags := []string{
		"bench", "--json", "--bench=^Benchmark(" + strings.Join(suites, "|") + ")$", "--columns=router",
		"--budget=" + (2 * c.time).String(), // of which rivals get half each
		"--markdown-full=" + filepath.Join(c.out, "tables.md"), "--html=" + filepath.Join(c.out, "tables.html"),
		"--csv=" + filepath.Join(c.out, "results.csv"), "--svg=" + filepath.Join(c.out, "charts"),
	}
	for _, r := range c.routers {
		if r.Empty {
			flags = append(flags, "--unranked="+r.Name)
		} else if r.Name == adapter.Ours {
			flags = append(flags, "--baseline="+r.Name)
		}
	}
	return append(flags, c.whetArgs...)
}

func writeJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}

func moduleDir(ctx context.Context) (string, error) {
	out, err := output(ctx, "", io.Discard, "go", "list", "-m", "-f", "{{.Dir}}", module)
	if err != nil {
		return "", fmt.Errorf("find the benchmarks' source: %w; run this in a clone of whet", err)
	}
	return strings.TrimSpace(string(out)), nil
}

// whetBinary builds one, unless the user has named it.
func whetBinary(ctx context.Context, named, clone, scratch string, stderr io.Writer) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("-whet: %w", err)
		}
		return filepath.Abs(path)
	}
	path := filepath.Join(scratch, "whet.exe") // Windows needs the suffix, and the others ignore it
	_, err := output(ctx, clone, stderr, "go", "build", "-o", path, "./cmd/whet")
	return path, err
}

// output passes an interrupt on, so that whet can remove its scratch copy.
func output(ctx context.Context, dir string, stderr io.Writer, name string, args ...string) ([]byte, error) {
	var stdout bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, stderr
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 10*time.Second
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("%s %s: %w", strings.TrimSuffix(filepath.Base(name), ".exe"), args[0], err)
	}
	return stdout.Bytes(), nil
}

// linkedVersions returns the version of each module in this program, which links
// the same adapters as the benchmarks.
func linkedVersions() map[string]string {
	versions := map[string]string{}
	if info, ok := debug.ReadBuildInfo(); ok {
		versions[""] = info.GoVersion
		for _, m := range info.Deps {
			if m.Replace != nil {
				m.Version = m.Replace.Version
			}
			versions[m.Path] = strings.Replace(m.Version, "(devel)", "", 1)
		}
	}
	return versions
}
