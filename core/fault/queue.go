package fault

import (
	"context"
	"sync"

	"spinneret/core/flow"
	"spinneret/core/pattern"
	"spinneret/core/taskqueue"
)

// A Watched job is one of the simulation's. The patterns here take no other.
type Watched interface {
	TookSlot()
	FreedSlot()
	Failed() bool
}

func failed(job pattern.Job) bool { return job.(Watched).Failed() }

// A queue is a TaskQueue in the callback style: a task keeps its slot until it
// calls free. The real one frees the slot itself, however the task ends.
type queue struct {
	ctx   context.Context
	slots *taskqueue.Queue[func()]
	tasks *sync.WaitGroup
}

// A future is settled when its task returns.
type future = flow.Future[any]

func newQueue(ctx context.Context, n int) queue {
	return queue{ctx, taskqueue.New(ctx, n, func(_ context.Context, hold func()) error {
		hold()
		return nil
	}), new(sync.WaitGroup)}
}

func (q queue) push(job pattern.Job, task func(free func())) *future {
	returned, settle := flow.NewFuture[any]()
	q.slots.Push(func() {
		freed, free := flow.NewFuture[any]()
		job.(Watched).TookSlot()
		q.tasks.Go(func() {
			task(sync.OnceFunc(func() {
				job.(Watched).FreedSlot()
				free(nil, nil)
			}))
			settle(nil, nil)
		})
		_, _ = freed.Await(q.ctx)
	})
	return returned
}

// waitFor blocks until the tasks have returned, or the crawl is stopped.
func (q queue) waitFor(tasks []*future) { _, _ = flow.All(q.ctx, tasks...).Await(q.ctx) }

// drain blocks until every slot is free and no task is waiting.
func (q queue) drain() error {
	defer q.tasks.Wait()
	return q.slots.Wait(context.WithoutCancel(q.ctx))
}
