package unit

import "testing"

func TestValuesAreWrittenToThreeDigits(t *testing.T) {
	for _, c := range [][2]string{
		{Duration(0.2345), "0.234 ns"},
		{Duration(999.4), "999 ns"},
		{Duration(999.6), "1.00 µs"},
		{Duration(12_345_678), "12.3 ms"},
		{Duration(4e12), "4000 s"},
		{Size(0), "0 B"},
		{Size(1023), "1023 B"},
		{Size(1536), "1.5 KiB"},
		{Count(100), "100"},
		{Count(202914), "202914"},
		{Count(0.9), "0.9"},
		{Format(7, "widgets/op"), "7 widgets/op"},
		{Format(833333, "cpu-ns/op"), "833 µs"},
		{Percent(0.001), "<1%"},
		{Change(0.75), "-25.0%"},
		{Change(1.0001), "0%"},
		{Change(3), "+200%"},
		{Factor(2.46), "2.5x"},
		{Plural(1, "test"), "1 test"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
