//go:build unix

package main

import (
	"flag"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/server/store/storetest"
)

var (
	history  = flag.Int("history", 1000, "the `number` of profiles that BenchmarkServe stores, a minute apart")
	versions = flag.Int("versions", 1, "the `number` of versions that they are of, one after another; it must divide 1000")
	pods     = flag.Int("pods", 1, "the `number` of values that their label pod takes in turn")
)

// asVersions rewrites the files as builds would differ: each version moves every
// address, and the lines of one source file in twenty.
func asVersions(b *testing.B, files []string) []string {
	if *versions == 1 {
		return files
	}
	const editedShare = 20
	dir := b.TempDir()
	var rewritten []string
	for i, file := range files {
		data, err := os.ReadFile(file)
		must(b, err)
		p, err := profile.ParseData(data)
		must(b, err)
		version := i * *versions / len(files)
		for _, m := range p.Mapping {
			m.BuildID = fmt.Sprintf("%032x", version)
		}
		movedBy := func(fn *profile.Function) int64 {
			firstEdit := int(crc32.ChecksumIEEE([]byte(fn.Filename)) % editedShare)
			return int64((version + firstEdit) / editedShare)
		}
		for _, fn := range p.Function {
			fn.StartLine += movedBy(fn)
		}
		for _, loc := range p.Location {
			loc.Address += 32 * uint64(version)
			for j, line := range loc.Line {
				loc.Line[j].Line += movedBy(line.Function)
			}
		}
		rewritten = append(rewritten, filepath.Join(dir, filepath.Base(file)))
		writeProfile(b, rewritten[i], p)
	}
	return rewritten
}

// BenchmarkServe needs -benchtime=1x. Its yardstick is pprof's merge of the 1,000 files.
func BenchmarkServe(b *testing.B) {
	c, whet := openCorpus(b), buildWhet(b)
	c.many = asVersions(b, c.many)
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
	// No two ranges are alike, and none ends on an hour.
	query := func(reply string, i int) error {
		margin := time.Duration(1+7*i) * time.Minute
		from, to := start.Add(margin).UTC(), start.Add(time.Duration(*history)*time.Minute-margin).UTC()
		return call("GET", address+"/api/v1/"+reply+"?service=shop&sample=cpu&from="+from.Format(time.RFC3339)+"&to="+to.Format(time.RFC3339), nil)
	}
	b.Run("first-top", func(b *testing.B) { must(b, query("top", 10)) })
	for _, reply := range []string{"top", "tree", "timeline"} {
		b.Run(reply, func(b *testing.B) {
			const ranges = 10
			for i := range ranges {
				must(b, query(reply, i))
			}
			b.ReportMetric(float64(b.Elapsed())/ranges, "ns/op")
			reportPeak(b, server)
			reportDisk(b, place)
		})
	}
	b.Run("three-at-once", func(b *testing.B) {
		var group errgroup.Group
		for i, reply := range []string{"top", "tree", "breakdown"} {
			group.Go(func() error { return query(reply, i) })
		}
		must(b, group.Wait())
		reportPeak(b, server)
	})
}

// ingest uploads each version's files over and over, and returns their size in all.
func ingest(b *testing.B, address string, files [][]byte, count, clients int, start time.Time) (size int) {
	http.DefaultTransport.(*http.Transport).MaxIdleConnsPerHost = clients
	var group errgroup.Group
	group.SetLimit(clients)
	b.ResetTimer()
	for i := range count {
		version, own := i**versions/count, len(files) / *versions
		file, from := files[version*own+i%own], start.Unix()+60*int64(i)
		size += len(file)
		group.Go(func() error {
			return call("POST", fmt.Sprintf("%s/ingest?name=shop{version=%d,pod=%d}&format=pprof&from=%d&until=%d", address, version, i%*pods, from, from+10), file)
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
