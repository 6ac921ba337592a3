package prof

import (
	"bufio"
	"io"
	"strconv"
	"strings"
)

// WriteFolded writes a line for each stack: its functions from the root, joined
// by semicolons, and its cost. With a base there are two costs, before and after.
func (v *View) WriteFolded(w io.Writer) error {
	t, head := v.Tree(), v.sides[0]
	names := make([]string, len(t.Functions))
	for i, fn := range t.Functions {
		names[i] = strings.ReplaceAll(printable(fn.Name), ";", ",") // as in the shape of a struct
	}
	out := bufio.NewWriter(w)
	var path []byte
	ends := []int{0} // of path, for each depth
	for i := 1; i < len(t.Function); i++ {
		path = append(append(path[:ends[t.Depth[i]-1]], ';'), names[t.Function[i]]...)
		ends = append(ends[:t.Depth[i]], len(path))
		if t.Self[i] == 0 && (t.BaseSelf == nil || t.BaseSelf[i] == 0) {
			continue
		}
		if t.BaseSelf != nil {
			path = strconv.AppendInt(append(path, ' '), scaled(t.BaseSelf[i], head.multiplier()*t.BaseScale/t.Scale), 10)
		}
		path = strconv.AppendInt(append(path, ' '), scaled(t.Self[i], head.multiplier()), 10)
		if _, err := out.Write(append(path[1:], '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}
