// Package taskqueue runs tasks in the order that they were pushed, never more
// than a limit at once.
package taskqueue

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// A Queue runs one function over the items pushed to it. Its methods may be
// called from any goroutine, its own tasks included, and only Wait blocks.
type Queue[T any] struct {
	ctx    context.Context
	cancel context.CancelFunc
	run    func(context.Context, T) error

	mu      sync.Mutex
	changed sync.Cond
	waiting []T
	running int
	limit   int
	paused  bool
	errs    []error
}

// A PanicError is the error of a task that panicked.
type PanicError struct{ Value any }

func (e *PanicError) Error() string { return fmt.Sprint("task panicked: ", e.Value) }

// New returns a queue that calls run for each item, at most limit at a time.
// A task that fails or panics frees its slot like any other, and Wait reports
// it. Ending ctx is the same as Cancel.
func New[T any](ctx context.Context, limit int, run func(context.Context, T) error) *Queue[T] {
	q := &Queue[T]{run: run}
	q.ctx, q.cancel = context.WithCancel(ctx)
	q.changed.L = &q.mu
	q.SetLimit(limit)
	context.AfterFunc(q.ctx, q.wake)
	return q
}

// Push adds items to the back of the queue.
func (q *Queue[T]) Push(items ...T) { q.update(func() { q.waiting = append(q.waiting, items...) }) }

// Pause starts no more tasks until Resume. Running ones carry on.
func (q *Queue[T]) Pause() { q.update(func() { q.paused = true }) }

// Resume undoes Pause.
func (q *Queue[T]) Resume() { q.update(func() { q.paused = false }) }

// Cancel ends the running tasks' context and drops all waiting and later items.
func (q *Queue[T]) Cancel() { q.update(q.cancel) }

// SetLimit changes the limit, which must be at least 1. Lowering it interrupts
// nothing: no task starts until fewer than limit are running.
func (q *Queue[T]) SetLimit(limit int) {
	if limit < 1 {
		panic("taskqueue: the limit must be at least 1")
	}
	q.update(func() { q.limit = limit })
}

// Len returns how many tasks are waiting and how many are running.
func (q *Queue[T]) Len() (waiting, running int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.waiting), q.running
}

// Wait blocks until no task is running or waiting, or until ctx ends. It
// returns the tasks' errors since the last Wait, joined with the cause if the
// queue was cancelled. A task that waits for its own queue waits for ever.
func (q *Queue[T]) Wait(ctx context.Context) error {
	defer context.AfterFunc(ctx, q.wake)()
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.running > 0 || len(q.waiting) > 0 {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		q.changed.Wait()
	}
	errs := q.errs
	q.errs = nil
	return errors.Join(append(errs, context.Cause(q.ctx))...)
}

func (q *Queue[T]) wake() { q.update(func() {}) }

// update makes a change and then starts whatever may start. It is the only
// place that takes a slot, which is why the limit cannot be exceeded.
func (q *Queue[T]) update(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	change()
	if q.ctx.Err() != nil {
		q.waiting = nil
	}
	for !q.paused && q.running < q.limit && len(q.waiting) > 0 {
		q.running++
		go q.work(q.waiting[0])
		clear(q.waiting[:1])
		q.waiting = q.waiting[1:]
	}
	q.changed.Broadcast()
}

func (q *Queue[T]) work(item T) {
	var err error
	defer func() {
		if value := recover(); value != nil {
			err = &PanicError{value}
		}
		q.update(func() {
			q.running--
			if err != nil {
				q.errs = append(q.errs, err)
			}
		})
	}()
	err = q.run(q.ctx, item)
}
