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

type pointing struct{ at *string }

func (e *pointing) Error() string { return *e.at }

func Address(token []byte) error {
	name := string(token)
	if len(name) > 2 {
		return &pointing{at: &name}
	}
	return nil
}

func letterAt(s string, i int) error {
	if s[i] < 'a' {
		return &syntaxError{near: s[i:]}
	}
	return nil
}

func ManyErrorsShareIt(source []byte) (errs []error) {
	s := string(source)
	for i := range len(s) {
		errs = append(errs, letterAt(s, i))
	}
	return errs
}

func record(name string, names map[string]bool) error {
	if names[name] {
		return fmt.Errorf("twice")
	}
	names[name] = true
	return nil
}

func MostlySucceeds(token []byte) error {
	name := string(token)
	if name != "" {
		return record(name, map[string]bool{})
	}
	return nil
}
