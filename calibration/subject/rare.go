package subject

import "time"

const (
	roundsACall = 100
	// callTime is about what those rounds take on the machine of the published results.
	callTime = 129 * time.Nanosecond
)

// A Rare is a quick call that, with hidden set, pays a large cost now and then.
type Rare struct {
	Percent   int           // of all the calls' work, which the cost adds
	Every     time.Duration // of that work
	Sleeps    bool          // the cost is a sleep, and not more work
	Allocates bool          // each call does

	calls int
	kept  *[8]int
}

// Call does the usual work, and pays the cost if it is due.
func (r *Rare) Call() {
	burn(roundsACall)
	if r.Allocates {
		r.kept = new([8]int)
	}
	period := int(r.Every / callTime)
	r.calls++
	switch {
	case r.calls%period != 0 || !hidden:
	case r.Sleeps:
		time.Sleep(r.Every * time.Duration(r.Percent) / 100)
	default:
		burn(roundsACall * period * r.Percent / 100)
	}
}
