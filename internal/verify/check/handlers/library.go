package handlers

import (
	"go/types"
	"slices"
	"strings"
)

// typeName returns "bytes.Buffer" for that type or a pointer to it, and "" for an unnamed one.
func typeName(t types.Type) string {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	return ""
}

// takesRequest reports whether a signature is that of a handler, for net/http or
// a well-known framework.
func takesRequest(signature *types.Signature) bool {
	var names []string
	for param := range signature.Params().Variables() {
		names = append(names, typeName(param.Type()))
	}
	if len(names) == 1 {
		framework := hasAnyPrefix(names[0],
			"github.com/gin-gonic/gin.", "github.com/labstack/echo",
			"github.com/gofiber/fiber", "github.com/valyala/fasthttp.")
		unqualified := names[0][strings.LastIndexByte(names[0], '.')+1:]
		return framework && slices.Contains([]string{"Context", "Ctx", "RequestCtx"}, unqualified)
	}
	return slices.Contains(names, "net/http.ResponseWriter") && slices.Contains(names, "net/http.Request")
}

// changesReceiver reports whether a method of the standard library writes to its
// receiver, with no lock.
func changesReceiver(typeName, method string) bool {
	switch typeName {
	case "bytes.Buffer", "strings.Builder":
		return hasAnyPrefix(method, "Write", "Read", "Reset", "Truncate", "Grow", "Next", "Unread")
	case "bufio.Writer", "bufio.Reader", "bufio.Scanner",
		"compress/gzip.Writer", "compress/flate.Writer", "encoding/csv.Writer", "text/tabwriter.Writer":
		return hasAnyPrefix(method, "Write", "Read", "Reset", "Flush", "Scan", "Close")
	case "bytes.Reader", "strings.Reader":
		return hasAnyPrefix(method, "Read", "Reset", "Seek", "WriteTo") && method != "ReadAt"
	case "hash.Hash", "hash.Hash32", "hash.Hash64", "hash/maphash.Hash":
		return hasAnyPrefix(method, "Write", "Reset")
	case "container/list.List":
		return hasAnyPrefix(method, "Push", "Insert", "Move", "Remove", "Init")
	case "net/http.Header", "net/url.Values":
		return slices.Contains([]string{"Set", "Add", "Del"}, method)
	case "math/big.Int", "math/big.Float", "math/big.Rat":
		return hasAnyPrefix(method, "Set", "Add", "Sub", "Mul", "Quo", "Div", "Mod", "Exp", "Neg")
	}
	return isRandom(typeName)
}

func isRandom(typeName string) bool {
	return typeName == "math/rand.Rand" || typeName == "math/rand/v2.Rand"
}

// changedArgument returns which argument a function of the standard library writes
// to, or -1. With asWriter it does so through Write, which is safe for some types.
func changedArgument(fullName string) (index int, asWriter bool) {
	switch fullName {
	case "fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln", "io.WriteString", "io.Copy", "io.CopyN",
		"(*text/template.Template).Execute", "(*html/template.Template).Execute",
		"(*text/template.Template).ExecuteTemplate", "(*html/template.Template).ExecuteTemplate":
		return 0, true
	case "sort.Slice", "sort.SliceStable", "sort.Strings", "sort.Ints", "sort.Float64s",
		"slices.Sort", "slices.SortFunc", "slices.SortStableFunc", "slices.Reverse",
		"maps.Copy", "maps.DeleteFunc", "(*encoding/json.Decoder).Decode":
		return 0, false
	case "encoding/json.Unmarshal":
		return 1, false
	}
	return -1, false
}

// excludesOthers reports whether a function of this name may leave its caller alone
// in what follows.
func excludesOthers(name string) bool {
	return name == "Lock" || name == "TryLock" || name == "Swap" ||
		hasAnyPrefix(strings.ToLower(name), "compareandswap", "acquire", "tryacquire")
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
