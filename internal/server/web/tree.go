package web

import (
	"encoding/binary"
	"encoding/json"

	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/profile/prof"
)

type treeHeader struct {
	Functions []treeFunction `json:"functions"`
	Nodes     int            `json:"nodes"`
	Scale     float64        `json:"scale"`
	BaseScale *float64       `json:"base_scale,omitempty"`
}

type treeFunction struct {
	Name    string `json:"name"`
	Short   string `json:"short"`
	Package string `json:"package"`
	Own     bool   `json:"own,omitempty"`
}

// encodeTree writes the length of a JSON [treeHeader], the header, and then for
// each node in preorder: its depth, its function counted from 1, its self value,
// and with a base, its self value there. Numbers are varints, the values signed.
func encodeTree(t *prof.Tree) ([]byte, error) {
	header := treeHeader{Functions: make([]treeFunction, len(t.Functions)-1), Nodes: len(t.Function), Scale: t.Scale}
	isOwn := ownCode(t.Functions)
	for i, fn := range t.Functions[1:] {
		header.Functions[i] = treeFunction{fn.Name, symbol.Short(fn.Name), symbol.Package(fn.Name), isOwn(fn)}
	}
	if t.BaseSelf != nil {
		header.BaseScale = &t.BaseScale
	}
	text, err := json.Marshal(header)
	if err != nil {
		return nil, err
	}
	const usualNodeSize = 6
	out := make([]byte, 0, binary.MaxVarintLen64+len(text)+usualNodeSize*header.Nodes)
	out = append(binary.AppendUvarint(out, uint64(len(text))), text...)
	for node, fn := range t.Function {
		out = binary.AppendUvarint(out, uint64(t.Depth[node]))
		out = binary.AppendUvarint(out, uint64(fn))
		out = binary.AppendVarint(out, t.Self[node])
		if t.BaseSelf != nil {
			out = binary.AppendVarint(out, t.BaseSelf[node])
		}
	}
	return out, nil
}
