package pattern

import (
	"context"

	"spinneret/core/flow"
	"spinneret/core/taskqueue"
)

// A process runs until its input or ctx ends.
type process = func(ctx context.Context) error

func run(ctx context.Context, p process) error { return p(ctx) }

// pool is a process of n goroutines that handle what comes from in. It calls
// done when the last of them has stopped.
func pool[T any](n int, in <-chan T, handle func(context.Context, T), done func()) process {
	return func(ctx context.Context) error {
		defer done()
		return flow.Each(ctx, make([]struct{}, n), func(ctx context.Context, _ struct{}) error {
			for {
				select {
				case item, open := <-in:
					if !open {
						return nil
					}
					handle(ctx, item)
				case <-ctx.Done():
					return nil
				}
			}
		})
	}
}

// send blocks while out is full, unless ctx ends.
func send[T any](ctx context.Context, out chan<- T, item T) {
	select {
	case out <- item:
	case <-ctx.Done():
	}
}

// stopOnPanic, when deferred, makes a panic end the crawl and not the program.
func stopOnPanic(stop context.CancelCauseFunc) {
	if value := recover(); value != nil {
		stop(&taskqueue.PanicError{Value: value})
	}
}
