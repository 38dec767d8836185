package pattern

import (
	"context"

	"spinneret/core/flow"
)

// CSP is a fixed pool of goroutines joined by bounded channels. When the parsers
// fall behind, their channel fills and the fetchers block: back-pressure.
//
// Links lead back to the start, and a circle of full channels is a deadlock. So
// one stage, the frontier, never blocks on a send.
func CSP(ctx context.Context, start []Job, n int) error {
	admitted := newMailbox[Job]()
	toFetch, toParse, found := make(chan Job, n), make(chan Job, n), make(chan []Job, n)
	unfinished := newTally(admitted.close)
	found <- start

	frontier := pool(1, found, func(_ context.Context, jobs []Job) {
		unfinished.replace(len(jobs))
		for _, job := range jobs {
			job.WhenPolite(func() { admitted.send(job) })
		}
	}, func() {})
	feeder := func(ctx context.Context) error {
		defer close(toFetch) // Each stage then drains its channel and closes the next.
		for job := range admitted.messages(ctx) {
			send(ctx, toFetch, job)
		}
		return nil
	}
	fetchers := pool(n, toFetch, func(ctx context.Context, job Job) {
		job.Fetch(ctx)
		send(ctx, toParse, job)
	}, func() { close(toParse) })
	parsers := pool(n, toParse, func(ctx context.Context, job Job) {
		job.Parse(ctx)
		send(ctx, found, job.Record(ctx))
	}, func() { close(found) })

	return flow.Each(ctx, []process{frontier, feeder, fetchers, parsers}, run)
}
