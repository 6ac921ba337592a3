package bench

import (
	"context"
	"fmt"

	"github.com/whet/whet/internal/gocode/workspace"
)

// compareCommand is the middle of [CompareWith] for a command. Both sides run on the
// working tree's files, so there is no workload to carry over to the base.
func (c *comparer) compareCommand(ctx context.Context, head, base *workspace.Tree, opts Options) (err error) {
	if c.head, err = Open(ctx, head, nil, opts); err != nil {
		return err
	}
	if err := c.takeHeadsNames(base); err != nil {
		return err
	}
	pkg := c.head.Packages[0]
	listed, err := base.List(ctx, []string{pkg.ImportPath})
	if err != nil {
		return c.baseDoesNotLoad(ctx, base, err)
	}
	if len(listed) != 1 || listed[0].Name != "main" || !base.Owns(listed[0]) {
		c.Miss(c.head.Benchmarks[0], fmt.Sprintf("was not compared: the base has no main package %s", pkg.ImportPath), "choose a base that has it")
		return nil
	}
	c.base = newSuite(c.head.shared, base, listed)
	if err := c.base.Build(ctx, pkg.ImportPath); err != nil {
		c.Miss(c.head.Benchmarks[0], "was not compared; on the base, "+brief(err), c.toMendBase(base))
		return ctx.Err()
	}
	change := &packageChange{failures: map[Benchmark]error{}}
	c.changes = []*packageChange{change}
	err = c.compareJobs(ctx, func(context.Context, *packageChange) (jobs []job) {
		for _, b := range c.head.Benchmarks {
			jobs = append(jobs, job{b, c.base, c.head, change})
		}
		return jobs
	})
	for _, b := range c.head.Benchmarks {
		if failure := change.failures[b]; failure != nil {
			c.Miss(b, "was not compared; on the base, "+brief(failure), "choose arguments and input that both versions accept, or another base")
		}
	}
	return err
}
