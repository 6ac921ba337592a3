// Work is the subject as a command. It takes the two numbers of [subject.Job].
package main

import (
	"flag"
	"fmt"

	"github.com/whet/whet/calibration/subject"
)

func main() {
	rounds := flag.Int("rounds", 0, "how much to compute")
	startUp := flag.Int("start-up", 0, "how many rounds take as long as starting the program")
	flag.Parse()
	subject.Job(*rounds, *startUp)
	fmt.Println("done")
}
