package driver

// This file is compiled into whet and into every command. It can import nothing.

// whet tells a command's hook what to do by these environment variables.
const (
	envCounts      = "WHET_COUNTS" // the file for its allocations, bytes, collections, peak memory, time of exit and whether it had children
	envProfileFile = "WHET_PROFILE_FILE"
	envProfileKind = "WHET_PROFILE_KIND"
	envProfileRate = "WHET_PROFILE_RATE"
)
