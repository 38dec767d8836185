package pattern_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"spinneret/core/clock"
	"spinneret/core/crawl"
	"spinneret/core/pattern"
	"spinneret/core/politeness"
	"spinneret/core/taskqueue"
)

// A site is a tree: page p links to pages p*fan+1 to p*fan+fan.
type site struct {
	pages, fan int
	hosts      int
	parse      time.Duration
	before     func(step string, page int) // Called inside each step.
	retryOnce  bool

	gate                   *politeness.Gate
	mu                     sync.Mutex
	flying, peak           int
	unparsed, peakUnparsed int
	recorded               []int
}

type job struct {
	*site
	page    int
	retried bool
}

func (s *site) crawl(ctx context.Context, name crawl.Pattern, n int) error {
	run, perHost := pattern.Named(name, n)
	s.gate = politeness.New(clock.Real{}, perHost, 0)
	defer s.gate.Close()
	var start []pattern.Job
	if s.pages > 0 {
		start = append(start, &job{site: s})
	}
	return run(ctx, start, n)
}

func (s *site) count(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.peak, s.peakUnparsed = max(s.peak, s.flying), max(s.peakUnparsed, s.unparsed)
}

func (j *job) enter(step string) {
	if j.before != nil {
		j.before(step, j.page)
	}
}

func (j *job) host() *politeness.Host  { return j.gate.Host(strconv.Itoa(j.page % max(j.hosts, 1))) }
func (j *job) URL() string             { return strconv.Itoa(j.page) }
func (j *job) WhenPolite(start func()) { j.host().Admit(start) }

func (j *job) Fetch(ctx context.Context) {
	defer j.host().Release(time.Time{})
	j.enter("fetch")
	j.count(func() { j.flying++ })
	_ = clock.Sleep(ctx, clock.Real{}, 10*time.Millisecond)
	j.count(func() { j.flying--; j.unparsed++ })
}

func (j *job) Parse(ctx context.Context) {
	j.enter("parse")
	if j.parse > 0 { // Timers that are due at once can crash the race detector in a bubble.
		_ = clock.Sleep(ctx, clock.Real{}, j.parse)
	}
	j.count(func() { j.unparsed-- })
}

func (j *job) Record(ctx context.Context) (next []pattern.Job) {
	if j.enter("record"); ctx.Err() != nil {
		return nil
	}
	if j.retryOnce && !j.retried {
		j.retried = true
		return []pattern.Job{j}
	}
	j.count(func() { j.recorded = append(j.recorded, j.page) })
	for p := j.page*j.fan + 1; p <= (j.page+1)*j.fan && p < j.pages; p++ {
		next = append(next, &job{site: j.site, page: p})
	}
	return next
}

// forAll runs f for each pattern in a bubble, which fails on a deadlock or a goroutine left behind.
func forAll(t *testing.T, f func(*testing.T, crawl.Pattern)) {
	for _, name := range []crawl.Pattern{crawl.Sequential, crawl.Parallel, crawl.Limited, crawl.Queue, crawl.CSP, crawl.Actor} {
		t.Run(string(name), func(t *testing.T) { synctest.Test(t, func(t *testing.T) { f(t, name) }) })
	}
}

func (s *site) mustCrawl(t *testing.T, name crawl.Pattern, n int) {
	t.Helper()
	if err := s.crawl(t.Context(), name, n); err != nil {
		t.Fatal(err)
	}
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(s.recorded)))); distinct != s.pages || len(s.recorded) != s.pages {
		t.Fatalf("%d records of %d pages, want %d of each", len(s.recorded), distinct, s.pages)
	}
}

func TestEveryPageIsVisitedOnceWhateverTheShape(t *testing.T) {
	forAll(t, func(t *testing.T, name crawl.Pattern) {
		for _, n := range []int{1, 3} {
			for _, s := range []*site{{}, {pages: 1}, {pages: 300, fan: 1}, {pages: 300, fan: 299}, {pages: 200, fan: 5, hosts: 40}, {pages: 50, fan: 3, retryOnce: true}} {
				s.mustCrawl(t, name, n)
			}
		}
	})
}

