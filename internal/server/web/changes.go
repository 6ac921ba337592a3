package web

import (
	"fmt"
	"math"
)

// rowChanges has the change in each figure of a [breakdownRow], in the words that a
// verdict's reason uses. A figure that either row lacks is missing.
type rowChanges struct {
	Requests   string            `json:"requests_per_second,omitempty"`
	PerRequest map[string]string `json:"per_request"`
	PerSecond  map[string]string `json:"per_second"`
	Level      map[string]string `json:"level"`
}

func changesOf(before, after *breakdownRow) *rowChanges {
	changes := &rowChanges{
		PerRequest: changesBySample(before.PerRequest, after.PerRequest),
		PerSecond:  changesBySample(before.PerSecond, after.PerSecond),
		Level:      changesBySample(before.Level, after.Level),
	}
	if before.Requests != nil && after.Requests != nil {
		changes.Requests = changeInWords(*before.Requests, *after.Requests)
	}
	return changes
}

func changesBySample(before, after map[string]float64) map[string]string {
	changes := map[string]string{}
	for sample, is := range after {
		if was, hadFigure := before[sample]; hadFigure {
			changes[sample] = changeInWords(was, is)
		}
	}
	return changes
}

// changeInWords writes a change as "40% less" or "5.0× as much". It never rounds one to all.
func changeInWords(before, after float64) string {
	ratio := after / before
	percent := math.Round(100 * math.Abs(ratio-1))
	switch {
	case before == after || percent == 0:
		return "the same"
	case before == 0:
		return "more"
	case after == 0:
		return "100% less"
	case ratio >= 9.95: // it rounds to two digits
		return fmt.Sprintf("%.0f× as much", math.Round(ratio))
	case ratio >= 1.995: // it rounds to 100% more
		return fmt.Sprintf("%.1f× as much", math.Round(10*ratio)/10)
	case ratio > 1:
		return fmt.Sprintf("%.0f%% more", percent)
	case percent > 99:
		return "over 99% less"
	}
	return fmt.Sprintf("%.0f%% less", percent)
}
