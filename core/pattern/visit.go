package pattern

import (
	"context"

	"spinneret/core/flow"
)

// Visit takes one job through all its steps, and returns the jobs that follow.
// It blocks, which is what await does in JavaScript.
func Visit(ctx context.Context, job Job) []Job {
	admitted, admit := flow.NewFuture[Job]()
	job.WhenPolite(func() { admit(job, nil) })
	if _, err := admitted.Await(ctx); err != nil {
		return nil
	}
	job.Fetch(ctx)
	job.Parse(ctx)
	return job.Record(ctx)
}
