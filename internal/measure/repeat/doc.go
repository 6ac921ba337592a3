// Package repeat finds the tests that can be repeated as workloads.
package repeat
