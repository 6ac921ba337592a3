//go:build never

package fixture

func taken(q *tested) int { return q.testedHead }
