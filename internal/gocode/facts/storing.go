package facts

import "go/types"

// StoringBytes adds writes to the elements of any slice of bytes to the region.
func (r *Region) StoringBytes() { r.elems = append(r.elems, types.Typ[types.Byte]) }
