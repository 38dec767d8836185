package flow

import (
	"context"
	"sync"
)

// A Future is a result that may not have come yet.
type Future[T any] struct {
	once    sync.Once
	settled chan struct{}
	value   T
	err     error
}

// NewFuture returns a future and the function that settles it. That never
// blocks, and only its first call counts.
func NewFuture[T any]() (future *Future[T], settle func(T, error)) {
	f := &Future[T]{settled: make(chan struct{})}
	return f, func(value T, err error) {
		f.once.Do(func() {
			f.value, f.err = value, err
			close(f.settled)
		})
	}
}

// Go runs task in a goroutine, and returns the future of its result.
func Go[T any](ctx context.Context, task func(context.Context) (T, error)) *Future[T] {
	future, settle := NewFuture[T]()
	go func() {
		var value T
		err := Try(func() (err error) {
			value, err = task(ctx)
			return err
		})
		settle(value, err)
	}()
	return future
}

// Await blocks until the future is settled or ctx ends. A result that has
// already come is returned even if ctx has ended.
func (f *Future[T]) Await(ctx context.Context) (value T, _ error) {
	select {
	case <-f.settled:
	case <-ctx.Done():
	}
	select {
	case <-f.settled:
		return f.value, f.err
	default:
		return value, context.Cause(ctx)
	}
}

// Then returns the future of next, called with f's value. If f fails or ctx
// ends first, next is not called and the error is passed on.
func Then[T, U any](ctx context.Context, f *Future[T], next func(context.Context, T) (U, error)) *Future[U] {
	return Go(ctx, func(ctx context.Context) (result U, _ error) {
		value, err := f.Await(ctx)
		if err == nil {
			err = context.Cause(ctx)
		}
		if err != nil {
			return result, err
		}
		return next(ctx, value)
	})
}

// All returns the future of all the values, in order. It fails as soon as any
// of the futures does, or ctx ends.
func All[T any](ctx context.Context, futures ...*Future[T]) *Future[[]T] {
	return Go(ctx, func(ctx context.Context) ([]T, error) {
		err := Each(ctx, futures, func(ctx context.Context, f *Future[T]) error {
			_, err := f.Await(ctx)
			return err
		})
		if err != nil {
			return nil, err
		}
		values := make([]T, len(futures))
		for i, f := range futures {
			values[i] = f.value
		}
		return values, nil
	})
}
