package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
)

// addGateFlags adds the flags that say what counts as a regression.
func addGateFlags(cmd *cobra.Command, gate *bench.Gate) {
	gate.Thresholds, gate.Directions = map[string]float64{}, map[string]bench.Direction{}
	flags := cmd.Flags()
	flags.Func("threshold", "the least change that matters, as a `list` such as 5% or time=5%,allocs=0% (default 2%)",
		func(list string) error { return setThresholds(gate, list) })
	flags.Func("better", "which way custom metrics get better, as a `list` such as hits=higher,p99=lower",
		func(list string) error { return setDirections(gate, list) })
}

func setThresholds(gate *bench.Gate, list string) error {
	return eachSetting(list, func(name, value string) (err error) {
		gate.Thresholds[name], err = parsePercentage(value)
		coversTime := name == "" || name == unit.Time
		if err == nil && coversTime && gate.Thresholds[name] == 0 {
			return fmt.Errorf("no two times are ever equal; give 0%% for one unit, such as allocs=0%%")
		}
		return err
	})
}

func setDirections(gate *bench.Gate, list string) error {
	return eachSetting(list, func(name, value string) error {
		direction := bench.Direction(value)
		isDirection := direction == bench.Higher || direction == bench.Lower
		if name == "" || !isDirection {
			return fmt.Errorf("%q is not UNIT=higher or UNIT=lower", list)
		}
		if unit.IsStandard(name) {
			return fmt.Errorf("%s is always better lower", name)
		}
		gate.Directions[name] = direction
		return nil
	})
}

// eachSetting splits "a=1,2" into ("a", "1") and ("", "2").
func eachSetting(list string, set func(unit, value string) error) error {
	for setting := range strings.SplitSeq(list, ",") {
		at := strings.LastIndexByte(setting, '=')
		name := unit.Named(strings.TrimSpace(setting[:max(at, 0)]))
		if err := set(name, strings.TrimSpace(setting[at+1:])); err != nil {
			return err
		}
	}
	return nil
}

func parsePercentage(text string) (float64, error) {
	// Without the sign, 0.05 could mean 5% or 0.05%.
	number, signed := strings.CutSuffix(text, "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	inRange := percent >= 0 && percent <= 1e6 // which NaN and Inf are not
	if err != nil || !signed || !inRange {
		return 0, fmt.Errorf("%q is not a percentage, such as 5%%", text)
	}
	return percent / 100, nil
}
