package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/whet/whet/routerbench/adapter"
	"github.com/whet/whet/routerbench/routes"
	"github.com/whet/whet/routerbench/suite"
)

const conformanceName = "conformance" // chosen as a suite is

type config struct {
	suites      []suite.Suite
	conformance bool
	routers     []adapter.Router // with their harnesses
	tables      suite.Tables
	time        time.Duration
	checkOnly   bool
	out, page   string
	temporary   bool // out is
	whet        string
	whetArgs    []string
}

// A list is a flag that takes commas, and may be repeated.
type list []string

func (l *list) String() string { return strings.Join(*l, ",") }

func (l *list) Set(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item == "" {
			return errors.New("an item is empty")
		}
		*l = append(*l, item)
	}
	return nil
}

func parseFlags(args []string, stderr io.Writer) (c config, err error) {
	if dash := slices.Index(args, "--"); dash >= 0 {
		args, c.whetArgs = args[:dash], args[dash+1:]
	}
	var suites, routers, files, sizes list
	flags := flag.NewFlagSet("routerbench", flag.ContinueOnError)
	flags.Var(&suites, "suites", "run only these `names`: "+strings.Join(suiteChoices(), ", "))
	flags.Var(&routers, "routers", "run only these `names`: "+strings.Join(routerChoices(), ", "))
	flags.Var(&files, "tables", "also route the tables in these `files`, or in these folders' .txt files")
	flags.Var(&sizes, "sizes", "generate tables with these `numbers` of routes (default 20,200,1000)")
	flags.DurationVar(&c.time, "time", 200*time.Millisecond, "sample a router in a case for up to about this long")
	flags.BoolVar(&c.checkOnly, "check", false, "check the routers, and time nothing")
	flags.StringVar(&c.out, "out", "", "write the results into this `folder` (default: a new temporary one)")
	flags.StringVar(&c.page, "page", "", "also put the summary between the results marks of this Markdown `file`")
	flags.StringVar(&c.whet, "whet", "", "measure with this `binary` (default: build the clone's)")
	flags.SetOutput(io.Discard)
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintln(stderr, "usage: go run ./routerbench [flags] [-- flags for whet bench]")
		flags.SetOutput(stderr)
		flags.PrintDefaults()
		return c, err
	case err != nil:
		return c, fmt.Errorf("%w; see -h", err)
	case flags.NArg() > 0:
		return c, fmt.Errorf("%q is not a flag; give several tables as -tables a.txt,b.txt, or give their folder", flags.Arg(0))
	case c.time <= 0:
		return c, errors.New("-time must be positive, such as 1s")
	case len(files) == 0 && containsFold(suites, "files"):
		return c, errors.New("the suite files has no table; give -tables")
	}
	c.temporary = c.out == ""
	return c, errors.Join(c.chooseSuites(suites), c.chooseRouters(routers), c.chooseTables(files, sizes), checkPage(c.page))
}

func suiteChoices() (names []string) {
	for _, s := range suite.All() {
		names = append(names, strings.ToLower(s.Name))
	}
	return append(names, conformanceName)
}

func routerChoices() (names []string) {
	for _, r := range adapter.All() {
		if !r.Empty {
			names = append(names, r.Name)
		}
	}
	return names
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// choose returns all the choices if none is wanted.
func choose(flag string, wanted, choices []string) ([]string, error) {
	for _, name := range wanted {
		if !containsFold(choices, name) {
			return nil, fmt.Errorf("-%s: there is no %q; choose from %s", flag, name, strings.Join(choices, ", "))
		}
	}
	if len(wanted) == 0 {
		return choices, nil
	}
	return wanted, nil
}

func (c *config) chooseSuites(wanted []string) error {
	names, err := choose("suites", wanted, suiteChoices())
	c.suites = slices.DeleteFunc(suite.All(), func(s suite.Suite) bool { return !containsFold(names, s.Name) })
	c.conformance = containsFold(names, conformanceName)
	return err
}

func (c *config) chooseRouters(wanted []string) error {
	names, err := choose("routers", wanted, routerChoices())
	for _, r := range adapter.All() {
		sameStack := func(chosen adapter.Router) bool { return chosen.FastHTTP == r.FastHTTP }
		if containsFold(names, r.Name) || r.Empty && slices.ContainsFunc(c.routers, sameStack) {
			c.routers = append(c.routers, r)
		}
	}
	return err
}

func (c *config) chooseTables(files, sizes []string) (err error) {
	for _, text := range sizes {
		n, err := strconv.Atoi(text)
		if err != nil || n < 1 || n > routes.MaxRoutes {
			return fmt.Errorf("-sizes: %q is not a number from 1 to %d", text, routes.MaxRoutes)
		}
		c.tables.Sizes = append(c.tables.Sizes, n)
	}
	if slices.Sort(c.tables.Sizes); len(sizes) == 0 {
		c.tables.Sizes = []int{20, 200, 1000}
	}
	c.tables.Sizes = slices.Compact(c.tables.Sizes)
	if c.tables.Files, err = routes.ReadAll(files); err != nil {
		return fmt.Errorf("-tables: %w", err)
	}
	return nil
}
