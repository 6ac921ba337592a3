package collect

import (
	"fmt"
	"io"
	"math"
	"net/http"
	"runtime"
	runtimemetrics "runtime/metrics"
	"sync/atomic"
	"time"
)

// Upload times are counted in buckets of 1 ms, 4 ms and so on, and a last for the rest.
const durationBuckets = 9

func bucketBound(i int) float64 {
	if i == durationBuckets-1 {
		return math.Inf(1)
	}
	return float64(int(1)<<(2*i)) / 1000
}

type metrics struct {
	stored, duplicates, refused, failed     atomic.Int64
	waiting, uploadBytes, uploadNanos       atomic.Int64
	durations                               [durationBuckets]atomic.Int64
	turnsGranted, turnsRefused, turnsFailed atomic.Int64
	scrapes, scrapeFailures                 atomic.Int64
	maintenanceFailures                     atomic.Int64
}

func (m *metrics) countUpload(receipt Receipt, err error) {
	switch {
	case err == nil && !receipt.Duplicate:
		m.stored.Add(1)
	case err == nil:
		m.duplicates.Add(1)
	case statusOf(err) < http.StatusInternalServerError:
		m.refused.Add(1)
	default:
		m.failed.Add(1)
	}
}

func (m *metrics) observeUpload(size int64, took time.Duration) {
	m.uploadBytes.Add(size)
	m.uploadNanos.Add(int64(took))
	bucket := 0
	for took.Seconds() > bucketBound(bucket) {
		bucket++
	}
	m.durations[bucket].Add(1)
}

// serveMetrics writes Prometheus's text format, which is too simple to be worth
// a client library's cost at the start of every command.
func (c *Collector) serveMetrics(w http.ResponseWriter, r *http.Request) {
	var up int64
	if c.ping(r.Context()) == nil {
		up = 1
	}
	memory := []runtimemetrics.Sample{
		{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"},
	}
	runtimemetrics.Read(memory)

	m := &c.metrics
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	writeMetric(w, "whet_store_up", "gauge", "Whether the database can be read.", point{"", up})
	writeMetric(w, "whet_profiles_total", "counter", "Profiles uploaded or scraped, by what became of them.",
		result("stored", &m.stored), result("duplicate", &m.duplicates), result("refused", &m.refused),
		result("failed", &m.failed))
	writeMetric(w, "whet_received_bytes_total", "counter", "Bytes of profiles received.",
		point{"", m.uploadBytes.Load()})
	writeMetric(w, "whet_profiles_waiting", "gauge", "Profiles received and not yet stored.",
		point{"", m.waiting.Load()})
	writeMetric(w, "whet_ingest_duration_seconds", "histogram", "Time from receiving a profile to the reply.",
		m.histogram()...)
	writeMetric(w, "whet_turns_total", "counter", "Requests for a turn.",
		result("granted", &m.turnsGranted), result("refused", &m.turnsRefused), result("failed", &m.turnsFailed))
	writeMetric(w, "whet_scrapes_total", "counter", "Turns taken at a target.",
		result("ok", &m.scrapes), result("failed", &m.scrapeFailures))
	writeMetric(w, "whet_maintenance_failures_total", "counter", "Failures to sum or drop old profiles.",
		point{"", m.maintenanceFailures.Load()})
	writeMetric(w, "whet_memory_bytes", "gauge", "Memory that the Go runtime holds.",
		point{"", memory[0].Value.Uint64() - memory[1].Value.Uint64()})
	writeMetric(w, "go_goroutines", "gauge", "Goroutines that exist.", point{"", runtime.NumGoroutine()})
}

// A point is a line of a metric: what follows the name, and a number.
type point struct {
	suffix string
	value  any
}

func result(name string, count *atomic.Int64) point {
	return point{fmt.Sprintf("{result=%q}", name), count.Load()}
}

func (m *metrics) histogram() (points []point) {
	var count int64
	for i := range m.durations {
		count += m.durations[i].Load()
		points = append(points, point{fmt.Sprintf(`_bucket{le="%g"}`, bucketBound(i)), count})
	}
	return append(points, point{"_sum", time.Duration(m.uploadNanos.Load()).Seconds()}, point{"_count", count})
}

func writeMetric(w io.Writer, name, kind, help string, points ...point) {
	fmt.Fprintf(w, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, kind)
	for _, p := range points {
		fmt.Fprintf(w, "%s%s %v\n", name, p.suffix, p.value)
	}
}
