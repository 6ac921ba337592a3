package unit

import (
	"strconv"
	"strings"
	"time"
)

// ParseDuration is [time.ParseDuration], and takes whole days too: "30d".
func ParseDuration(text string) (time.Duration, error) {
	if count, ok := strings.CutSuffix(text, "d"); ok {
		days, err := strconv.ParseUint(count, 10, 16)
		return time.Duration(days) * 24 * time.Hour, err
	}
	return time.ParseDuration(text)
}
