package fixture

import (
	"errors"
	"fmt"
	"regexp"
	"sync"
)

type server struct{ mu *sync.Mutex }

var (
	_        fmt.Stringer = (*server)(nil)
	handlers              = map[string]func(string) bool{"id": isID}
	errBad                = errors.New("bad")
	standard              = newServer()
)

func newServer() *server { return &server{} }

func (*server) String() string {
	return regexp.MustCompile(`-+`).FindString("a--b") // want "dashRunRE"
}

func isID(key string) bool {
	return regexp.MustCompile(`^\d+$`).MatchString(key) // want "keyRE"
}

var isWord = func(token string) bool {
	return regexp.MustCompile(`^\w+$`).MatchString(token) // want "tokenRE"
}

func Results(s string) (bool, bool, string) { return handlers["id"](s), isWord(s), standard.String() }
