package advice

// A function that encodes or decodes with encoding/json.

import (
	"go/ast"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

func jsonCalls(c code) []Opening {
	var calls []ast.Node
	s := Suggestion{
		Kind: FasterJSON, Title: FasterJSON.Summary(),
		Before: `import "encoding/json"`,
		After:  `import "github.com/goccy/go-json" // the same API; there are others`,
		Caution: "It is a dependency that uses unsafe, and its errors and its handling of odd input differ, " +
			"so test it on your own data. From Go 1.25, GOEXPERIMENT=jsonv2 speeds up decoding with no change of code.",
	}
	for call := range facts.All[*ast.CallExpr](c.Body) {
		decodes := c.calls(call, "encoding/json.Unmarshal", "(*encoding/json.Decoder).Decode")
		encodes := c.calls(call,
			"encoding/json.Marshal", "encoding/json.MarshalIndent", "(*encoding/json.Encoder).Encode")
		if !decodes && !encodes {
			continue
		}
		calls = append(calls, call)
		if target, ok := call.Args[len(call.Args)-1].(*ast.UnaryExpr); ok && decodes && c.isUntypedObject(target.X) {
			s.Title = "decode " + c.quote(target.X) + " into a struct if its keys are known, and " +
				FasterJSON.Summary()
		}
	}
	if calls == nil {
		return nil
	}
	return []Opening{c.opening(s, calls...)}
}

func (c code) isUntypedObject(e ast.Expr) bool {
	object, ok := c.Underlying(e).(*types.Map)
	return ok && isAny(object.Elem())
}
