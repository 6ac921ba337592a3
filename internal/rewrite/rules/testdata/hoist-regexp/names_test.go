package fixture

var hostRE int
