package fixture

var _ string = inTests(nil)
