package fixture

// Another build's code could reach this queue through an interface.
type relay struct {
	batons []int
	runner int
}

func (r *relay) pass(baton int) int {
	r.batons = append(r.batons, baton) // want "assumes that no code depends on the value of runner"
	baton = r.batons[r.runner]
	r.runner++
	return baton
}

func Relay(n int) (sum int) {
	r := &relay{batons: []int{n, -n}}
	for i := range 300 {
		sum += i * r.pass(n+i)
	}
	return sum
}
