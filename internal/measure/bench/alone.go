package bench

import (
	"context"
	"errors"

	"github.com/whet/whet/internal/gocode/driver"
)

// withRetryAlone runs a measurement that keeps several processes of a package
// alive. If it fails they may have clashed over a port, a file or a database,
// so it runs again with one at a time, as does the rest of the package.
func withRetryAlone[R any](ctx context.Context, s *Suite, pkg string, closeAll func(), measure func(alone bool) (R, error)) (R, error) {
	result, err := measure(s.alone[pkg] != nil)
	failure, failed := errors.AsType[*Failure](err)
	if !failed || s.alone[pkg] != nil {
		return result, err
	}
	closeAll()
	if err := failure.replay(ctx); err != nil {
		return result, err
	}
	s.alone[pkg] = failure
	if result, err = measure(true); err != nil {
		delete(s.alone, pkg)
	}
	return result, err
}

// replay runs the version that failed on its own, for longer than it lasted.
// Short-lived processes would hide a fault that takes many runs to show.
func (f *Failure) replay(ctx context.Context) error {
	defer f.Suite.Close()
	subject := f.Suite.sampled(f.bench)
	c, err := subject.calibrate(ctx)
	if err == nil {
		_, err = subject.use(ctx, 0)
	}
	for run := 0; run <= f.runs && err == nil; run++ {
		_, err = subject.run(ctx, driver.Run{N: c.full.N})
	}
	if err != nil {
		return err
	}
	return finish(ctx, subject)
}
