package fixture

import "bytes"

// HasTaggedBrand is left to compare-parts, which saves the allocation too.
func HasTaggedBrand(raw []byte, brands [][]byte) bool {
	for _, brand := range brands {
		if bytes.Equal(raw, append([]byte("tag:"), brand...)) {
			return true
		}
	}
	return false
}
