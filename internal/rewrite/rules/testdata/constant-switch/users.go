package fixture

func Plain(s string) bool { return !keywords[s+"bc"] }
