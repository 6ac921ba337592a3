package saved

import (
	"strconv"
	"strings"
)

// go test adds "-N" to a name unless GOMAXPROCS is 1, and a sub-benchmark's own
// name may end the same way. So "Sub/size-8" can be told only from its neighbours.

// maxProcs is the most that a suffix is taken for. A larger number is part of the name.
const maxProcs = 999

// cutProcs splits off what could be a GOMAXPROCS suffix. Without one, procs is 1.
func cutProcs(printed string) (stem string, procs int) {
	at := strings.LastIndexByte(printed, '-')
	n, err := strconv.Atoi(printed[at+1:])
	if at < 0 || err != nil || n < 2 || n > maxProcs || strconv.Itoa(n) != printed[at+1:] {
		return printed, 1
	}
	return printed[:at], n
}

// certainProcs returns 0 if the name leaves doubt. A function's name has no
// hyphen, and -v announces each name without its suffix.
func certainProcs(printed, announced string) int {
	switch stem, procs := cutProcs(printed); {
	case procs == 1 || !strings.Contains(stem, "/") || stem == announced:
		return procs
	case printed == announced:
		return 1
	}
	return 0
}

// A reading says whether a doubtful name ends in a GOMAXPROCS suffix.
type reading func(printed string) bool

func (suffixed reading) split(r result) (name string, procs int) {
	seemsSuffixed := r.procs == 0 && suffixed(r.printed)
	if r.procs > 1 || seemsSuffixed {
		return cutProcs(r.printed)
	}
	return r.printed, 1
}

// readings returns the ways to read a file's names, likeliest first.
func readings(results []result) []reading {
	printed, certain, endings := map[string]bool{}, map[int]bool{}, map[int]bool{}
	for _, r := range results {
		_, ending := cutProcs(r.printed)
		printed[r.printed], endings[ending] = true, true
		if r.procs > 0 {
			certain[r.procs] = true
		}
	}
	listed := listedWithOne(printed)
	withOne := func(name string) bool {
		stem, procs := cutProcs(name)
		isKnownProcs := certain[procs] || listed[procs]
		return printed[stem] && isKnownProcs
	}
	always, never := func(string) bool { return true }, func(string) bool { return false }
	switch {
	case certain[1]:
		return []reading{withOne}
	case len(certain) > 0:
		return []reading{always}
	case len(listed) > 0:
		return []reading{withOne, always}
	case len(endings) == 1:
		return []reading{always, never}
	}
	return []reading{never, always}
}

// listedWithOne returns each N for which the names look like those of -cpu 1,N:
// every one that extends no other is there again with "-N".
func listedWithOne(printed map[string]bool) map[int]bool {
	isRoot := func(name string) bool {
		stem, procs := cutProcs(name)
		return procs == 1 || !printed[stem]
	}
	roots, extended := 0, map[int]int{}
	for name := range printed {
		if stem, procs := cutProcs(name); isRoot(name) {
			roots++
		} else if isRoot(stem) {
			extended[procs]++
		}
	}
	listed := map[int]bool{}
	for procs, n := range extended {
		if n == roots {
			listed[procs] = true
		}
	}
	return listed
}
