package pattern

import (
	"context"

	"spinneret/core/flow"
)

// Sequential visits one link at a time, and all that lies behind it before the
// next. The call stack is its only bookkeeping.
func Sequential(ctx context.Context, links []Job, _ int) error {
	return flow.EachSeries(ctx, links, func(ctx context.Context, job Job) error {
		return Sequential(ctx, Visit(ctx, job), 1)
	})
}
