package pattern

import (
	"context"
	"sync"
	"sync/atomic"

	"spinneret/core/taskqueue"
)

// Queue pushes every URL to one TaskQueue, so n is a limit on the whole crawl.
func Queue(ctx context.Context, start []Job, n int) error {
	var (
		downloads *taskqueue.Queue[Job]
		digests   sync.WaitGroup
		left      atomic.Int64
	)
	busy, finish := context.WithCancel(ctx)
	defer finish()

	// replace swaps one finished job for the jobs that it led to.
	replace := func(jobs []Job) {
		if left.Add(int64(len(jobs))-1) == 0 {
			finish()
		}
		for _, job := range jobs {
			job.WhenPolite(func() { downloads.Push(job) })
		}
	}
	downloads = taskqueue.New(ctx, n, func(ctx context.Context, job Job) error {
		// The slot is for the download alone. The rest happens outside it,
		// and nobody waits for the children.
		defer digests.Go(func() {
			job.Parse(ctx)
			replace(job.Record(ctx))
		})
		job.Fetch(ctx)
		return nil
	})

	left.Store(1)
	replace(start)
	<-busy.Done()
	defer digests.Wait()
	defer downloads.Cancel()
	return downloads.Wait(context.WithoutCancel(ctx))
}
