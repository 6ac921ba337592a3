//go:build slow

package rules_test

import "testing"

func TestEveryCandidateInTheStandardLibraryTypeChecks(t *testing.T) { checkEveryCandidate(t, "std") }
