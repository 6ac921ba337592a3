package fixture

type ranker interface{ rank(string) int }

type byTable struct{}

func (byTable) rank(s string) int {
	return ranks[s] // want "assumes that no initialiser relies on when ranks is filled"
}

var firstRank = ranker(byTable{}).rank("unranked")

var ranks = map[string]int{"a": 1, "b": 2}

func Rank(s string) int { return firstRank + byTable{}.rank(s) }
