//go:build !linux

package load

import (
	"context"
	"time"

	"github.com/whet/whet/internal/base/interrupt"
)

func sleepExactly(ctx context.Context, t time.Time) { interrupt.Sleep(ctx, time.Until(t)) }

func processCPU() time.Duration { return 0 }
