package fixture

func init() { tested = 1 }
