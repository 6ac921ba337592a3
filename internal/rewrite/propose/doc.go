// Package propose takes optimisations from someone else's command, and keeps those that
// the judge accepts.
//
// [Run] first runs package fix, and goes on from the rules' patch:
//
//  1. Choose a spot: the costliest function that has not had its turn (spot.go).
//  2. Give the command a brief (brief.go) and a copy of the code with the patch so far.
//     Take the source files that it changed, unless it may not change them (screen.go).
//  3. Judge the proposal against the patch so far, so that its gain is its own. Whatever is
//     not accepted goes into the next brief, until the spot is out of tries (search.go).
//  4. Split an accepted proposal into groups of hunks (hunks.go, declaration.go), and drop
//     those that earn nothing (prune.go). Then profile again, and go back to step 1.
//  5. Confirm (confirm.go). Of many tries one may gain by luck, so each proposal's gain is
//     measured again, and the whole patch is judged against the original. If that fails, the
//     last proposal goes, and so on down to the rules' patch.
//
// A version of the code is a [patch] to the original, and is set out afresh for each use. So
// nothing but source files passes from the command to the judge. The search reaches the code
// through one interface, [project], which the tests fake.
package propose
