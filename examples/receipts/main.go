// Receipts reads an order from standard input, and prints its receipt. Each line of the
// order is an item's code, a quantity and a price in cents, such as "TEA-250,2,450".
//
// Like most programs it has tests and no benchmarks. It is slow on purpose.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
)

func main() {
	order, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	items, err := parseOrder(string(order))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(receipt(items))
}
