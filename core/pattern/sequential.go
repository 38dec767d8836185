package pattern

import (
	"context"
	"slices"

	"spinneret/core/flow"
)

// Sequential visits one link at a time, and all that lies behind it
// before the next.
//
// It keeps a stack of its own. Recursion would go as deep as the site,
// and Go starts new goroutines with stacks as large as those in use.
func Sequential(ctx context.Context, start []Job, _ int) error {
	return flow.Try(func() error {
		var stack []Job
		push := func(links []Job) {
			for _, job := range slices.Backward(links) {
				stack = append(stack, job)
			}
		}
		for push(start); len(stack) > 0 && ctx.Err() == nil; {
			next := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			push(Visit(ctx, next))
		}
		return context.Cause(ctx)
	})
}
