// Package saved compares the saved output of go test -bench.
//
// [Read] recovers the results from whatever was printed around them, and
// [Compare] judges two files. What either cannot use becomes a note.
//
// # Reading
//
// Each line loses its colour and any prefix of a CI log, and -json output is parted
// by package (demux.go). go test writes a benchmark's name before it runs and the
// numbers after, so a stream holds each name until numbers come for it, and passes
// over what was printed between (stream.go). A name that gets none is marked broken.
//
// # Pairing
//
// A name that ends in "-8" may or may not have a GOMAXPROCS suffix, so each file has
// one or two readings of its names (procs.go). The two readings that pair the most
// benchmarks win (match.go). In pairing, a missing or renamed package is taken from the
// other file, and namesakes are parted by their load target (load.go) or by their
// configuration lines (config.go). What is left unpaired is either new, gone, or
// uncompared because of a fault (account.go).
//
// # Judging
//
// Each unit of each pair gets a verdict in four steps (judge.go):
//
//  1. Times and custom metrics become logarithms, so that a difference is a ratio.
//     Counts, exact units, and samples that are not all positive stay as they are.
//  2. Inverting the Mann-Whitney test bounds the difference of the medians. Its level
//     is 1%, or 5% divided by the number of benchmarks if that is less (the
//     Bonferroni correction).
//  3. The test takes samples for independent, but those of one file share the state
//     of the machine. So the interval is widened by an allowance for drift, which
//     grows with the samples' spread. To call logarithms changed, it is at least 0.05,
//     and at least that for the spread which a third of all the benchmarks' times reach.
//  4. [bench.Judge] sets the interval against the threshold. With too few samples for
//     the test the verdict is unsure, unless they are of a steady count or exact unit.
package saved
