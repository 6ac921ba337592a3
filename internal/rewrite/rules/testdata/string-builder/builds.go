package fixture

type label = string

func otherType(parts []label) label {
	var all label
	for _, part := range parts {
		all += part // want "another type"
	}
	return all
}
