package fixture

func init() { tested["b"] = 2 }
