package pattern

import (
	"context"
	"sync"
)

// Parallel starts every link as soon as it is found, and counts completions to
// know when the last has finished. Only politeness holds it back.
func Parallel(ctx context.Context, start []Job, _ int) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	admitted := newMailbox[Job]()
	unfinished := newTally(admitted.close)

	// A link that waits for its host costs a callback, not a goroutine.
	launch := func(jobs []Job) {
		unfinished.replace(len(jobs))
		for _, job := range jobs {
			job.WhenPolite(func() { admitted.send(job) })
		}
	}
	launch(start)

	var running sync.WaitGroup
	for job := range admitted.messages(ctx) {
		running.Go(func() {
			defer stopOnPanic(stop)
			job.Fetch(ctx)
			job.Parse(ctx)
			launch(job.Record(ctx))
		})
	}
	running.Wait()
	return context.Cause(ctx)
}
