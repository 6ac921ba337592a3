package fixture

import "bytes"

type sink = bytes.Buffer

func otherWriter(out *sink, s string) { out.WriteString(s + "\n") }
