package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

type item struct {
	code            string
	quantity, cents int
}

func parseOrder(order string) (items []item, _ error) {
	for line := range strings.Lines(order) {
		fields := regexp.MustCompile(`^([A-Z]+-\d+),(\d{1,4}),(\d{1,8})\s*$`).FindStringSubmatch(line)
		if fields == nil {
			return nil, fmt.Errorf("line %d is not CODE,QUANTITY,CENTS", len(items)+1)
		}
		quantity, _ := strconv.Atoi(fields[2]) // the pattern admits only numbers that fit
		cents, _ := strconv.Atoi(fields[3])
		items = append(items, item{fields[1], quantity, cents})
	}
	return items, nil
}

func receipt(items []item) string {
	text, total := "", 0
	for _, it := range items {
		text += fmt.Sprintf("%d x %s: %s\n", it.quantity, it.code, price(it.quantity*it.cents))
		total += it.quantity * it.cents
	}
	return text + "total: " + price(total) + "\n"
}

func price(cents int) string { return fmt.Sprintf("%d.%02d", cents/100, cents%100) }
