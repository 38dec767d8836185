package fault

import (
	"context"

	"spinneret/core/pattern"
)

// WaitInSlot counts a page as finished only when its links are.
func WaitInSlot(ctx context.Context, start []pattern.Job, n int) error {
	queue := newQueue(ctx, n)
	var spider func([]pattern.Job) []*future
	spider = func(links []pattern.Job) (tasks []*future) {
		for _, job := range links {
			tasks = append(tasks, queue.push(job, func(free func()) {
				children := spider(pattern.Visit(ctx, job))
				queue.waitFor(children) // BUG: they need a slot too.
				free()
			}))
		}
		return tasks
	}
	queue.waitFor(spider(start))
	return queue.drain()
}

// FreeThenWait uses the slot for the visit alone.
func FreeThenWait(ctx context.Context, start []pattern.Job, n int) error {
	queue := newQueue(ctx, n)
	var spider func([]pattern.Job) []*future
	spider = func(links []pattern.Job) (tasks []*future) {
		for _, job := range links {
			tasks = append(tasks, queue.push(job, func(free func()) {
				children := spider(pattern.Visit(ctx, job))
				free() // FIX: wait with empty hands.
				queue.waitFor(children)
			}))
		}
		return tasks
	}
	queue.waitFor(spider(start))
	return queue.drain()
}
