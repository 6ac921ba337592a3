package fixture

var log []string

// If first waited for a new variable, second would overtake it.
var (
	first  = spell(1)
	second = note("second")
)
