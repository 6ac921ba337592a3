package fixture

func NamedLikeImport(code int) string {
	errors := map[int]string{1: "lost"} // want "as namedLikeImportErrors"
	return errors[code]
}

func NamedInit(i int) int {
	init := []int{1, 2, 3, 4} // want "as namedInitInit"
	return init[i]
}
