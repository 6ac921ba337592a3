package check

import (
	"context"
	"fmt"

	"github.com/whet/whet/internal/gocode/gotest"
)

// judgeEarlyExit fails a test binary that now exits with status 0 before its tests.
func (c *checker) judgeEarlyExit(ctx context.Context, run *gotest.Run) error {
	if c.base == nil || !run.ExitedEarly() {
		return nil
	}
	path := run.Package.ImportPath
	outcomes, err := gotest.Judge(ctx, c.base.side(path, plainBuild), c.head.side(path, plainBuild), run, []string{""})
	if outcomes[""].Verdict == gotest.Regressed {
		f := c.head.findingFor(Test, run.Package, "TestMain")
		f.Message = fmt.Sprintf("the test binary of %s now exits with status 0, before it comes to tests that passed on the base", path)
		c.add(f)
	}
	return err
}
