// Package harness says what a change does to the tests, the benchmarks and their surroundings.
package harness
