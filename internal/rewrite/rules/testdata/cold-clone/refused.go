package fixture

import "fmt"

func KeptAnyway(token []byte) (string, error) {
	name := string(token)
	if name == "" {
		return "", fmt.Errorf("bad name %q", name)
	}
	return name, nil
}

func Order(token []byte) error {
	name := string(token) // want "order"
	shorten := func() int { name = name[:len(name)/2]; return 1 }
	if len(name) > 2 {
		return fmt.Errorf("%s %d", name, shorten())
	}
	return nil
}

func OnlyForTheError(s string) error {
	if s != "" {
		message := "bad " + s
		return &syntaxError{near: message}
	}
	return nil
}
