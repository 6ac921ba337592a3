// Routerbench checks HTTP routers, has whet bench measure them, and writes tables
// and charts. docs/routerbench.md has the flags and the method.
//
// A run has four steps, which [run] takes in order.
//
//  1. Package routes generates tables of routes or reads the user's, and makes requests
//     for them.
//  2. Package suite checks each router's answers in each case, through the router's
//     adapter (package adapter). The pairs of router and case that pass are the plan.
//     Package conform tries the behaviours that are not timed.
//  3. whet bench runs the benchmarks of package suite (whet.go). They are ordinary Go
//     benchmarks, which read the plan from a file and send requests through package stack.
//     So the sampling, the ranks and the charts are all whet's.
//  4. report.go and figures.go write the summary from whet's JSON and the results of the
//     check. With -page, page.go also puts it into docs/figures.md or another page.
package main
