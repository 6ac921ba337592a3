package fixture

import "strings"

type word struct {
	text string
	last bool
}

const lookahead = 2

type step func(*scanner) step

type scanner struct {
	rest  string
	words chan word // ready to be taken
	step  step
}

type reader struct{ scanner *scanner }

func newScanner(text string) (*scanner, error) {
	return &scanner{rest: text, words: make(chan word, lookahead+1), step: scanWord}, nil
}

func scanWord(s *scanner) step {
	first, rest, more := strings.Cut(s.rest, "/")
	s.rest = rest
	s.words <- word{text: first}
	s.words <- word{"/", !more}
	return scanWord
}

func (s *scanner) next() word {
	for {
		select {
		case w := <-s.words: // want "make words a plain queue, of type wordQueue"
			if w.text == "" {
				break
			}
			return w
		default:
			s.step = s.step(s)
		}
	}
}

func Words(text string) (all []string, left int) {
	s, _ := newScanner(text)
	r := reader{scanner: s}
	defer func() { left = len(s.words) }()
	s.words <- word{text: "start"}
	all = append(all, (<-s.words).text)
	for w := r.scanner.next(); !w.last; w = s.next() {
		all = append(all, w.text)
	}
	return all, 0
}

// A nil channel is never ready.
func Unmade() bool {
	var s scanner
	select {
	case <-s.words:
		return true
	default:
		return false
	}
}

type changes struct{ due chan int16 }

func Latest(old, new int16) int16 {
	c := changes{due: make(chan int16, 1)}
	c.due <- new
	select {
	case n := <-c.due: // want "plain queue"
		return n
	default:
		return old
	}
}
