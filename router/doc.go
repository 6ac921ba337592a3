// Package router is a faster [http.ServeMux], with middleware, groups, mounts,
// constraints and parameters that cost no allocation.
//
// Patterns, precedence, conflicts and redirects are ServeMux's:
//
//	GET example.com/users/{id}/files/{path...}
//
// A wildcard may also have a regexp, which must match its whole unescaped
// value, and a suffix:
//
//	/users/{id:[0-9]+}
//	/jobs/{id}:cancel
//	/reports/{year:\d{4}}.json
//
// Such a pattern conflicts only with one of the same shape. Of the patterns
// that match a request, the leftmost segment that differs decides: a literal
// wins, then the longer suffix, a regexp, a plain wildcard and a catch-all.
// After that the narrower method wins, and then the earlier registration.
//
// # How matching works
//
// The routes are held in two forms, which give the same answers.
//
// The index (index.go) is changed by each registration, under a lock. For every position
// in a path it has the set of routes with each literal there, and the sets of those with a
// wildcard or a catch-all. Intersecting the sets finds the routes that match a path, or
// that share a request with a new pattern. So it finds conflicts, and can match any request.
//
// The automaton (automaton.go) is immutable, and requests read it with no lock. It is
// deterministic: a state stands for all the routes that match the path so far, so nothing
// backtracks, and time is linear in the path. With the routes
//
//	GET /users/me
//	GET /users/{id}/keys
//
// the state after "/users/me" holds both, and the state after "/users/7" only the second.
// A request goes through these steps (serve.go):
//
//  1. A path with no wildcard is looked up whole, in a hash table (static.go).
//  2. Any other is cut into tokens, which end at a slash or after eight bytes, and so each
//     fit one integer (word.go). A state has a small hash table of the tokens that can
//     follow it (hash.go), and a state to go to for any other segment.
//  3. The walk notes where the slashes are. [Params] holds those offsets and the path, so
//     a value is a substring and needs no allocation (params.go).
//  4. The last state has the winning route for each common method. If the path meets that
//     route's constraints, its handler runs.
//  5. Otherwise resolve.go applies ServeMux's rules in full. It tries the constraints of the
//     other matching routes in turn, and decides on redirects, 404 and 405.
//
// # When the automaton is built
//
// The first request builds it (build.go), and a registration discards it. Requests then use
// the index until enough of them have come to pay for another build (table.go), since
// adding routes between requests would otherwise take quadratic time.
//
// An automaton can have exponentially many states, so building has a budget, and the index
// takes the paths that lead beyond it. The index also takes CONNECT requests, and paths
// with %2F or %2E if a pattern has such a literal.
//
// Patterns are parsed in pattern.go and constraint.go, and ordered in precedence.go.
// Tests compare the router with ServeMux (servemux_test.go) and, for constraints and
// [Router.LeftmostLiteral], with a slow matcher that follows the manual (reference_test.go).
package router
