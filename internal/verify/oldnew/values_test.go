package oldnew

import "testing"

func TestAPrintedAddressIsNoDifference(t *testing.T) {
	for texts, want := range map[[2]string]bool{
		{"bad value [0x9bd3c0]", "bad value [0x9be3c0]"}: true,
		{"at 0xc000012348", "at 0xc000112350"}:           true,
		{"sum 0x9bd3c1", "sum 0x9be3c1"}:                 false,
		{"flag 0x10", "flag 0x20"}:                       false,
	} {
		if got := withoutPlaces(texts[0]) == withoutPlaces(texts[1]); got != want {
			t.Errorf("%q: taken for the same is %v", texts, got)
		}
	}
}
