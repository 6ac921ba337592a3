package fixture

var (
	first  = early("first")
	second = note("second")
)
