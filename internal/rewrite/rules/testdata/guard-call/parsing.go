package fixture

import (
	"errors"
	"math/big"
	"strconv"
	"time"
)

func IsNumber(s string) bool {
	_, err := strconv.Atoi(s) // want "cannot parse"
	return err == nil
}

func Sniffed(s string, base int) any {
	n, err := strconv.ParseInt(s, base, 64) // want "cannot parse"
	if err == nil {
		return n
	}
	u, err := strconv.ParseUint(s, 0, 8) // want "cannot parse"
	if err == nil {
		return u
	}
	if b, err := strconv.ParseBool(s); err == nil { // want "cannot parse"
		return b
	}
	return nil
}

// Edges keeps the value that comes with an error.
func Edges(s string) (all []any) {
	for _, s := range []string{s, "_99999999999999999999", "ff", "Inf", "nan", "infinity", ".5", "1e999", "+1s", "2020-01-02"} {
		n, err := strconv.ParseInt(s, 0, 64) // want "cannot parse"
		all = append(all, n, err == nil)
		f, err := strconv.ParseFloat(s, 64) // want "cannot parse"
		all = append(all, f, err == nil)
		d, err := time.ParseDuration(s) // want "cannot parse"
		all = append(all, d, err == nil)
		t, err := time.Parse(time.DateOnly, s) // want "cannot parse"
		all = append(all, t.String(), err == nil)
	}
	return all
}

func ErrorIsRead(s string) string {
	if _, err := strconv.Atoi(s); err != nil {
		return err.Error()
	}
	return ""
}

func ErrorIsResult(s string) (n int, err error) {
	if n, err = strconv.Atoi(s); err == nil {
		n++
	}
	return
}

func FailureIsRare(s string) (int, error) {
	n, err := strconv.Atoi(s)
	if err != nil {
		return 0, errors.New("not a number")
	}
	return n, nil
}

func LettersMayParse(s string) bool {
	_, notHex := strconv.ParseInt(s, 16, 64)
	_, notDate := time.Parse(time.RFC1123, s)
	return notHex == nil || notDate == nil
}

func MayBeLarge(s string) bool {
	if _, err := strconv.Atoi(s); err == nil {
		return true
	}
	_, ok := new(big.Int).SetString(s, 10)
	return ok
}
