package fixture

import (
	"fmt"
	"strconv"
	"strings"
)

const colon = ":"

type Address struct {
	Host  string
	Port  uint64
	Path  []string
	Query string
}

func Literal(a *Address) string {
	parts := []string{
		a.Host, // not escaped
		colon,
		"",
	}
	parts = append(parts, strconv.FormatUint(a.Port, 10))
	for _, segment := range a.Path {
		parts = append(parts, "/", segment)
	}
	if a.Query != "" {
		parts = append(parts, "?"+a.Query)
	}
	return strings.Join(parts, "") // want "build the join of parts in a []byte"
}

func EveryTurn(ns []int64) string {
	parts := make([]string, 0, len(ns))
	for i := 0; i < len(ns); i++ {
		parts = append(parts, fmt.Sprint(ns[i]))
	}
	return "[" + strings.Join(parts, ", ") + "]" // want "join of parts"
}

func EmptyElements(words []string, sep string) string {
	var kept []string
	for _, word := range words {
		if word == "a" {
			continue
		}
		kept = append(kept, word)
	}
	return "[" + strings.Join(kept, sep) + "]" // want "join of kept"
}

func NeverEmpty(a Address) string {
	fields := []string{}
	if a.Host != "" {
		fields = append(fields, "host="+a.Host, a.Query)
	}
	if a.Port != 0 {
		fields = append(fields, fmt.Sprintf("port=%d", a.Port))
	}
	return strings.Join(fields, " ") // want "join of fields"
}

func Counted(words []string) (prefixes []string) {
	seen := []string{"root"}
	for _, word := range words {
		seen = append(seen, word+".", "")
		if len(seen) > 3 {
			prefixes = append(prefixes, strings.Join(seen, "/")) // want "join of seen"
		}
	}
	return prefixes
}

func Indexed(a *Address) (string, string) {
	quoted := make([]string, len(a.Path))
	for i, segment := range a.Path {
		quoted[i] = strconv.Quote(segment)
	}
	upper := make([]string, len(a.Path))
	for i, segment := range a.Path {
		upper[i] = strings.ToUpper(segment)
	}
	return strings.Join(quoted, ","), // want "join of quoted"
		strings.Join(upper, "") + "." // want "join of upper"
}

func Direct(host string, port int) byte {
	return strings.Join([]string{host, "tcp", strconv.Itoa(port)}, colon)[1] // want "concatenate in place of"
}
