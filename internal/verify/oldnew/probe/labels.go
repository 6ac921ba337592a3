package probe

import "reflect"

// label files a value for later roots, if it asks for that and can be used.
func (r *run) label(v Value, value reflect.Value) {
	if v.Label == 0 || v.Keeps != 0 || !value.IsValid() || failed([]reflect.Value{value}) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.labels[v.Label] = variable{name: ResultName(v.ID, 0), value: value}
}

// keep files an argument of a fake that asks for that. The caller holds the lock.
func (r *run) keep(fake Value, args []reflect.Value) {
	if fake.Keeps != 0 {
		r.labels[fake.Label] = variable{name: ResultName(fake.ID, 0), value: addressable(args[fake.Keeps-1])}
	}
}

// labelled returns nothing for the label 0. It gives up the root if no value has got the label.
func (r *run) labelled(label int) variable {
	if label == 0 {
		return variable{}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	v, ok := r.labels[label]
	if !ok {
		panic(abandon{})
	}
	return v
}

// precede does what must come before a call: it notes how to undo an assignment to a package
// variable, and lets time pass for the fakes that drift.
func (r *run) precede(call Value) {
	if setting := r.table.Ops[call.Op-1].Sets; setting != nil {
		place := reflect.ValueOf(setting).Elem()
		was := addressable(place)
		r.undo = append(r.undo, func() { place.Set(was) })
	}
	if call.Later {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.phase++
	}
}

// restoreSettings ends a program, so that a fake in a package variable does not serve the next.
func (r *run) restoreSettings() {
	for i := len(r.undo) - 1; i >= 0; i-- {
		r.undo[i]()
	}
}
