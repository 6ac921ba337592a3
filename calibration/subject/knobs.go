package subject

// The calibration rewrites this file for the head. The knobs are variables, so
// that both versions compile to the same instructions.
var (
	computing = 100 // percent of the usual work
	others    = 100 // the same, for allocating and parallel code
	hidden    = false
)
