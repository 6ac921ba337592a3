//go:build go1.21

package fixture

func OlderUnvisited(nodes []string) []int {
	distance := make([]int, len(nodes))
	for i := range distance { // want "by doubling"
		distance[i] = -1
	}
	return distance
}
