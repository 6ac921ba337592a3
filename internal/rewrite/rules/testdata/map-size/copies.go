package fixture

import "maps"

type catalogue struct{ prices map[string]int }

func pricesOf(names []string) map[string]int {
	prices := make(map[string]int, len(names))
	for i, name := range names {
		prices[name] = i
	}
	return prices
}

func Merged(first, second []string) map[string]int {
	a, b := pricesOf(first), pricesOf(second)
	all := map[string]int{}
	maps.Copy(all, a) // want "a size of len(a)+len(b)"
	maps.Copy(all, b)
	return all
}

func (c *catalogue) clone() *catalogue {
	twin := &catalogue{prices: make(map[string]int)}
	maps.Copy(twin.prices, c.prices) // want "a size of len(c.prices)"
	return twin
}

func (c *catalogue) double(prices map[string]int) {
	c.prices = make(map[string]int)
	for name, price := range prices { // want "a size of len(prices)"
		c.prices[name] = 2 * price
	}
}

func (c *catalogue) takeFrom(other *catalogue) {
	c.prices = make(map[string]int)
	maps.Copy(c.prices, other.prices) // want "order"
}

func Catalogued(names []string) map[string]int {
	var c, d catalogue
	c.double(pricesOf(names))
	d.takeFrom(c.clone())
	return d.prices
}
