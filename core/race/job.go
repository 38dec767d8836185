package race

import (
	"context"

	"spinneret/core/pattern"
)

// A tracedJob notes when each step of a job happens. The steps whose order
// matters wait their turn on the clock.
type tracedJob struct {
	pattern.Job
	sim   *simulation
	visit *visit
}

type visitKey struct{}

// visitOf returns the visit that a Fetch or Parse belongs to.
func visitOf(ctx context.Context) *visit { return ctx.Value(visitKey{}).(*visit) }

// traced returns schedule, with every job traced.
func (s *simulation) traced(schedule pattern.Pattern) pattern.Pattern {
	return func(ctx context.Context, start []pattern.Job, n int) error {
		return schedule(ctx, s.wrap(start, nil), n)
	}
}

// wrap begins a visit for each job. Once the lane has ended there are none.
func (s *simulation) wrap(jobs []pattern.Job, parent *visit) (wrapped []pattern.Job) {
	s.trace(func(now int) {
		for _, job := range jobs {
			v := newVisit(len(s.visits), s.site.index[job.URL()], now)
			v.parent = parent
			s.visits, wrapped = append(s.visits, v), append(wrapped, &tracedJob{job, s, v})
		}
	})
	return wrapped
}

func (j *tracedJob) WhenPolite(start func()) {
	j.sim.clock.after(0, j.visit.number, func() { j.Job.WhenPolite(start) })
}

func (j *tracedJob) Fetch(ctx context.Context) {
	j.Job.Fetch(context.WithValue(ctx, visitKey{}, j.visit))
}

func (j *tracedJob) Parse(ctx context.Context) {
	j.Job.Parse(context.WithValue(ctx, visitKey{}, j.visit))
}

func (j *tracedJob) Record(ctx context.Context) []pattern.Job {
	j.sim.clock.sleep(0, j.visit.number)
	j.sim.trace(func(now int) { j.visit.parsed = now })
	return j.sim.wrap(j.Job.Record(context.WithValue(ctx, visitKey{}, j.visit)), j.visit)
}

// These three implement fault.Watched.

func (j *tracedJob) TookSlot()    { j.sim.trace(func(now int) { j.visit.taken = now }) }
func (j *tracedJob) FreedSlot()   { j.sim.trace(func(now int) { j.visit.freed = now }) }
func (j *tracedJob) Failed() bool { return j.visit.failed }
