package fixture

import (
	"encoding/json"
	"strings"
)

type payload []byte

func otherType(p payload) bool { return strings.Contains(string(p), "a") }

func lastUseOfImport(b *strings.Builder, s string) { b.Write(json.RawMessage(s)) }
