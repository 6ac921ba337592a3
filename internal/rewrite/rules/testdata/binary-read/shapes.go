package fixture

import (
	"bytes"
	"encoding/binary"
	"io"
	"testing/iotest"
)

type celsius int16

type Record struct {
	Flag   uint16
	Temp   celsius
	Level  int8
	Valid  bool
	Range  float32
	Offset int64
}

func Stream(data []byte, x *Record) error {
	var r io.Reader = iotest.DataErrReader(iotest.OneByteReader(bytes.NewReader(data)))
	// The flag comes first.
	if err := binary.Read(r, binary.LittleEndian, &x.Flag); err != nil { // want "decode 6 numbers"
		return err
	}
	binary.Read(r, binary.LittleEndian, &x.Temp)
	_ = binary.Read(r, binary.LittleEndian, &x.Level)
	if x.Level > 0 && binary.Read(r, binary.LittleEndian, &x.Valid) != nil {
		return nil
	}
	defer binary.Read(r, binary.BigEndian, &x.Range)
	return binary.Read(r, binary.BigEndian, &x.Offset)
}

func Interface(data []byte, buffer bool) (values []int32, err error) {
	var r io.Reader = bytes.NewReader(data)
	if buffer {
		r = bytes.NewBuffer(data)
	}
	for err == nil {
		var value int32
		err = binary.Read(r, binary.BigEndian, &value) // want "through one buffer"
		values = append(values, value)
	}
	return values, err
}

func Reader(data []byte) (sum float64, left int, err error) {
	r := bytes.NewReader(data)
	for err == nil {
		var kind byte
		var value float64
		binary.Read(r, binary.BigEndian, &kind) // want "decode 2 numbers"
		err = binary.Read(r, binary.BigEndian, &value)
		sum += value * float64(kind)
	}
	return sum, r.Len(), err
}

func Buffer(data []byte, n *uint32) (err, unread error) {
	b := bytes.NewBuffer(data)
	return binary.Read(b, binary.NativeEndian, n), b.UnreadByte() // want "decode 1 number"
}

func Fresh(data []byte, end int) (x Record, errs []error) {
	errs = append(errs, binary.Read(bytes.NewReader(data[0:2]), binary.LittleEndian, &x.Flag)) // want "decode 3 numbers"
	errs = append(errs, binary.Read(bytes.NewBuffer(data[2:end]), binary.LittleEndian, &x.Temp))
	errs = append(errs, binary.Read(bytes.NewReader(data[3:]), binary.LittleEndian, &x.Valid))
	return x, errs
}

func Ordered(data []byte, big bool) (values []uint16, tag int8) {
	var order binary.ByteOrder = binary.LittleEndian
	if big {
		order = binary.BigEndian
	}
	r := bytes.NewReader(data)
	readTag := func() { binary.Read(r, order, &tag) } // want "decode 2 numbers"
	for readTag(); ; {
		var buf uint16
		if binary.Read(r, order, &buf) != nil {
			return values, tag
		}
		values = append(values, buf)
	}
}
