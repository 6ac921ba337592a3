package propose

import "strings"

// tailBytes is about a screen, which has an error or an agent's last words.
const tailBytes = 2000

// A tail keeps the end of what is written to it.
type tail struct {
	end   []byte
	isCut bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.end = append(t.end, p...)
	if extra := len(t.end) - tailBytes; extra > 0 {
		t.end, t.isCut = t.end[extra:], true
	}
	return len(p), nil
}

func (t *tail) String() string {
	text := strings.TrimSpace(strings.ToValidUTF8(string(t.end), ""))
	if t.isCut {
		return "…" + text
	}
	return text
}
