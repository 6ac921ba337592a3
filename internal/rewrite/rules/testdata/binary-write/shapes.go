package fixture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

type celsius int16

type Record struct {
	Flag  uint16
	Temp  celsius
	Level int8
	Valid bool
	Range float32
}

// A keeper holds on to what it is given, and fails when full.
type keeper struct {
	writes [][]byte
	room   int
}

func (k *keeper) Write(p []byte) (int, error) {
	if len(k.writes) == k.room {
		return 0, errors.New("full")
	}
	k.writes = append(k.writes, p)
	return len(p), nil
}

func Stream(x *Record, room int) ([][]byte, error) {
	w := &keeper{room: room}
	if err := binary.Write(w, binary.LittleEndian, x.Flag); err != nil { // want "replace 5 binary.Write calls"
		return w.writes, err
	}
	binary.Write(w, binary.BigEndian, &x.Temp)
	_ = binary.Write(w, binary.BigEndian, x.Level)
	defer binary.Write(w, binary.BigEndian, x.Valid)
	err := binary.Write(w, binary.BigEndian, x.Range)
	return w.writes, err
}

func Buffer(n uint32, f float64) []byte {
	var b bytes.Buffer
	binary.Write(&b, binary.BigEndian, n) // want "3 binary.Write calls"
	binary.Write(&b, binary.BigEndian, f)
	binary.Write(&b, binary.BigEndian, uint32(b.Len()))
	return b.Bytes()
}

type halfOrder struct{ binary.ByteOrder }

func (halfOrder) PutUint64(b []byte, v uint64) { b[1] = byte(v) + byte(len(b)) }

func AnyOrder(n int64, which uint8, missing bool) (string, error) {
	order := []binary.ByteOrder{binary.BigEndian, binary.LittleEndian, binary.NativeEndian, halfOrder{}, nil, nil}[which%6]
	var b bytes.Buffer
	var w io.Writer = &b
	if missing {
		w = nil
	}
	binary.Write(w, order, which) // want "2 binary.Write calls"
	if which == 255 && n == 0 {
		order = nil
	} else if n < 0 {
		order = binary.LittleEndian
	}
	err := binary.Write(w, order, n)
	return b.String(), err
}
