package fixture

func (r record) tell(listen func(int)) { // want "assumes that nothing that record.tell calls minds the name"
	listen(r.id)
}

func Told(id int) (heard int) {
	r := record{id: id}
	r.tell(func(n int) { heard = n })
	return heard
}
