// Package flow runs tasks in series, in parallel and as futures. Every helper
// finishes exactly once, and a task that panics fails with a
// *taskqueue.PanicError.
package flow

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"spinneret/core/taskqueue"
)

// ErrLimit reports a limit under which nothing could ever run.
var ErrLimit = errors.New("the limit must be at least 1")

// Series runs the tasks one after another and returns their results. It stops
// at the first error, or when ctx ends.
func Series[T any](ctx context.Context, tasks ...func(context.Context) (T, error)) ([]T, error) {
	results := make([]T, 0, len(tasks))
	err := EachSeries(ctx, tasks, func(ctx context.Context, task func(context.Context) (T, error)) error {
		result, err := task(ctx)
		results = append(results, result)
		return err
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

// EachSeries calls f for one item after another. It stops at the first error,
// or when ctx ends.
func EachSeries[T any](ctx context.Context, items []T, f func(context.Context, T) error) error {
	for _, item := range items {
		if ctx.Err() != nil {
			break
		}
		if err := Try(func() error { return f(ctx, item) }); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// Each is EachLimit with no limit.
func Each[T any](ctx context.Context, items []T, f func(context.Context, T) error) error {
	return EachLimit(ctx, items, max(len(items), 1), f)
}

// EachLimit calls f for every item, at most limit at once. The first error ends
// the context of the calls under way and starts no more. EachLimit returns that
// error, or ctx's cause, once every call has returned.
func EachLimit[T any](ctx context.Context, items []T, limit int, f func(context.Context, T) error) error {
	if limit < 1 {
		return ErrLimit
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var (
		lanes sync.WaitGroup
		taken atomic.Int64
	)
	for range min(limit, len(items)) {
		lanes.Go(func() {
			for ctx.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(items) {
					return
				}
				if err := Try(func() error { return f(ctx, items[i]) }); err != nil {
					fail(err)
				}
			}
		})
	}
	lanes.Wait()
	return context.Cause(ctx)
}

// Try calls f, and returns a panic as an error.
func Try(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &taskqueue.PanicError{Value: value}
		}
	}()
	return f()
}
