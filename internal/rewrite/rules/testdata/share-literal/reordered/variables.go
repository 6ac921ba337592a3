package fixture

var (
	first  = early()
	second = keep(nil)
)
