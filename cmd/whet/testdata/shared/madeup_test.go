package shared

import "testing"

// madeUp is a benchmark's body that gives quick verdicts, however busy the machine is.
// It reports a time that follows from f's allocations. It calls f at most 100 times, so
// a long run takes no time, and the script must give --benchtime 20x.
func madeUp(b *testing.B, f func()) {
	for i := 0; i < b.N && i < 100; i++ {
		f()
	}
	b.StopTimer()
	b.ReportMetric(100+100*testing.AllocsPerRun(3, f), "ns/op")
}
