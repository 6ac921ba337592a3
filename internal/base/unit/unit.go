// Package unit names the units of measurement and writes values in them.
package unit

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The units that every benchmark has.
const (
	Time   = "ns/op"
	Bytes  = "B/op"
	Allocs = "allocs/op"
)

// The units that a command has too, as has any workload under a setting.
const (
	CPU  = "cpu-ns/op" // of all the process's threads
	Peak = "peak-B"    // the most memory that the process had resident
)

// IsStandard reports whether a unit is one of the three that every benchmark has.
func IsStandard(name string) bool { return name == Time || name == Bytes || name == Allocs }

// IsResource reports whether a unit is CPU time or peak memory.
func IsResource(name string) bool { return name == CPU || name == Peak }

// Named returns the unit that users mean by a word, such as "time".
func Named(word string) string {
	switch word {
	case "time", "sec/op":
		return Time
	case "bytes":
		return Bytes
	case "allocs":
		return Allocs
	case "cpu":
		return CPU
	case "peak":
		return Peak
	}
	return word
}

// Format writes a value of a benchmark's unit for a reader: "1.25 µs".
func Format(value float64, unit string) string {
	switch unit {
	case Time:
		return Duration(value)
	case Bytes, Peak:
		return Size(value)
	case Allocs:
		return Count(value)
	}
	if name, _, _ := strings.Cut(unit, "/"); strings.HasSuffix(name, "-ns") { // such as p99-ns and cpu-ns/op
		return Duration(value)
	}
	return Count(value) + " " + unit
}

// Duration writes nanoseconds to three digits.
func Duration(ns float64) string { return scaled(ns, 1000, digits, "ns", "µs", "ms", "s") }

// Size writes bytes to three digits.
func Size(bytes float64) string {
	return scaled(bytes, 1024, Count, "B", "KiB", "MiB", "GiB", "TiB")
}

// Count writes whole numbers exactly, and others to three digits.
func Count(n float64) string {
	s := digits(n)
	if strings.Contains(s, ".") {
		s = strings.TrimSuffix(strings.TrimRight(s, "0"), ".")
	}
	return s
}

// Percent writes a share of 1.
func Percent(share float64) string {
	if share > 0 && share < 0.005 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", share*100)
}

// Change writes a ratio as a signed percentage: 0.75 is "-25.0%".
func Change(ratio float64) string {
	change := (ratio - 1) * 100
	switch {
	case math.Abs(change) < 0.05:
		return "0%"
	case math.Abs(change) >= 99.95:
		return fmt.Sprintf("%+.0f%%", change)
	}
	return fmt.Sprintf("%+.1f%%", change)
}

// Factor writes a multiple: "2.5x".
func Factor(times float64) string {
	if times >= 9.95 {
		return fmt.Sprintf("%.0fx", times)
	}
	return fmt.Sprintf("%.1fx", times)
}

// Plural writes a count with its noun: "1 test", "2 tests".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func scaled(value, step float64, format func(float64) string, names ...string) string {
	for len(names) > 1 && math.Abs(value) >= step-0.5 {
		value, names = math.Copysign(max(math.Abs(value)/step, 1), value), names[1:]
	}
	return format(value) + " " + names[0]
}

func digits(value float64) string {
	size, decimals := math.Abs(value), 0
	for limit := 99.95; size < limit && size > 0 && decimals < 6; limit /= 10 {
		decimals++
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}
