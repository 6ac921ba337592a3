package bench

import (
	"strconv"

	"github.com/whet/whet/internal/gocode/gotest"
)

// Selection returns the arguments with which a command of whet's, in the same folder,
// builds and runs one of the suite's workloads as the suite does, and no other.
func (s *Suite) Selection(b Benchmark) []string {
	words := s.Tree.Workspace().FlagWords()
	if b.Procs > 0 {
		words = append(words, "--cpu", strconv.Itoa(b.Procs))
	}
	if b.Kind() == CommandKind {
		if s.Stdin != "" {
			words = append(words, "--stdin", s.Stdin)
		}
		if s.ExitStatus != 0 {
			words = append(words, "--exit-status", strconv.Itoa(s.ExitStatus))
		}
		return append(words, "--exec", s.Exec)
	}
	if s.Short {
		words = append(words, "--short")
	}
	flag := "--bench"
	if b.Kind() == TestKind {
		flag = "--tests"
	}
	words = append(words, flag, gotest.Exactly(b.Name), typedPath(s.Tree, s.Package(b.Package).Dir))
	if len(s.Args) > 0 {
		words = append(append(words, "--"), s.Args...)
	}
	return words
}
