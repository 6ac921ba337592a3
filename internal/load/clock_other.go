//go:build !linux

package load

import (
	"context"
	"time"
)

func sleepExactly(ctx context.Context, t time.Time) { sleepUntil(ctx, t) }

func processCPU() time.Duration { return 0 }
