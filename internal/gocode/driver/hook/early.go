//go:build ignore

// Package early starts the runtime's recording before any of a command's packages is
// initialised. To come so early it can import nothing, not even the runtime: that has
// been initialised by then, but in the order of initialisation it sorts late.
package early

import _ "unsafe" // for linkname

//go:linkname memProfileRate runtime.MemProfileRate
var memProfileRate int

//go:linkname setCPUProfileRate runtime.SetCPUProfileRate
func setCPUProfileRate(hz int)

//go:linkname setBlockProfileRate runtime.SetBlockProfileRate
func setBlockProfileRate(rate int)

//go:linkname setMutexProfileFraction runtime.SetMutexProfileFraction
func setMutexProfileFraction(rate int) int

//go:linkname environment syscall.runtime_envs
func environment() []string

func getenv(name string) string {
	name += "="
	for _, entry := range environment() {
		if len(entry) >= len(name) && entry[:len(name)] == name {
			return entry[len(name):]
		}
	}
	return ""
}

// Kind is that of the profile that whet asked for, or "".
var Kind = getenv(envProfileKind)

// flushed keeps an allocation from being optimised away.
var flushed *[32]byte

func init() {
	rate := 0
	for _, digit := range getenv(envProfileRate) {
		rate = 10*rate + int(digit-'0')
	}
	switch Kind {
	case "cpu":
		setCPUProfileRate(rate) // its samples wait in the runtime's buffer for a reader
	case "allocs", "heap":
		memProfileRate = rate
		flushed = new([32]byte) // the first allocation after a change of rate is always recorded
	case "block":
		setBlockProfileRate(rate)
	case "mutex":
		setMutexProfileFraction(rate)
	}
}
