package probe

import (
	"fmt"
	"hash/crc32"
	"math"
	"reflect"
	"strings"
)

// build makes an addressable value that can be assigned to t.
func (r *run) build(v Value, t reflect.Type) (value reflect.Value) {
	if v.Op != 0 {
		value = r.call(v, reflect.Value{})
	} else if value = reflect.New(t).Elem(); !v.Nil {
		r.fill(v, value)
	}
	if len(v.Then) > 0 && (v.Op == 0 || !r.table.Ops[v.Op-1].Watched) {
		r.held = append(r.held, &variable{name: ResultName(v.ID, 0), value: value})
	}
	for _, next := range v.Then {
		r.call(next, value)
	}
	return value
}

// fill gives slices no spare capacity, which would hide a read past the end.
func (r *run) fill(v Value, value reflect.Value) {
	switch t := value.Type(); {
	case t.Kind() == reflect.Bool:
		value.SetBool(v.Bits != 0)
	case value.CanInt():
		value.SetInt(int64(v.Bits))
	case value.CanUint():
		value.SetUint(v.Bits)
	case value.CanFloat():
		value.SetFloat(math.Float64frombits(v.Bits))
	case t.Kind() == reflect.String:
		value.SetString(v.Text)
	case t.Kind() == reflect.Slice && t.Elem() == byteType:
		value.SetBytes(append(make([]byte, 0, len(v.Text)), v.Text...))
	case t.Kind() == reflect.Slice:
		value.Set(reflect.MakeSlice(t, len(v.Items), len(v.Items)))
		fallthrough
	case t.Kind() == reflect.Array:
		for i, item := range v.Items {
			value.Index(i).Set(r.build(item, t.Elem()))
		}
	case t.Kind() == reflect.Map:
		value.Set(reflect.MakeMap(t))
		for i := 0; i < len(v.Items); i += 2 {
			value.SetMapIndex(r.build(v.Items[i], t.Key()), r.build(v.Items[i+1], t.Elem()))
		}
	case t.Kind() == reflect.Chan:
		channel := reflect.MakeChan(reflect.ChanOf(reflect.BothDir, t.Elem()), len(v.Items))
		for _, item := range v.Items {
			channel.Send(r.build(item, t.Elem()))
		}
		channel.Close()
		value.Set(channel)
	case t.Kind() == reflect.Pointer:
		value.Set(r.build(v.Items[0], t.Elem()).Addr())
	case t.Kind() == reflect.Func:
		value.Set(r.fake(v, t))
	}
}

func (r *run) fake(v Value, t reflect.Type) reflect.Value {
	fake, width, turn := Fake(v.Bits), t.NumOut(), 0
	r.logs = r.logs || fake&FakeLogs != 0
	var rows []reflect.Value
	for i, item := range v.Items {
		rows = append(rows, r.build(item, t.Out(i%width)))
	}
	return reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value {
		var args []any
		for i, arg := range in {
			if fake.Reads(i) {
				args = append(args, arg.Interface())
			}
		}
		if fake&(FakeLess|FakeEqual|FakeCompare) != 0 {
			return []reflect.Value{reflect.ValueOf(fake.order(args[0], args[1]))}
		}
		text := fmt.Sprintln(args...)
		r.mu.Lock()
		defer r.mu.Unlock()
		if fake&FakeLogs != 0 {
			r.calls = append(r.calls, text)
		}
		if width == 0 {
			return nil
		}
		row := int(crc32.ChecksumIEEE([]byte(text)) >> 1)
		if fake&FakeInTurn != 0 {
			row = turn
			turn++
		}
		return rows[row%(len(rows)/width)*width:][:width]
	})
}

// order compares consistently, as every sorting algorithm may expect.
func (f Fake) order(a, b any) any {
	switch sign := strings.Compare(fmt.Sprint(a), fmt.Sprint(b)); {
	case f&FakeLess != 0:
		return sign < 0
	case f&FakeEqual != 0:
		return sign == 0
	default:
		return sign
	}
}
