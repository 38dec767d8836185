// Package clock lets the spider run on real time or on a simulation's.
package clock

import (
	"context"
	"time"
)

// A Clock tells the time and sets timers.
type Clock interface {
	Now() time.Time
	// AfterFunc calls f, which must not block, from another goroutine once d has passed.
	AfterFunc(d time.Duration, f func()) (stop func() bool)
}

// Real is the system's clock.
type Real struct{}

// Now returns the time.
func (Real) Now() time.Time { return time.Now() }

// AfterFunc is time.AfterFunc.
func (Real) AfterFunc(d time.Duration, f func()) func() bool { return time.AfterFunc(d, f).Stop }

// Sleep blocks for d, or until ctx ends.
func Sleep(ctx context.Context, c Clock, d time.Duration) error {
	woken, stop := WithTimeout(ctx, c, d, nil)
	defer stop()
	<-woken.Done()
	return context.Cause(ctx)
}

// WithTimeout is context.WithTimeoutCause on c.
func WithTimeout(ctx context.Context, c Clock, d time.Duration, cause error) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := c.AfterFunc(d, func() { cancel(cause) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}
