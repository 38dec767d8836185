package pattern

import "context"

// What the frontier can be told.
type (
	found    []Job         // A job is finished, and these follow from it.
	admitted struct{ Job } // This job's host may be asked.
	idle     func(Job)     // The fetcher at this address wants work.
)

// Actor shares no state. Each actor handles one message at a time from a mailbox
// of its own, and a supervisor restarts any that fails.
func Actor(ctx context.Context, start []Job, n int) error {
	s := new(supervisor)
	var frontier func(any)
	var ready []Job // Only the frontier touches these three.
	var fetchers []idle
	unfinished := 1

	frontier = spawn(s, escalate, func(_ context.Context, message any) {
		switch m := message.(type) {
		case found:
			if unfinished += len(m) - 1; unfinished == 0 {
				s.stop()
			}
			for _, job := range m {
				job.WhenPolite(func() { frontier(admitted{job}) })
			}
		case admitted:
			ready = append(ready, m.Job)
		case idle:
			fetchers = append(fetchers, m)
		}
		if len(ready) > 0 && len(fetchers) > 0 {
			fetchers[0](ready[0])
			ready, fetchers = ready[1:], fetchers[1:]
		}
	})
	store := spawn(s, escalate, func(ctx context.Context, job Job) {
		frontier(found(job.Record(ctx)))
	})
	for range n {
		var fetcher, parser func(Job)
		parser = spawn(s, func(job Job) bool { parser(job); return true }, func(ctx context.Context, job Job) {
			job.Parse(ctx)
			store(job)
		})
		// A fetcher that fails has lost its place at the host, so its job starts over.
		startOver := func(job Job) bool { frontier(found{job}); frontier(idle(fetcher)); return true }
		fetcher = spawn(s, startOver, func(ctx context.Context, job Job) {
			job.Fetch(ctx)
			parser(job)
			frontier(idle(fetcher))
		})
		frontier(idle(fetcher))
	}
	frontier(found(start))
	return s.run(ctx)
}