func TestPeakConcurrency(t *testing.T) {
	forAll(t, func(t *testing.T, name crawl.Pattern) {
		s := &site{pages: 111, fan: 10}
		s.mustCrawl(t, name, 3)
		want := map[crawl.Pattern]int{crawl.Sequential: 1, crawl.Parallel: 64, crawl.Limited: 9, crawl.Queue: 3, crawl.CSP: 3, crawl.Actor: 3}[name]
		if s.peak != want {
			t.Errorf("peak %d, want %d", s.peak, want)
		}
	})
}

func TestAGlobalLimitHoldsAcrossHosts(t *testing.T) {
	for _, name := range []crawl.Pattern{crawl.Queue, crawl.CSP, crawl.Actor} {
		synctest.Test(t, func(t *testing.T) {
			s := &site{pages: 111, fan: 10, hosts: 20}
			if s.mustCrawl(t, name, 3); s.peak != 3 {
				t.Errorf("%s: peak %d, want 3", name, s.peak)
			}
		})
	}
}

func TestSequentialGoesDepthFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &site{pages: 7, fan: 2}
		if s.mustCrawl(t, crawl.Sequential, 8); !slices.Equal(s.recorded, []int{0, 1, 3, 4, 2, 5, 6}) {
			t.Errorf("order %v", s.recorded)
		}
	})
}

func TestSlowParsersHoldBackTheFetchersOfCSP(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &site{pages: 100, fan: 99, parse: time.Second}
		// Two each: being parsed, in the channel, and in the hands of blocked fetchers.
		if s.mustCrawl(t, crawl.CSP, 2); s.peakUnparsed != 6 {
			t.Errorf("%d pages were fetched and unparsed at once, want 6", s.peakUnparsed)
		}
	})
}

func TestWaitingLinksCostParallelNoGoroutines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &site{pages: 5000, fan: 4999, before: func(step string, page int) {
			if n := runtime.NumGoroutine(); step == "fetch" && page == 1000 && n > 500 {
				t.Errorf("%d goroutines", n)
			}
		}}
		s.mustCrawl(t, crawl.Parallel, 1)
	})
}

// One deep stack makes every later goroutine start as large, until wasm's memory runs out.
func TestALongChainOfPagesNeedsNoDeepStack(t *testing.T) {
	forAll(t, func(t *testing.T, name crawl.Pattern) {
		s := &site{pages: 200, fan: 1, before: func(_ string, page int) {
			if depth := runtime.Callers(0, make([]uintptr, 1000)); page == 199 && depth > 40 {
				t.Errorf("%d calls deep", depth)
			}
		}}
		s.mustCrawl(t, name, 2)
	})
}

func TestStoppingReturnsAtOnce(t *testing.T) {
	forAll(t, func(t *testing.T, name crawl.Pattern) {
		for after := time.Duration(0); after < 40*time.Millisecond; after += 5 * time.Millisecond {
			ctx, cancel := context.WithTimeout(t.Context(), after)
			s, began := &site{pages: 2000, fan: 30, parse: 5 * time.Millisecond}, time.Now()
			err := s.crawl(ctx, name, 4)
			if cancel(); !errors.Is(err, context.DeadlineExceeded) || time.Since(began) != after || s.flying != 0 {
				t.Errorf("stopped at %v: returned %v at %v with %d in flight", after, err, time.Since(began), s.flying)
			}
		}
	})
}

func TestAStepThatAlwaysPanicsFailsTheCrawl(t *testing.T) {
	forAll(t, func(t *testing.T, name crawl.Pattern) {
		for _, broken := range []string{"fetch", "parse", "record"} {
			s := &site{pages: 50, fan: 4, before: func(step string, page int) {
				if step == broken && page == 7 {
					panic("bug")
				}
			}}
			if _, ok := errors.AsType[*taskqueue.PanicError](s.crawl(t.Context(), name, 3)); !ok {
				t.Errorf("a panic in %s was not reported", broken)
			}
		}
	})
}

func TestTheSupervisorRestartsAFailedActorAndLosesNoPage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var failed sync.Map
		s := &site{pages: 50, fan: 4, before: func(step string, page int) {
			if _, again := failed.LoadOrStore(fmt.Sprint(step, page), true); !again && step != "record" && page%10 == 0 {
				panic("once")
			}
		}}
		s.mustCrawl(t, crawl.Actor, 1)
	})
}
