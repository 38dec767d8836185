package race

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"spinneret/core/fault"
	"spinneret/core/pattern"
)

// Settle blocks until every other goroutine of the simulation is blocked. Its
// error abandons the lane.
type Settle func(context.Context) error

// commitTime is about what IndexedDB takes over a small batch.
const commitTime = 5 * time.Millisecond

var errRunaway = errors.New("the crawl would not end")

// A simulation is the world of one lane.
type simulation struct {
	Request
	site  *Site
	clock virtualClock
	stop  context.CancelCauseFunc

	mu       sync.Mutex // Guards the visits too.
	visits   []*visit
	attempts []int // By page.
	ended    bool  // What happens while a lane is being stopped is no part of it.
}

// Run crawls site as the request says, and returns the trace.
func Run(ctx context.Context, settle Settle, site *Site, request Request) (Lane, error) {
	if err := request.checkConditions(); err != nil {
		return Lane{}, err
	}
	s := &simulation{Request: request, site: site, attempts: make([]int, len(site.pages))}
	entrant, err := s.entrant()
	if err != nil {
		return Lane{}, err
	}
	end, took, err := s.drive(ctx, settle, entrant)
	if err != nil {
		return Lane{}, err
	}
	lane := tabulate(s.visits, 0)
	lane.End, lane.Time = end, took
	if s.Fault != "" && !s.Fixed {
		lane.Finding = s.diagnose(&lane)
	}
	return lane, nil
}

func (s *simulation) entrant() (func(context.Context) error, error) {
	switch s.Fault {
	case NoSeenSet:
		return s.naive(choose(s.Fixed, fault.FollowUnseen, fault.FollowAll)), nil
	case FirstPath:
		return s.naive(choose(s.Fixed, fault.ShortestPathWins, fault.FirstPathWins)), nil
	case HeldSlot:
		return s.spider(choose(s.Fixed, fault.FreeThenWait, fault.WaitInSlot)), nil
	case LeakedSlot:
		return s.spider(choose(s.Fixed, fault.FreeAlways, fault.FreeOnSuccess)), nil
	}
	schedule, _ := pattern.Named(s.Pattern, s.Concurrency)
	if schedule == nil || s.Fault != "" {
		return nil, fmt.Errorf("no pattern or fault is called %q", cmp.Or(string(s.Fault), string(s.Pattern)))
	}
	return s.spider(schedule), nil
}

func choose[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// drive runs the clock until the entrant returns. If it has not and no event is
// left, nothing can ever wake it: that is how a deadlock is detected.
func (s *simulation) drive(ctx context.Context, settle Settle, entrant func(context.Context) error) (_ End, took int, _ error) {
	// The lane's own context, so that ctx can end it only between two events.
	running, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	defer stop(nil)
	s.stop = func(cause error) {
		s.trace(func(now int) { s.ended, took = true, now })
		stop(cause)
	}
	returned := make(chan error, 1)
	go func() { returned <- entrant(running) }()

	var abandoned error
	stuck := false
	for {
		if err := settle(ctx); err != nil && abandoned == nil {
			abandoned = err
			s.stop(err)
			continue
		}
		if len(returned) > 0 {
			break
		}
		if s.clock.tick() {
			continue
		}
		if stuck {
			return "", 0, errors.New("the crawl did not return when it was stopped")
		}
		stuck = true
		s.stop(nil)
	}
	s.stop(nil)
	switch err := <-returned; {
	case abandoned != nil:
		return "", 0, abandoned
	case stuck:
		return Stuck, took, nil
	case errors.Is(context.Cause(running), errRunaway):
		return Runaway, took, nil
	default:
		return Finished, took, err
	}
}

// trace makes a change to the visits, unless the lane has ended.
func (s *simulation) trace(change func(now int)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.ended {
		change(int(s.clock.elapsed().Microseconds()))
	}
}

// serve plays the server's part in a visit, and returns the status. Whether an
// attempt at a page fails is the same in every lane.
func (s *simulation) serve(v *visit) (status int) {
	p := &s.site.pages[v.page]
	status = p.status
	s.trace(func(now int) {
		s.attempts[v.page]++
		dice := rand.NewPCG(uint64(s.Seed)<<32|uint64(s.attempts[v.page]), uint64(v.page))
		if v.page > 0 && int(dice.Uint64()%100) < s.Failure { // Without its first page there is no race.
			status = 500
		}
		if v.sent = now; v.taken == never {
			v.taken, v.briefSlot = now, true
		}
	})
	s.clock.sleep(p.fetch, v.number)
	s.trace(func(now int) {
		if v.received, v.failed = now, status >= 400; v.briefSlot {
			v.freed = now
		}
	})
	return status
}
