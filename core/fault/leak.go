package fault

import (
	"context"

	"spinneret/core/pattern"
)

// FreeOnSuccess has two ways out of a task, and frees the slot on one.
func FreeOnSuccess(ctx context.Context, start []pattern.Job, n int) error {
	queue := newQueue(ctx, n)
	var spider func([]pattern.Job)
	spider = func(links []pattern.Job) {
		for _, job := range links {
			queue.push(job, func(free func()) {
				spider(pattern.Visit(ctx, job))
				if failed(job) {
					return // BUG: the slot is never freed.
				}
				free()
			})
		}
	}
	spider(start)
	return queue.drain()
}

// FreeAlways frees the slot however the task ends, as finally does in JavaScript.
func FreeAlways(ctx context.Context, start []pattern.Job, n int) error {
	queue := newQueue(ctx, n)
	var spider func([]pattern.Job)
	spider = func(links []pattern.Job) {
		for _, job := range links {
			queue.push(job, func(free func()) {
				defer free() // FIX: one way out.
				spider(pattern.Visit(ctx, job))
			})
		}
	}
	spider(start)
	return queue.drain()
}
