package routes

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	nouns = `accounts addresses alerts approvals assets attachments backups branches budgets builds campaigns carts
		certificates channels clusters comments contacts coupons customers dashboards deployments devices documents
		domains environments events exports files folders groups hooks images incidents invitations invoices jobs keys
		labels licenses members messages networks notes notifications orders payments permissions pipelines plans
		policies products projects refunds releases reports reviews roles schedules secrets sessions shipments
		snapshots subscriptions tags tasks teams tickets tokens transfers users volumes`
	actions = "archive cancel history publish restore retry status summary verify"
)

// seeded returns the same numbers in every process, so that all routers get the
// same tables and requests.
func seeded(stream int) *rand.Rand { return rand.New(rand.NewPCG(1, uint64(stream))) }

// shuffled returns n different words, numbered once the list runs out.
func shuffled(rng *rand.Rand, list string, n int) []string {
	words := strings.Fields(list)
	rng.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	for i, known := len(words), len(words); i < n; i++ {
		words = append(words, fmt.Sprint(words[i%known], i/known+1))
	}
	return words[:n]
}

// API returns n routes shaped like a REST API: collections, items, actions on
// them, and collections nested up to three deep. No literal has a parameter
// beside it, since some routers refuse that, and no route takes PUT.
func API(n int) Table {
	rng := seeded(n)
	var patterns []string
	for _, noun := range shuffled(rng, nouns, n) {
		if len(patterns) < n {
			patterns = appendResource(patterns, rng, fmt.Sprintf("/api/v%d", 1+rng.IntN(2)), noun, 1)
		}
	}
	return Table{Name: fmt.Sprint("api-", n), Routes: List(patterns[:n]...)}
}

func appendResource(patterns []string, rng *rand.Rand, parent, noun string, depth int) []string {
	const deepest = 3
	list := parent + "/" + noun
	item := list + "/{" + strings.TrimSuffix(noun, "s") + "_id}"
	patterns = append(patterns, "GET "+list, "GET "+item)
	for _, pattern := range []string{"POST " + list, "PATCH " + item, "DELETE " + item} {
		if rng.IntN(3) > 0 {
			patterns = append(patterns, pattern)
		}
	}
	for _, action := range shuffled(rng, actions, rng.IntN(3)) {
		patterns = append(patterns, "POST "+item+"/"+action)
	}
	for _, child := range shuffled(rng, nouns, rng.IntN(deepest-depth+1)) {
		if !strings.Contains(list, "/"+child) {
			patterns = appendResource(patterns, rng, item, child, depth+1)
		}
	}
	return patterns
}

// Family returns sixteen GET routes that each start with a word of their own.
// What follows it comes from tail, which is given n other words.
func Family(n int, tail func(words []string) string) []Route {
	rng := seeded(n)
	var patterns []string
	for _, first := range shuffled(rng, nouns, 16) {
		patterns = append(patterns, "GET /"+first+tail(shuffled(rng, nouns, n)))
	}
	return List(patterns...)
}
