package probe

import (
	"fmt"
	"hash/crc32"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// build makes an addressable value that can be assigned to t.
func (r *run) build(v Value, t reflect.Type) (value reflect.Value) {
	switch {
	case v.Ref != 0:
		value = r.labelled(v.Ref).value
	case v.Op != 0:
		value = r.call(v, r.labelled(v.On))
	default:
		value = reflect.New(t).Elem()
		if !v.Nil {
			r.fill(v, value)
		}
	}
	r.label(v, value)
	// A receiver is observed after each of its calls. The result of a watched op is held already.
	isHeld := v.Op != 0 && r.table.Ops[v.Op-1].Watched
	if len(v.Then) > 0 && !r.quiet && !isHeld {
		r.held = append(r.held, &variable{name: ResultName(v.ID, 0), value: value})
	}
	var earlier []variable
	for _, next := range v.Then {
		receiver := variable{name: ResultName(v.ID, 0), value: value}
		if next.OnResult {
			receiver = latestFit(earlier, r.function(next).Type().In(0), next.Back)
			if !receiver.value.IsValid() {
				continue
			}
		}
		if result := r.call(next, receiver); result.IsValid() {
			earlier = append(earlier, variable{name: ResultName(next.ID, 0), value: result})
		}
	}
	return value
}

// latestFit returns the last result that can be a receiver of some type, passing over back of
// those, unless it is nil.
func latestFit(results []variable, receiver reflect.Type, back int) variable {
	for _, v := range slices.Backward(results) {
		if t := v.value.Type(); t == receiver || reflect.PointerTo(t) == receiver {
			if back > 0 {
				back--
				continue
			}
			if failed([]reflect.Value{v.value}) {
				break
			}
			return v
		}
	}
	return variable{}
}

// fill sets a value that no op makes. It gives slices no spare capacity, which would hide a read
// past the end.
func (r *run) fill(v Value, value reflect.Value) {
	turn := 0
	if v.Counts {
		turn, v.Text = r.turn, v.Text+strconv.Itoa(r.turn)
	}
	switch t := value.Type(); {
	case v.Type != nil:
		value.Set(r.build(v.Items[0], v.Type.make()))
	case t.Kind() == reflect.Struct:
		for i, item := range v.Items {
			value.Field(i).Set(r.build(item, t.Field(i).Type))
		}
	case t.Kind() == reflect.Bool:
		value.SetBool(v.Bits != 0)
	case value.CanInt():
		value.SetInt(int64(v.Bits) + int64(turn))
	case value.CanUint():
		value.SetUint(v.Bits + uint64(turn))
	case value.CanFloat() && v.Counts:
		value.SetFloat(math.Float64frombits(v.Bits) + float64(turn))
	case value.CanFloat():
		value.SetFloat(math.Float64frombits(v.Bits))
	case t.Kind() == reflect.String:
		value.SetString(v.Text)
	case t.Kind() == reflect.Slice && t.Elem() == byteType:
		value.SetBytes(append(make([]byte, 0, len(v.Text)), v.Text...))
	case t.Kind() == reflect.Slice:
		elements := r.parts(v, t.Elem())
		value.Set(reflect.Append(reflect.MakeSlice(t, 0, len(elements)), elements...))
	case t.Kind() == reflect.Array:
		for i, item := range v.Items {
			value.Index(i).Set(r.build(item, t.Elem()))
		}
	case t.Kind() == reflect.Map:
		value.Set(reflect.MakeMap(t))
		for entry := range slices.Chunk(r.parts(v, t.Key(), t.Elem()), 2) {
			value.SetMapIndex(entry[0], entry[1])
		}
	case t.Kind() == reflect.Chan:
		elements := r.parts(v, t.Elem())
		channel := reflect.MakeChan(reflect.ChanOf(reflect.BothDir, t.Elem()), len(elements))
		for _, element := range elements {
			channel.Send(element)
		}
		channel.Close()
		value.Set(channel)
	case t.Kind() == reflect.Pointer:
		value.Set(r.build(v.Items[0], t.Elem()).Addr())
	case t.Kind() == reflect.Func:
		value.Set(r.fake(v, t))
	}
}

// parts builds the items of a collection, which are of some types in turn.
func (r *run) parts(v Value, types ...reflect.Type) (parts []reflect.Value) {
	wanted := v.Times * len(types)
	step := func() (more bool) {
		for i, item := range v.Items {
			parts = append(parts, r.build(item, types[i%len(types)]))
		}
		return len(parts) < wanted
	}
	if v.Times == 0 || len(v.Items) == 0 {
		step()
		return parts
	}
	r.inTurns(step)
	return parts[:wanted]
}

// fake makes a function that behaves as a [Fake] says. Package input prints the same behaviour as
// Go code, so the two must change together.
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
		r.keep(v, in)
		if fake&FakeLogs != 0 {
			r.calls = append(r.calls, text)
			if len(r.callbackArgs) < maxCallbackCalls && !r.req.Background {
				r.callbackArgs = append(r.callbackArgs, slices.Clone(in))
			}
		}
		if width == 0 {
			return nil
		}
		row := int(crc32.ChecksumIEEE([]byte(text)) >> 1)
		if fake&FakeDrifts != 0 {
			row = row>>1 + r.phase
		}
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
