package adapter

import "fmt"

// A Fault is a kind of reason why a router is not timed. It reads on from its name.
type Fault string

// Refuses is said of a route, and Panics of a request.
const (
	Lacks   Fault = "lacks"
	Refuses Fault = "refuses"
	Wrong   Fault = "answers wrongly"
	Panics  Fault = "panics"
)

// A Problem is a fault with its details.
type Problem struct {
	Fault  Fault
	Detail string
}

func (p *Problem) Error() string { return string(p.Fault) + ": " + p.Detail }

// Because returns a [Problem].
func (f Fault) Because(format string, args ...any) error {
	return &Problem{f, fmt.Sprintf(format, args...)}
}

// Contain turns a panic into a [Problem]. It must be deferred.
func (f Fault) Contain(err *error) {
	if cause := recover(); cause != nil {
		*err = f.Because("%v", cause)
	}
}
