package pattern

import (
	"cmp"
	"context"
	"sync"

	"spinneret/core/flow"
	"spinneret/core/taskqueue"
)

// Queue pushes every URL to one TaskQueue, so n is a limit on the whole crawl.
func Queue(ctx context.Context, start []Job, n int) error {
	var (
		downloads *taskqueue.Queue[Job]
		digests   sync.WaitGroup
	)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	finished, finish := flow.NewFuture[any]()
	unfinished := newTally(func() { finish(nil, nil) })

	push := func(jobs []Job) {
		unfinished.replace(len(jobs))
		for _, job := range jobs {
			job.WhenPolite(func() { downloads.Push(job) })
		}
	}
	downloads = taskqueue.New(ctx, n, func(ctx context.Context, job Job) error {
		// The slot is for the download alone. The rest happens outside it,
		// and nobody waits for the children.
		defer digests.Go(func() {
			defer stopOnPanic(stop)
			job.Parse(ctx)
			push(job.Record(ctx))
		})
		job.Fetch(ctx)
		return nil
	})

	push(start)
	_, stopped := finished.Await(ctx)
	defer digests.Wait()
	return cmp.Or(downloads.Wait(context.WithoutCancel(ctx)), stopped)
}
